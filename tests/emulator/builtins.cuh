/* The part of CUDA C++ that lattiq's kernels use, for g++. Like NVRTC, it offers no system headers. */
#include "module.h"

extern "C" emulator_module emulated;

#define __global__
#define __device__
#define __host__
#define __constant__
#define __grid_constant__
#define __launch_bounds__(...)
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))
/* Blocks run one at a time on one host thread, and this is the only storage class that can also follow `extern`. */
#define __shared__ thread_local

typedef unsigned long size_t;

static const emulator_index &threadIdx = emulated.thread, &blockIdx = emulated.block;
static const emulator_index &blockDim = emulated.threads, &gridDim = emulated.blocks;
static const int warpSize = EMULATOR_WARP;

#define EMULATOR_VECTORS(name, T)                                                                                      \
  struct alignas(2 * sizeof(T)) name##2 {                                                                              \
    T x, y;                                                                                                            \
  };                                                                                                                   \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 {                                                         \
    T x, y, z, w;                                                                                                      \
  };                                                                                                                   \
  inline name##2 make_##name##2(T x, T y) { return { x, y }; }                                                         \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return { x, y, z, w }; }
EMULATOR_VECTORS(float, float)
EMULATOR_VECTORS(double, double)
EMULATOR_VECTORS(int, int)
EMULATOR_VECTORS(uint, unsigned)
EMULATOR_VECTORS(ushort, unsigned short)

template <class To, class From> inline To emulator_bits(From from) {
  To to{};
  __builtin_memcpy(&to, &from, sizeof to < sizeof from ? sizeof to : sizeof from);
  return to;
}

/* Barriers and shuffles. */

template <class T> inline T emulator_shuffle(unsigned mask, T value, unsigned lane) {
  return emulator_bits<T>(emulated.exchange(mask, emulator_bits<unsigned long long>(value), lane));
}
inline unsigned emulator_lane() { return threadIdx.x % warpSize; }

inline void __syncthreads() { emulated.block_barrier(); }
inline void __syncwarp(unsigned mask = ~0U) { emulator_shuffle(mask, 0, emulator_lane()); }
inline void __threadfence() { __sync_synchronize(); }
inline void __threadfence_block() { __sync_synchronize(); }
inline void __threadfence_system() { __sync_synchronize(); }

template <class T> inline T __shfl_sync(unsigned mask, T value, int lane, int width = warpSize) {
  return emulator_shuffle(mask, value, (emulator_lane() & -width) | (lane & (width - 1)));
}
template <class T> inline T __shfl_xor_sync(unsigned mask, T value, int bits, int width = warpSize) {
  const unsigned self = emulator_lane(), other = self ^ bits;
  return emulator_shuffle(mask, value, other <= (self | (width - 1)) ? other : self);
}
template <class T> inline T __shfl_down_sync(unsigned mask, T value, unsigned step, int width = warpSize) {
  const unsigned self = emulator_lane();
  return emulator_shuffle(mask, value, self % width + step < width ? self + step : self);
}

/* Memory. Threads change only at barriers, so every update is atomic. */

template <class T, class U> inline T atomicExch(T *at, U value) {
  const T old = *at;
  *at = value;
  return old;
}
template <class T, class U> inline T atomicAdd(T *at, U value) { return atomicExch(at, *at + value); }
inline unsigned atomicInc(unsigned *at, unsigned limit) { return atomicExch(at, *at >= limit ? 0 : *at + 1); }

template <class T> inline T __ldg(const T *at) { return *at; }
template <class T> inline T __ldca(const T *at) { return *at; }
template <class T> inline T __ldcg(const T *at) { return *at; }
template <class T> inline T __ldcs(const T *at) { return *at; }
template <class T> inline void __stcg(T *at, T value) { *at = value; }
template <class T> inline void __stcs(T *at, T value) { *at = value; }
inline void *memcpy(void *to, const void *from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }

/* Its steps are uneven, as a real clock's would be. */
inline long long clock64() {
  static unsigned long long now;
  return now += now * 2654435761U % 509 + 1;
}

/* Bits. */

