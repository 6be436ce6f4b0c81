// The ways of passing arguments to a kernel that is launched by handle.
#include <fmt/core.h>

#include "acl/acl_rt_binary.h"
#include "runtime/binary.h"

namespace ascsim::runtime {
namespace {

using ArgumentBytes = std::vector<std::byte>;

struct BuiltArgument {
  ArgumentBytes bytes;
  bool is_placeholder = false;  // the kernel gets the address of a copy of the bytes
};

struct BuiltArguments {
  std::vector<std::pair<aclrtParamHandle, BuiltArgument>> list;
};

// Used under the runtime's lock.
Handles<BuiltArguments>& built_arguments() {
  static auto& handles = *new Handles<BuiltArguments>;
  return handles;
}

struct HandleLaunch {
  std::shared_ptr<const BinaryKernel> kernel;
  std::vector<ArgumentBytes> values;  // one for each parameter
  // What placeholders point to. It lasts as long as the launch may be run.
  std::shared_ptr<std::vector<ArgumentBytes>> pointees =
      std::make_shared<std::vector<ArgumentBytes>>();
};

ArgumentBytes copy_argument(const void* address, size_t size_bytes) {
  const auto* first = static_cast<const std::byte*>(address);
  return {first, first + size_bytes};
}

void unpack_arguments(const HostCall& call, const void* block, size_t size_bytes,
                      HandleLaunch& launch) {
  for (const auto& [offset_bytes, parameter_bytes] : launch.kernel->parameters) {
    if (block == nullptr || offset_bytes + parameter_bytes > size_bytes) {
      call.fail_with_warning(
          ACL_ERROR_RT_PARAM_INVALID,
          fmt::format("the arguments are {} bytes, and parameter {} of {} ends at byte {}",
                      block == nullptr ? 0 : size_bytes, launch.values.size(), launch.kernel->name,
                      offset_bytes + parameter_bytes));
    }
    launch.values.push_back(
        copy_argument(static_cast<const std::byte*>(block) + offset_bytes, parameter_bytes));
  }
}

// The other attributes choose how the device schedules and traces the launch.
void apply_attributes(const HostCall& call, const aclrtLaunchKernelCfg* cfg, LaunchConfig& config) {
  for (size_t i = 0; cfg != nullptr && i < cfg->numAttrs; ++i) {
    const aclrtLaunchKernelAttr& attribute = (&call.require(cfg->attrs, "cfg->attrs"))[i];
    if (attribute.id == ACL_RT_LAUNCH_KERNEL_ATTR_DYN_UBUF_SIZE) {
      config.dynamic_ub_bytes = attribute.value.dynUBufSize;
    } else if (attribute.id == ACL_RT_LAUNCH_KERNEL_ATTR_BLOCKDIM_OFFSET &&
               attribute.value.blockDimOffset != 0) {
      call.fail_with_warning(
          ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
          "ACL_RT_LAUNCH_KERNEL_ATTR_BLOCKDIM_OFFSET is not implemented in ascsim");
    }
  }
}

struct HandleLaunchRequest {
  const char* api;
  Site site;
  const void* function;
  uint32_t blocks;
  aclrtStream stream;
  const aclrtLaunchKernelCfg* cfg;
};

aclError launch_by_handle(const HandleLaunchRequest& request,
                          const std::function<void(HostCall&, HandleLaunch&)>& gather_arguments) {
  LaunchConfig config{.blocks = request.blocks, .stream = request.stream};
  HandleLaunch launch;
  const aclError error = host_call(request.api, request.site, [&](HostCall& call) {
    launch.kernel = find_binary_kernel(call, request.function);
    apply_attributes(call, request.cfg, config);
    gather_arguments(call, launch);
  });
  if (error != ACL_SUCCESS) return error;

  std::vector<void*> addresses;
  addresses.reserve(launch.values.size());
  for (ArgumentBytes& value : launch.values) addresses.push_back(value.data());
  const std::shared_ptr<void> attachment = launch.pointees;
  config.attachment = &attachment;
  abi::push_launch(config);
  config.site = request.site;
  launch.kernel->call(launch.kernel->function, addresses.data());
  abi::pop_launch(config);
  return config.status;
}

BuiltArgument& built_argument(const HostCall& call, aclrtArgsHandle arguments,
                              aclrtParamHandle parameter) {
  for (auto& [handle, argument] : call.find(built_arguments(), arguments, "argsHandle")->list) {
    if (handle == parameter) return argument;
  }
  call.fail(ACL_ERROR_RT_PARAM_INVALID, "paramHandle is not one of these arguments");
}

void append_argument(const HostCall& call, aclrtArgsHandle arguments, BuiltArgument argument,
                     aclrtParamHandle* parameter) {
  const auto built = call.find(built_arguments(), arguments, "argsHandle");
  built->list.emplace_back(call.require(parameter, "paramHandle") = new_handle(),
                           std::move(argument));
}

void gather_built_arguments(const HostCall& call, const BuiltArguments& built,
                            HandleLaunch& launch) {
  const auto& parameters = launch.kernel->parameters;
  if (built.list.size() != parameters.size()) {
    call.fail_with_warning(ACL_ERROR_RT_PARAM_INVALID,
                           fmt::format("{} arguments were appended, and {} takes {}",
                                       built.list.size(), launch.kernel->name, parameters.size()));
  }
  for (const auto& [handle, argument] : built.list) {
    ArgumentBytes value = argument.bytes;
    if (argument.is_placeholder) {
      const void* address = launch.pointees->emplace_back(argument.bytes).data();
      value = copy_argument(&address, sizeof address);
    }
    value.resize(parameters[launch.values.size()].size_bytes);
    launch.values.push_back(std::move(value));
  }
}

}  // namespace

ASCSIM_ACL_API aclError aclrtLaunchKernelWithArgsArray(void* func, uint32_t numBlocks,
                                                       aclrtStream stream,
                                                       aclrtLaunchKernelCfg* cfg, void** args) {
  return launch_by_handle(
      {ASCSIM_THIS_CALL, func, numBlocks, stream, cfg}, [&](HostCall& call, HandleLaunch& launch) {
        for (const BinaryKernel::Parameter& parameter : launch.kernel->parameters) {
          auto* value =
              static_cast<std::byte*>((&call.require(args, "args"))[launch.values.size()]);
          launch.values.push_back(
              copy_argument(&call.require(value, "an element of args"), parameter.size_bytes));
        }
      });
}

// The arguments are read here, where the device would read them as the kernel starts.
ASCSIM_ACL_API aclError aclrtLaunchKernelV2(aclrtFuncHandle funcHandle, uint32_t numBlocks,
                                            const void* argsData, size_t argsSize,
                                            aclrtLaunchKernelCfg* cfg, aclrtStream stream) {
  return launch_by_handle({ASCSIM_THIS_CALL, funcHandle, numBlocks, stream, cfg},
                          [&](HostCall& call, HandleLaunch& launch) {
                            unpack_arguments(call, argsData, argsSize, launch);
                          });
}

ASCSIM_ACL_API aclError aclrtLaunchKernel(aclrtFuncHandle funcHandle, uint32_t numBlocks,
                                          const void* argsData, size_t argsSize,
                                          aclrtStream stream) {
  return launch_by_handle({ASCSIM_THIS_CALL, funcHandle, numBlocks, stream, nullptr},
                          [&](HostCall& call, HandleLaunch& launch) {
                            unpack_arguments(call, argsData, argsSize, launch);
                          });
}

ASCSIM_ACL_API aclError aclrtLaunchKernelWithHostArgs(aclrtFuncHandle funcHandle,
                                                      uint32_t numBlocks, aclrtStream stream,
                                                      aclrtLaunchKernelCfg* cfg, void* hostArgs,
                                                      size_t argsSize,
                                                      aclrtPlaceHolderInfo* placeHolderArray,
                                                      size_t placeHolderNum) {
  const auto gather = [&](HostCall& call, HandleLaunch& launch) {
    if (hostArgs == nullptr) argsSize = 0;
    std::byte* block = launch.pointees->emplace_back(copy_argument(hostArgs, argsSize)).data();
    for (size_t i = 0; i < placeHolderNum; ++i) {
      const auto [address_at, data_at] = (&call.require(placeHolderArray, "placeHolderArray"))[i];
      if (address_at + sizeof(void*) > argsSize || data_at > argsSize) {
        call.fail(ACL_ERROR_RT_PARAM_INVALID,
                  fmt::format("placeholder {} lies outside the {} bytes of hostArgs", i, argsSize));
      }
      const void* address = block + data_at;
      std::memcpy(block + address_at, &address, sizeof address);
    }
    unpack_arguments(call, block, argsSize, launch);
  };
  return launch_by_handle({ASCSIM_THIS_CALL, funcHandle, numBlocks, stream, cfg}, gather);
}

ASCSIM_ACL_API aclError aclrtKernelArgsInit(aclrtFuncHandle funcHandle,
                                            aclrtArgsHandle* argsHandle) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    find_binary_kernel(call, funcHandle);
    aclrtArgsHandle& handle = call.require(argsHandle, "argsHandle") = new_handle();
    built_arguments()[handle] = std::make_shared<BuiltArguments>();
  });
}

