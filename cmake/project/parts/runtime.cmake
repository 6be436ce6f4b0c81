# The runtime's files are small and share the same heavy headers, so they are always batched.
set_target_properties(ascsim_runtime PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)