inline unsigned __float_as_uint(float a) { return emulator_bits<unsigned>(a); }
inline int __float_as_int(float a) { return emulator_bits<int>(a); }
inline float __uint_as_float(unsigned a) { return emulator_bits<float>(a); }
inline float __int_as_float(int a) { return emulator_bits<float>(a); }
inline long long __double_as_longlong(double a) { return emulator_bits<long long>(a); }
inline double __longlong_as_double(long long a) { return emulator_bits<double>(a); }
inline unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }

inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  const unsigned long long bytes = (unsigned long long)high << 32 | low;
  unsigned result = 0;
  for (int i = 0; i < 4; i++) result |= (bytes >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
  return result;
}

/* Mathematics: each function for double, for float, and under its float name. */

#define EMULATOR_MATH(name, parameters, ...)                                                                           \
  inline double name parameters(double) { return __builtin_##name(__VA_ARGS__); }                                      \
  inline float name##f parameters(float) { return __builtin_##name##f(__VA_ARGS__); }                                  \
  inline float name parameters(float) { return __builtin_##name##f(__VA_ARGS__); }
#define EMULATOR_ONE(T) (T a)
#define EMULATOR_TWO(T) (T a, T b)
#define EMULATOR_THREE(T) (T a, T b, T c)
#define EMULATOR_UNARY(name) EMULATOR_MATH(name, EMULATOR_ONE, a)
#define EMULATOR_BINARY(name) EMULATOR_MATH(name, EMULATOR_TWO, a, b)

/* clang-format off */
EMULATOR_UNARY(sqrt) EMULATOR_UNARY(cbrt) EMULATOR_UNARY(exp) EMULATOR_UNARY(expm1) EMULATOR_UNARY(log)
EMULATOR_UNARY(log1p) EMULATOR_UNARY(sin) EMULATOR_UNARY(cos) EMULATOR_UNARY(tan) EMULATOR_UNARY(asin)
EMULATOR_UNARY(acos) EMULATOR_UNARY(atan) EMULATOR_UNARY(fabs) EMULATOR_UNARY(floor) EMULATOR_UNARY(ceil)
EMULATOR_UNARY(trunc) EMULATOR_UNARY(round) EMULATOR_UNARY(rint) EMULATOR_BINARY(atan2) EMULATOR_BINARY(pow)
EMULATOR_BINARY(hypot) EMULATOR_BINARY(fmod) EMULATOR_BINARY(fmin) EMULATOR_BINARY(fmax) EMULATOR_BINARY(copysign)
EMULATOR_MATH(fma, EMULATOR_THREE, a, b, c)

inline double ldexp(double a, int exponent) { return __builtin_ldexp(a, exponent); }
/* clang-format on */
inline double rsqrt(double a) { return 1 / sqrt(a); }
inline float rsqrt(float a) { return 1 / sqrt(a); }
inline float rsqrtf(float a) { return rsqrt(a); }
inline float __fdividef(float a, float b) { return a / b; }
inline float __frcp_rn(float a) { return 1 / a; }
inline int __float2int_rn(float a) { return a == a ? (int)rint(a) : 0; }
inline int abs(int a) { return __builtin_abs(a); }
template <class T> inline bool isnan(T a) { return __builtin_isnan(a); }
template <class T> inline bool isfinite(T a) { return __builtin_isfinite(a); }
template <class A, class B> inline auto min(A a, B b) { return b < a || a != a ? b : a; }
template <class A, class B> inline auto max(A a, B b) { return b > a || a != a ? b : a; }

/* The stand-in NVRTC puts this after the program. */

template <class Parameter> Parameter emulator_parameter(void (*kernel)(Parameter));

#define EMULATOR_EXPORT(kernel)                                                                                        \
  __align__(16) thread_local char lq_shared[EMULATOR_MAX_SHARED + EMULATOR_RED_ZONE];                                  \
  typedef decltype(emulator_parameter(kernel)) emulator_argument;                                                      \
  emulator_module emulated = { [](const void *parameter) { kernel(*(const emulator_argument *)parameter); },           \
                               []() -> char * { return lq_shared; }, sizeof(emulator_argument) };