ASCSIM_ACL_API aclError aclrtKernelArgsAppend(aclrtArgsHandle argsHandle, void* param,
                                              size_t paramSize, aclrtParamHandle* paramHandle) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.require(static_cast<std::byte*>(param), "param");
    append_argument(call, argsHandle, {copy_argument(param, paramSize)}, paramHandle);
  });
}

ASCSIM_ACL_API aclError aclrtKernelArgsAppendPlaceHolder(aclrtArgsHandle argsHandle,
                                                         aclrtParamHandle* paramHandle) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    append_argument(call, argsHandle, {.is_placeholder = true}, paramHandle);
  });
}

ASCSIM_ACL_API aclError aclrtKernelArgsGetPlaceHolderBuffer(aclrtArgsHandle argsHandle,
                                                            aclrtParamHandle paramHandle,
                                                            size_t dataSize, void** bufferAddr) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    BuiltArgument& argument = built_argument(call, argsHandle, paramHandle);
    if (!argument.is_placeholder) {
      call.fail(ACL_ERROR_RT_PARAM_INVALID, "paramHandle is not a placeholder");
    }
    argument.bytes.resize(dataSize);
    call.require(bufferAddr, "bufferAddr") = argument.bytes.data();
  });
}

ASCSIM_ACL_API aclError aclrtKernelArgsParaUpdate(aclrtArgsHandle argsHandle,
                                                  aclrtParamHandle paramHandle, void* param,
                                                  size_t paramSize) {
  return host_call(ASCSIM_THIS_CALL, [&](HostCall& call) {
    call.require(static_cast<std::byte*>(param), "param");
    built_argument(call, argsHandle, paramHandle).bytes = copy_argument(param, paramSize);
  });
}

ASCSIM_ACL_API aclError aclrtKernelArgsFinalize(aclrtArgsHandle argsHandle) {
  return host_call(ASCSIM_THIS_CALL,
                   [&](HostCall& call) { call.find(built_arguments(), argsHandle, "argsHandle"); });
}

ASCSIM_ACL_API aclError aclrtLaunchKernelWithConfig(aclrtFuncHandle funcHandle, uint32_t numBlocks,
                                                    aclrtStream stream, aclrtLaunchKernelCfg* cfg,
                                                    aclrtArgsHandle argsHandle, void* /*reserve*/) {
  return launch_by_handle({ASCSIM_THIS_CALL, funcHandle, numBlocks, stream, cfg},
                          [&](HostCall& call, HandleLaunch& launch) {
                            const auto built =
                                call.find(built_arguments(), argsHandle, "argsHandle");
                            gather_built_arguments(call, *built, launch);
                          });
}

}  // namespace ascsim::runtime
