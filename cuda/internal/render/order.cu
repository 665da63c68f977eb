// Keys that are ordered as those of kernel.Order. A key is as wide as its element. SIZE, the bytes of an
// element, FLOAT, COMPLEX, Element's Word and THREADS come from order.go.

typedef unsigned long long Count;

struct Order {
  Count sign, infinity, flip;
};

struct alignas(16) Wide {
  Count first, second;  // the real and the imaginary part, or the high and the low word of a key
};

template <class W> __device__ __forceinline__ W float_key(const Order& o, W bits) {
  const W sign = o.sign, infinity = o.infinity, magnitude = bits & ~sign;
  return magnitude > infinity ? sign + infinity + 1 : bits & sign ? sign - magnitude : sign + magnitude;
}

__device__ __forceinline__ Wide complex_key(const Order& o, Count real_bits, Count imag_bits) {
  const Count re = float_key(o, real_bits), im = float_key(o, imag_bits), nan = o.sign + o.infinity + 1;
  return re == nan ? Wide{nan + 1, im} : im == nan ? Wide{nan, re} : Wide{re, im};
}

#if SIZE == 16

typedef Wide Element;

__device__ __forceinline__ Element key_of(const Order& o, Element e) {
  const Wide key = complex_key(o, e.first, e.second);
  return {key.first ^ o.flip, key.second ^ o.flip};
}

__device__ __forceinline__ Element last_key() { return {~0ull, ~0ull}; }

__device__ __forceinline__ bool before(Element a, Element b) {
  return a.first < b.first || (a.first == b.first && a.second < b.second);
}

__device__ __forceinline__ unsigned byte_of(Element key, unsigned byte) {
  return (byte < 8 ? key.second : key.first) >> byte % 8 * 8 & 255;
}

#else

typedef Word Element;

__device__ __forceinline__ Element key_of(const Order& o, Element e) {
#if COMPLEX
  const Wide key = complex_key(o, e & 0xffffffffu, e >> 32);
  return (key.first << 32 | key.second) ^ o.flip;
#elif FLOAT && SIZE == 4
  // Adding zero makes -0 into 0, and every NaN into 0x7fffffff.
  const int bits = __float_as_int(__fadd_rn(__uint_as_float(e), 0.0f));
  return bits ^ (bits >> 31 | 0x80000000u) ^ Element(o.flip);
#elif FLOAT
  return float_key(o, e) ^ Element(o.flip);
#else
  return e ^ Element(o.sign ^ o.flip);
#endif
}

__device__ __forceinline__ Element last_key() { return Element(~0ull); }

__device__ __forceinline__ bool before(Element a, Element b) { return a < b; }

__device__ __forceinline__ unsigned byte_of(Element key, unsigned byte) {
  return __byte_perm(SIZE == 8 && byte >= 4 ? Count(key) >> 32 : key, 0, 0x4440 + byte % 4);
}

#endif
