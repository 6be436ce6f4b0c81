// Capturing the tasks of streams, and replaying them.
#pragma once

#include "acl/acl_base.h"

#define ACL_MDLRI_DEBUG_JSON_PRINT_SUMMARY 0x0UL
#define ACL_MDLRI_DEBUG_JSON_PRINT_VERBOSE 0x1UL

typedef enum {
  ACL_MODEL_RI_CAPTURE_MODE_GLOBAL = 0,
  ACL_MODEL_RI_CAPTURE_MODE_THREAD_LOCAL,
  ACL_MODEL_RI_CAPTURE_MODE_RELAXED,
} aclmdlRICaptureMode;

typedef enum {
  ACL_MODEL_RI_CAPTURE_STATUS_NONE = 0,
  ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE,
  ACL_MODEL_RI_CAPTURE_STATUS_INVALIDATED,
} aclmdlRICaptureStatus;

ASCSIM_ACL_API aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode mode);
ASCSIM_ACL_API aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status,
                                               aclmdlRI* modelRI);
ASCSIM_ACL_API aclError aclmdlRICaptureThreadExchangeMode(aclmdlRICaptureMode* mode);
ASCSIM_ACL_API aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* modelRI);
ASCSIM_ACL_API aclError aclmdlRIExecuteAsync(aclmdlRI modelRI, aclrtStream stream);
ASCSIM_ACL_API aclError aclmdlRIExecute(aclmdlRI modelRI, int32_t timeout);
ASCSIM_ACL_API aclError aclmdlRIDestroy(aclmdlRI modelRI);
ASCSIM_ACL_API aclError aclmdlRISetName(aclmdlRI modelRI, const char* name);
ASCSIM_ACL_API aclError aclmdlRIGetName(aclmdlRI modelRI, uint32_t maxLen, char* name);
ASCSIM_ACL_API aclError aclmdlRIGetId(aclmdlRI modelRI, uint32_t* modelRIId);
ASCSIM_ACL_API aclError aclmdlRIDebugPrint(aclmdlRI modelRI);
ASCSIM_ACL_API aclError aclmdlRIDebugJsonPrint(aclmdlRI modelRI, const char* path, uint32_t flags);
