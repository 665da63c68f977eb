// The complex elementary functions, in double precision, by the steps of complex_elementary.go.
// They are not inlined: a kernel holds many copies of its expression, and these are long.

#define XR_COMPLEX inline __device__ __noinline__ xr_complex128
#define XR_INF __longlong_as_double(0x7ff0000000000000ll)
#define XR_NAN __longlong_as_double(0x7ff8000000000000ll)
#define XR_HUGE 0x1p1020
#define XR_LN2 0.6931471805599453
#define XR_HALF_PI 1.5707963267948966

XR_INLINE xr_complex128 xr_times_i(xr_complex128 z) { return {-z.im, z.re}; }
XR_INLINE xr_complex128 xr_over_i(xr_complex128 z) { return {z.im, -z.re}; }
XR_INLINE xr_complex128 xr_scaled(xr_complex128 z, double factor) { return {z.re * factor, z.im * factor}; }

XR_INLINE double xr_times_exp(double factor, double x) {
    if (!(x > 709)) return factor * exp(x);
    double root = exp(fmin(x, 2800.0) / 4);
    return factor * root * root * root * root;
}

XR_INLINE double xr_times_cosh(double factor, double x) {
    return fabs(x) > 709 ? xr_times_exp(factor, fabs(x) - 1) * 1.3591409142295225 : factor * cosh(x);
}

XR_INLINE double xr_times_sinh(double factor, double x) {
    return fabs(x) > 709 ? xr_times_cosh(x < 0 ? -factor : factor, x) : factor * sinh(x);
}

XR_COMPLEX xr_sign(xr_complex128 z) {
    double x = z.re, y = z.im;
    if (isinf(x) && isinf(y)) return {XR_NAN, XR_NAN};
    if (isinf(x)) return {copysign(1.0, x), 0};
    if (isinf(y)) return {0, copysign(1.0, y)};
    if (!xr_nonzero(z)) return {0, 0};
    if (fmax(fabs(x), fabs(y)) > XR_HUGE) x /= 4, y /= 4;
    return {x / hypot(x, y), y / hypot(x, y)};
}

XR_COMPLEX xr_sqrt(xr_complex128 z) {
    double x = z.re, y = z.im;
    if (isinf(y)) return {XR_INF, y};
    if (!xr_nonzero(z)) return {0, y};
    if (x == XR_INF) return {x, 0 * y};
    if (x == -XR_INF) return {fabs(0 * y), copysign(XR_INF, y)};
    double size = fmax(fabs(x), fabs(y)), scale = size > XR_HUGE ? 0.5 : size < 1 / XR_HUGE ? 0x1p54 : 1;
    double a = x * scale * scale, b = y * scale * scale, root = sqrt((fabs(a) + hypot(a, b)) / 2) / scale;
    if (x >= 0) return {root, y / (2 * root)};
    return {fabs(y) / (2 * root), copysign(root, y)};
}

XR_COMPLEX xr_exp(xr_complex128 z) {
    double x = z.re, y = z.im;
    if (y == 0) return {exp(x), y};
    if (isinf(x) && !isfinite(y)) return {x < 0 ? 0 : XR_INF, x < 0 ? 0 : XR_NAN};
    return {xr_times_exp(cos(y), x), xr_times_exp(sin(y), x)};
}

XR_COMPLEX xr_expm1(xr_complex128 z) {
    double half = sin(z.im / 2);
    return {expm1(z.re) * cos(z.im) - 2 * half * half, exp(z.re) * sin(z.im)};
}

XR_COMPLEX xr_log(xr_complex128 z) {
    double x = z.re, y = z.im, angle = atan2(y, x);
    double large = fmax(fabs(x), fabs(y)), small = fmin(fabs(x), fabs(y));
    if (xr_has_nan(z)) return {hypot(x, y), angle};
    if (large > 0.7 && large < 1.5) return {log1p((large - 1) * (large + 1) + small * small) / 2, angle};
    int shift = large > XR_HUGE ? -1 : large < 1 / XR_HUGE ? 54 : 0;
    return {log(hypot(ldexp(x, shift), ldexp(y, shift))) - shift * XR_LN2, angle};
}

XR_COMPLEX xr_sinh(xr_complex128 z) {
    double x = z.re, y = z.im;
    if (y == 0) return {sinh(x), y};
    if (!isfinite(y) && (x == 0 || isinf(x))) return {x, XR_NAN};
    return {xr_times_sinh(cos(y), x), xr_times_cosh(sin(y), x)};
}

XR_COMPLEX xr_cosh(xr_complex128 z) {
    double x = z.re, y = z.im;
    if (y == 0) return {cosh(x), copysign(0.0, x) * y};
    if (!isfinite(y) && x == 0) return {XR_NAN, 0};
    if (!isfinite(y) && isinf(x)) return {XR_INF, XR_NAN};
    return {xr_times_cosh(cos(y), x), xr_times_sinh(sin(y), x)};
}

