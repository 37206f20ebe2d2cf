/* The accesses that kernels/site/wide_record.h needs. */
#ifndef LQ_CUDA_RECORD_CUH
#define LQ_CUDA_RECORD_CUH

#include <lattiq/plugin/call.h>

#define LQ_WIDE_RECORDS
#define LQ_RECORDS_DEFINED
#define LQ_HALVES_DEFINED

template <typename T> LQ_SITE T lq_chunk_load(const char *p, int streaming) {
  return streaming == LQ_STREAMING   ? __ldcs((const T *)p)
         : streaming == LQ_READ_ONLY ? __ldg((const T *)p)
                                     : *(const T *)p;
}

template <typename T> LQ_SITE void lq_chunk_store(char *p, T value, int streaming) {
  if (streaming == LQ_STREAMING)
    __stcs((T *)p, value);
  else
    *(T *)p = value;
}

LQ_SITE void lq_words_load(unsigned *bits, int count, const char *p, int streaming) {
  if (count == 4) {
    const uint4 v = lq_chunk_load<uint4>(p, streaming);
    bits[0] = v.x, bits[1] = v.y, bits[2] = v.z, bits[3] = v.w;
  } else if (count == 2) {
    const uint2 v = lq_chunk_load<uint2>(p, streaming);
    bits[0] = v.x, bits[1] = v.y;
  } else {
    bits[0] = lq_chunk_load<unsigned>(p, streaming);
  }
}

LQ_SITE void lq_words_store(const unsigned *bits, int count, char *p, int streaming) {
  if (count == 4)
    lq_chunk_store(p, make_uint4(bits[0], bits[1], bits[2], bits[3]), streaming);
  else if (count == 2)
    lq_chunk_store(p, make_uint2(bits[0], bits[1]), streaming);
  else
    lq_chunk_store(p, bits[0], streaming);
}

LQ_SITE void lq_doubles_load(double pair[2], const char *p, int streaming) {
  const double2 z = lq_chunk_load<double2>(p, streaming);
  pair[0] = z.x, pair[1] = z.y;
}

LQ_SITE void lq_doubles_store(double first, double second, char *p, int streaming) {
  lq_chunk_store(p, make_double2(first, second), streaming);
}

LQ_SITE float lq_float_of(unsigned bits) { return __uint_as_float(bits); }
LQ_SITE unsigned lq_bits_of(float number) { return __float_as_uint(number); }

/* The digits of a selector are bytes of a (0 to 3) and of b (4 to 7). */
LQ_SITE unsigned lq_lower_half_in(unsigned a, unsigned b) { return __byte_perm(a, b, 0x7410); }
LQ_SITE unsigned lq_upper_half_in(unsigned a, unsigned b) { return __byte_perm(a, b, 0x7432); }
LQ_SITE unsigned lq_both_lower_halves(unsigned a, unsigned b) { return __byte_perm(a, b, 0x5410); }

LQ_SITE float lq_larger_size(float largest, float a) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm("max.NaN.f32 %0, %0, %1;" : "+f"(largest) : "f"(fabsf(a)));
  return largest;
#else
  return __uint_as_float(max(__float_as_uint(largest), __float_as_uint(fabsf(a))));
#endif
}

#include "kernels/site/wide_record.h"

#endif
