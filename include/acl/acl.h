// The ACL host API. A call that ascsim lacks is not declared, so it fails by name when compiled.
#pragma once

#include "acl/acl_base.h"
#include "acl/acl_mdl.h"
#include "acl/acl_rt.h"

ASCSIM_ACL_API aclError aclInit(const char* configPath);
ASCSIM_ACL_API aclError aclFinalize(void);
ASCSIM_ACL_API aclError aclFinalizeReference(uint64_t* refCount);
ASCSIM_ACL_API aclError aclrtGetVersion(int32_t* majorVersion, int32_t* minorVersion,
                                        int32_t* patchVersion);
// Null if no call on this thread has failed since it was last asked.
ASCSIM_ACL_API const char* aclGetRecentErrMsg(void);
