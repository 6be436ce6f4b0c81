// The transcendental functions of floats, over the whole domain and with the special values of C's
// <math.h>. docs/library.md gives their accuracy.
#pragma once

#include "library/math/value.h"

namespace ascsim::library::math {

Value sin(const Value& x);
Value cos(const Value& x);
Value atan(const Value& x);
Value sinh(const Value& x);
Value cosh(const Value& x);
Value tanh(const Value& x);
Value asinh(const Value& x);
Value acosh(const Value& x);
Value atanh(const Value& x);
Value erf(const Value& x);
Value erfc(const Value& x);
Value lgamma(const Value& x);
Value digamma(const Value& x);
Value pow(const Value& x, const Value& y);
Value fmod(const Value& x, const Value& y);
Value hypot(const Value& x, const Value& y);

}  // namespace ascsim::library::math
