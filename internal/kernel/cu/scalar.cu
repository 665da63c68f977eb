// Casts and division of real numbers. Each function takes the steps of its namesake in package kernel.

#define XR_INLINE __device__ __forceinline__

XR_INLINE float xr_from_float16(unsigned short h) {
    float f;
    asm("cvt.f32.f16 %0, %1;" : "=f"(f) : "h"(h));
    return f;
}

XR_INLINE unsigned short xr_to_float16(float f) {
    unsigned short h;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(h) : "f"(f));
    return h;
}

XR_INLINE float xr_from_bfloat16(unsigned short h) { return __uint_as_float((unsigned)h << 16); }

XR_INLINE unsigned short xr_to_bfloat16(float f) {
#if __CUDA_ARCH__ >= 800
    unsigned short h;
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(h) : "f"(f));
    return h;
#else
    unsigned bits = __float_as_uint(f);
    return f != f ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
#endif
}

// xr_to_odd rounds towards zero and sets the last bit if that lost anything, so that a second rounding is harmless.
template <class T> XR_INLINE float xr_sticky(float f, T x) { return __uint_as_float(__float_as_uint(f) | ((T)f != x)); }
XR_INLINE float xr_to_odd(double x) { return xr_sticky(__double2float_rz(x), x); }
XR_INLINE float xr_to_odd(int x) { return xr_sticky(__int2float_rz(x), x); }
XR_INLINE float xr_to_odd(unsigned x) { return xr_sticky(__uint2float_rz(x), x); }
XR_INLINE float xr_to_odd(long long x) { return xr_sticky(__ll2float_rz(x), x); }
XR_INLINE float xr_to_odd(unsigned long long x) { return xr_sticky(__ull2float_rz(x), x); }

template <class F> XR_INLINE int xr_to_int32(F x) { return fabs(x) < (F)2147483648.0 ? (int)x : (int)0x80000000; }

template <class F> XR_INLINE long long xr_to_int64(F x) {
    return fabs(x) < (F)9223372036854775808.0 ? (long long)x : (long long)(1ull << 63);
}

template <class F> XR_INLINE unsigned long long xr_to_uint64(F x) {
    const F top = 9223372036854775808.0;
    return x >= top ? xr_to_int64(x - top) ^ 1ull << 63 : xr_to_int64(x);
}

template <class U, class T> XR_INLINE T xr_floor_div_signed(T x, T y) {
    if (y == 0) return 0;
    if (y == -1) return -(U)x;
    return x / y - (x % y != 0 && (x < 0) != (y < 0));
}

template <class T> XR_INLINE T xr_mod_signed(T x, T y) {
    if (y == 0 || y == -1) return 0;
    T rest = x % y;
    return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
}

template <class F> __device__ F xr_floor_div(F x, F y) {
    if (y == 0) return x / y;
    F rest = fmod(x, y), quotient = (x - rest) / y;
    if (rest != 0 && (y < 0) != (rest < 0)) quotient -= 1;
    if (quotient == 0) return copysign((F)0, x / y);
    F whole = floor(quotient);
    return quotient - whole > (F)0.5 ? whole + 1 : whole;
}

template <class F> __device__ F xr_mod(F x, F y) {
    F rest = fmod(x, y);
    if (rest == 0) return copysign((F)0, y);
    return (y < 0) != (rest < 0) ? rest + y : rest;
}

// CUDA's hypot can be a unit too high beside a negligible operand, which takes the largest float to infinity.
template <class F> XR_INLINE F xr_hypot(F x, F y) {
    const F a = fabs(x), b = fabs(y), negligible = 0x1p-27;
    return b <= a * negligible ? a : a <= b * negligible ? b : hypot(a, b);
}

template <class U> XR_INLINE U xr_pow_unsigned(U x, U y) {
    U power = 1;
    for (; y != 0; x *= x, y >>= 1)
        if (y & 1) power *= x;
    return power;
}

template <class U, class T> XR_INLINE U xr_pow_signed(T x, T y) {
    return y < 0 && x != 1 && x != -1 ? 0 : xr_pow_unsigned<U>(x, y);
}

template <class F> struct alignas(2 * sizeof(F)) xr_complex {
    F re, im;
    template <class G> XR_INLINE operator xr_complex<G>() const { return {(G)re, (G)im}; }
};
typedef xr_complex<float> xr_complex64;
typedef xr_complex<double> xr_complex128;

