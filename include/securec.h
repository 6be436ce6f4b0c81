// The bounds-checked memory functions of C11's Annex K, as far as kernels' host code uses them.
#pragma once

#include <errno.h>
#include <string.h>

#ifndef EOK
#define EOK 0
#endif

typedef int errno_t;

static inline errno_t memmove_s(void* dest, size_t destMax, const void* src, size_t count) {
  if (!dest || !src) return EINVAL;
  if (destMax == 0 || count > destMax) return ERANGE;
  memmove(dest, src, count);
  return EOK;
}

static inline errno_t memcpy_s(void* dest, size_t destMax, const void* src, size_t count) {
  return memmove_s(dest, destMax, src, count);
}

static inline errno_t memset_s(void* dest, size_t destMax, int value, size_t count) {
  if (!dest) return EINVAL;
  memset(dest, value, count < destMax ? count : destMax);
  return destMax == 0 || count > destMax ? ERANGE : EOK;
}
