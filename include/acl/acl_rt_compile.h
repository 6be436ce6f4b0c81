// aclrtc: compiles kernels while the program runs. Valid as C and as C++.
#pragma once

#include "acl/acl_base.h"

typedef void* aclrtcProg;

#define ACL_ERROR_RTC_INVALID_PROG 176000
#define ACL_ERROR_RTC_INVALID_INPUT 176001
#define ACL_ERROR_RTC_INVALID_OPTION 176002
#define ACL_ERROR_RTC_COMPILATION 176003
#define ACL_ERROR_RTC_LINKING 176004
#define ACL_ERROR_RTC_NO_NAME_EXPR_AFTER_COMPILATION 176005
#define ACL_ERROR_RTC_NO_LOWERED_NAMES_BEFORE_COMPILATION 176006
#define ACL_ERROR_RTC_NAME_EXPR_NOT_VALID 176007
#define ACL_ERROR_RTC_PROG_CREATION_FAILURE 276000
#define ACL_ERROR_RTC_OUT_OF_MEMORY 276001
#define ACL_ERROR_RTC_FAILURE 576000

ASCSIM_ACL_API aclError aclrtcCreateProg(aclrtcProg* prog, const char* src, const char* name,
                                         int numHeaders, const char** headers,
                                         const char** includeNames);
ASCSIM_ACL_API aclError aclrtcDestroyProg(aclrtcProg* prog);
ASCSIM_ACL_API aclError aclrtcAddNameExpr(aclrtcProg prog, const char* nameExpression);
ASCSIM_ACL_API aclError aclrtcCompileProg(aclrtcProg prog, int numOptions, const char** options);
ASCSIM_ACL_API aclError aclrtcGetLoweredName(aclrtcProg prog, const char* nameExpression,
                                             const char** loweredName);
ASCSIM_ACL_API aclError aclrtcGetBinDataSize(aclrtcProg prog, size_t* binDataSizeRet);
ASCSIM_ACL_API aclError aclrtcGetBinData(aclrtcProg prog, char* binData);
// The size counts the closing null.
ASCSIM_ACL_API aclError aclrtcGetCompileLogSize(aclrtcProg prog, size_t* logSizeRet);
ASCSIM_ACL_API aclError aclrtcGetCompileLog(aclrtcProg prog, char* log);
