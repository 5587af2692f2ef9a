// As much of Metal's language and library as naga's output needs, for clang's C++. Metal's vectors
// are clang's own, so they come with their operators and swizzles.

#include "threads.h"

typedef unsigned long uint64_t;

#define INLINE static inline __attribute__((always_inline))

namespace metal {
using ::uint;

template <class T, int N> using vec = T __attribute__((ext_vector_type(N)));

template <class T> struct packed3 {
    T x, y, z;

    packed3() = default;
    packed3(vec<T, 3> v) : x(v.x), y(v.y), z(v.z) {}
    operator vec<T, 3>() const { return {x, y, z}; }
    T &operator[](uint k) { return (&x)[k]; }
    T operator[](uint k) const { return (&x)[k]; }
};

#define VECTORS_OF(T)                                                                 \
    using T##2 = vec<T, 2>; using T##3 = vec<T, 3>; using T##4 = vec<T, 4>;           \
    using packed_##T##3 = packed3<T>;
VECTORS_OF(uint) VECTORS_OF(int) VECTORS_OF(float)

// A comparison of vectors gives -1 for true.
using bool2 = vec<int, 2>; using bool3 = vec<int, 3>; using bool4 = vec<int, 4>;

template <class T> concept scalar = __is_arithmetic(T);

template <class To, scalar From> INLINE To convert(From x) { return To(x); }
template <class To, class T, int N> INLINE To convert(vec<T, N> v) { return __builtin_convertvector(v, To); }

template <class V, scalar T> INLINE void append(V &v, int &k, T x) { v[k++] = x; }
template <class V, class T, int N> INLINE void append(V &v, int &k, vec<T, N> part) {
    for (int i = 0; i < N; i++) v[k++] = part[i];
}

template <class V, class... Parts> INLINE V construct(Parts... parts) {
    if constexpr (sizeof...(parts) == 1) {
        return V(parts...);
    } else {
        V v = {};
        int k = 0;
        (append(v, k, parts), ...);
        return v;
    }
}

template <class T> INLINE T select(T no, auto yes, auto is) { return is ? T(yes) : no; }
template <class T> INLINE T min(T a, T b) { return b < a ? b : a; }
template <class T> INLINE T max(T a, T b) { return a < b ? b : a; }
template <class T> INLINE T clamp(T x, auto low, auto high) { return min(max(x, T(low)), T(high)); }
template <class T> INLINE T abs(T x) { return __builtin_elementwise_abs(x); }
template <class T> INLINE T floor(T x) { return __builtin_elementwise_floor(x); }
INLINE float saturate(float x) { return clamp(x, 0.0f, 1.0f); }
INLINE float ldexp(float x, int exponent) { return __builtin_ldexpf(x, exponent); }

INLINE bool all(bool is) { return is; }
INLINE bool any(bool is) { return is; }
template <int N> INLINE bool all(vec<int, N> are) { return __builtin_reduce_and(are); }
template <int N> INLINE bool any(vec<int, N> are) { return __builtin_reduce_or(are); }

INLINE uint clz(uint x) { return __builtin_clzg(x, 32); }
template <int N> INLINE vec<uint, N> clz(vec<uint, N> v) {
    for (int k = 0; k < N; k++) v[k] = clz(v[k]);
    return v;
}
INLINE uint ctz(uint x) { return __builtin_ctzg(x, 32); }
INLINE uint popcount(uint x) { return __builtin_popcount(x); }
INLINE uint extract_bits(uint x, uint first, uint count) { return (uint64_t(x) >> first) & ((1ul << count) - 1); }

template <int N> INLINE vec<uint, N> simd_shuffle(vec<uint, N> v, uint lane) {
    for (int k = 0; k < N; k++) v[k] = simd_shuffle(v[k], lane);
    return v;
}

enum memory_order { memory_order_relaxed = __ATOMIC_RELAXED };
template <class T> struct atomic { T value; };
using atomic_uint = atomic<uint>;
using atomic_int = atomic<int>;

template <class T> INLINE T atomic_load_explicit(const atomic<T> *at, memory_order) {
    count_atomic_load();
    return __atomic_load_n(&at->value, __ATOMIC_RELAXED);
}

#define ATOMIC(name, builtin)                                                                                  \
    template <class T> INLINE auto atomic_##name##_explicit(atomic<T> *at, auto x, memory_order) {             \
        return builtin(&at->value, T(x), __ATOMIC_RELAXED);                                                    \
    }
#define ATOMIC_FETCH(name) ATOMIC(fetch_##name, __atomic_fetch_##name)
ATOMIC(store, __atomic_store_n) ATOMIC(exchange, __atomic_exchange_n)
ATOMIC_FETCH(add) ATOMIC_FETCH(sub) ATOMIC_FETCH(min) ATOMIC_FETCH(max)
ATOMIC(fetch_and, __atomic_fetch_and) ATOMIC(fetch_or, __atomic_fetch_or) ATOMIC(fetch_xor, __atomic_fetch_xor)

template <class T>
INLINE bool atomic_compare_exchange_weak_explicit(atomic<T> *at, T *expected, T x, memory_order, memory_order) {
    return __atomic_compare_exchange_n(&at->value, expected, x, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}
}

template <class To, class From> INLINE To as_type(From x) { return __builtin_bit_cast(To, x); }

using metal::construct, metal::uint2;

// A name with brackets after it makes a vector, and one without is the type.
#define uint2(...) construct<metal::uint2>(__VA_ARGS__)
#define uint3(...) construct<metal::uint3>(__VA_ARGS__)
#define uint4(...) construct<metal::uint4>(__VA_ARGS__)
#define int2(...) construct<metal::int2>(__VA_ARGS__)
#define int3(...) construct<metal::int3>(__VA_ARGS__)
#define int4(...) construct<metal::int4>(__VA_ARGS__)
#define float2(...) construct<metal::float2>(__VA_ARGS__)
#define float3(...) construct<metal::float3>(__VA_ARGS__)
#define float4(...) construct<metal::float4>(__VA_ARGS__)
#define static_cast metal::convert

#define kernel
#define device
#define thread
#define threadgroup
#define constant const