XR_COMPLEX xr_tanh(xr_complex128 z) {
    double x = z.re, y = z.im;
    if (y == 0) return {tanh(x), y};
    if (!isfinite(y) && isinf(x)) return {copysign(1.0, x), 0};
    if (!isfinite(y) && x == 0) return {x, XR_NAN};
    if (fabs(x) > 22 && isfinite(y)) return {copysign(1.0, x), 4 * sin(y) * cos(y) * exp(-2 * fabs(x))};
    double s = sinh(x), c = cos(y), divisor = s * s + c * c;
    return {s * cosh(x) / divisor, sin(y) * c / divisor};
}

XR_INLINE bool xr_far(xr_complex128 z) { return fabs(z.re) > 0x1p30 || fabs(z.im) > 0x1p30; }

XR_COMPLEX xr_asin(xr_complex128 z) {
    double x = z.re, y = z.im;
    if (xr_far(z)) return {atan2(x, fabs(y)), copysign(xr_log(z).re + XR_LN2, y)};
    if (x == 0) return {x, asinh(y)};
    xr_complex128 a = xr_sqrt({1 - x, -y}), b = xr_sqrt({1 + x, y});
    return {atan2(x, a.re * b.re - a.im * b.im), asinh(a.re * b.im - a.im * b.re)};
}

XR_COMPLEX xr_acos(xr_complex128 z) {
    double x = z.re, y = z.im;
    if (xr_far(z)) return {atan2(fabs(y), x), -copysign(xr_log(z).re + XR_LN2, y)};
    if (x == 0) return {XR_HALF_PI, -asinh(y)};
    xr_complex128 a = xr_sqrt({1 - x, -y}), b = xr_sqrt({1 + x, y});
    return {2 * atan2(a.re, b.re), asinh(b.re * a.im - b.im * a.re)};
}

XR_COMPLEX xr_atanh(xr_complex128 z) {
    double x = fabs(z.re), y = fabs(z.im), re = 0, im;
    if (isinf(x) || isinf(y)) {
        im = y != y ? y : XR_HALF_PI;
    } else if (x == 0) {
        im = atan(y);
    } else if (x > 0x1p500 || y > 0x1p500) {
        double size = hypot(x / 2, y / 2);
        re = x / 4 / size / size, im = xr_has_nan(z) ? XR_NAN : XR_HALF_PI;
    } else if (x == 1 && y < 0x1p-500) {
        re = (XR_LN2 - log(y)) / 2, im = y == 0 ? 0 : XR_HALF_PI / 2;
    } else {
        re = log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4, im = atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2;
    }
    return {copysign(re, z.re), copysign(im, z.im)};
}

XR_COMPLEX xr_pow(xr_complex128 x, xr_complex128 y) {
    double n = y.re;
    if (!xr_nonzero(y)) return {1, 0};
    if (!xr_nonzero(x)) return {n > 0 ? 0 : XR_NAN, n > 0 ? 0 : XR_NAN};
    if (y.im != 0 || fabs(n) >= 100 || n != trunc(n)) return xr_exp(xr_mul(y, xr_log(x)));
    if (n == 1) return x;
    if (n == 2) return xr_mul(x, x);
    if (n == 3) return xr_mul(x, xr_mul(x, x));
    xr_complex128 one = {1, 0}, power = one;
    for (int count = fabs(n); count != 0; x = xr_mul(x, x), count >>= 1)
        if (count & 1) power = xr_mul(power, x);
    return n < 0 ? xr_div(one, power) : power;
}

XR_COMPLEX xr_log1p(xr_complex128 z) {
    double x = z.re, y = z.im;
    if (fabs(x) < 0.5 && fabs(y) < 0.5) return {log1p(x * (2 + x) + y * y) / 2, atan2(y, 1 + x)};
    return xr_log({1 + x, y});
}

XR_INLINE xr_complex128 xr_log2(xr_complex128 z) { return xr_scaled(xr_log(z), 1.4426950408889634); }
XR_INLINE xr_complex128 xr_log10(xr_complex128 z) { return xr_scaled(xr_log(z), 0.4342944819032518); }
XR_INLINE xr_complex128 xr_sin(xr_complex128 z) { return xr_over_i(xr_sinh(xr_times_i(z))); }
XR_INLINE xr_complex128 xr_cos(xr_complex128 z) { return xr_cosh(xr_times_i(z)); }
XR_INLINE xr_complex128 xr_tan(xr_complex128 z) { return xr_over_i(xr_tanh(xr_times_i(z))); }
XR_INLINE xr_complex128 xr_atan(xr_complex128 z) { return xr_over_i(xr_atanh(xr_times_i(z))); }

