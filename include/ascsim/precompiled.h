// clang precompiles this, after the headers that the driver chose. It needs a file that stays put.
