// The arithmetic and the order of complex numbers, by the steps of complex.go.

template <class F> XR_INLINE xr_complex<F> xr_make(F re, F im) { return {re, im}; }
template <class Z> XR_INLINE bool xr_nonzero(Z z) { return z.re != 0 || z.im != 0; }
template <class Z> XR_INLINE bool xr_has_nan(Z z) { return z.re != z.re || z.im != z.im; }
template <class Z> XR_INLINE bool xr_equal(Z x, Z y) { return x.re == y.re && x.im == y.im; }

template <class Z> XR_INLINE bool xr_less(Z x, Z y) {
    return !xr_has_nan(x) && !xr_has_nan(y) && (x.re < y.re || (x.re == y.re && x.im < y.im));
}

template <class Z> XR_INLINE bool xr_at_most(Z x, Z y) { return xr_equal(x, y) || xr_less(x, y); }
template <class Z> XR_INLINE Z xr_add(Z x, Z y) { return {x.re + y.re, x.im + y.im}; }
template <class Z> XR_INLINE Z xr_sub(Z x, Z y) { return {x.re - y.re, x.im - y.im}; }
template <class Z> XR_INLINE Z xr_mul(Z x, Z y) { return {x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re}; }

template <class F> __device__ xr_complex<F> xr_div(xr_complex<F> x, xr_complex<F> y) {
    if (!xr_nonzero(y)) return {x.re / fabs(y.re), x.im / fabs(y.re)};
    if (fabs(y.re) >= fabs(y.im)) {
        F ratio = y.im / y.re, scale = 1 / (y.re + y.im * ratio);
        return {(x.re + x.im * ratio) * scale, (x.im - x.re * ratio) * scale};
    }
    F ratio = y.re / y.im, scale = 1 / (y.im + y.re * ratio);
    return {(x.re * ratio + x.im) * scale, (x.im * ratio - x.re) * scale};
}

