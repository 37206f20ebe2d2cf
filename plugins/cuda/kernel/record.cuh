/* Records on the GPU: the counterpart of kernels/site/record.h. A lane moves up to 16 bytes at a time, so that a warp
 * moves whole cache lines.
 *
 * Converting integers to floats is slow. A 16-bit number k is instead put in the mantissa of 2^23, and one multiply-add
 * gives (k - 32768) unit. That is exact because a unit has only 15 significant bits. */
#ifndef LQ_CUDA_RECORD_CUH
#define LQ_CUDA_RECORD_CUH

#include "kernels/site/complex.h"

#include <lattiq/plugin/call.h>

#define LQ_MANTISSA_ZERO (0x1p23f + LQ_SHORT_ZERO)
#define LQ_LINK_UNIT ((1 + 1.0f / 16384) / 32768)
#define LQ_MANTISSA_BITS 0x4b000000 /* 2^23 as a float */
#define LQ_UNIT_SPARE_BITS 0x1ffU   /* the 9 of a float's 24 that a unit leaves zero */
#define LQ_LEAST_UNIT 1e-37f        /* whose inverse is still a float */

/* Selectors of __byte_perm(a, b): one half of a below the upper half of b, and the lower halves of both. */
enum { LQ_LOWER_HALF_OF_A = 0x7410, LQ_UPPER_HALF_OF_A = 0x7432, LQ_BOTH_LOWER_HALVES = 0x5410 };

template <typename T> LQ_SITE T chunk_load(const char *p, int streaming) {
  return streaming == LQ_STREAMING   ? __ldcs((const T *)p)
         : streaming == LQ_READ_ONLY ? __ldg((const T *)p)
                                     : *(const T *)p;
}

template <typename T> LQ_SITE void chunk_store(char *p, T value, int streaming) {
  if (streaming == LQ_STREAMING)
    __stcs((T *)p, value);
  else
    *(T *)p = value;
}

/* The `count` words of one chunk. */
LQ_SITE void words_load(unsigned *bits, int count, const char *p, int streaming) {
  if (count == 4) {
    const uint4 v = chunk_load<uint4>(p, streaming);
    bits[0] = v.x, bits[1] = v.y, bits[2] = v.z, bits[3] = v.w;
  } else if (count == 2) {
    const uint2 v = chunk_load<uint2>(p, streaming);
    bits[0] = v.x, bits[1] = v.y;
  } else {
    bits[0] = chunk_load<unsigned>(p, streaming);
  }
}

LQ_SITE void words_store(const unsigned *bits, int count, char *p, int streaming) {
  if (count == 4)
    chunk_store(p, make_uint4(bits[0], bits[1], bits[2], bits[3]), streaming);
  else if (count == 2)
    chunk_store(p, make_uint2(bits[0], bits[1]), streaming);
  else
    chunk_store(p, bits[0], streaming);
}

LQ_SITE unsigned long long record_offset(const lq_format *format, unsigned slot, unsigned slice) {
  return (unsigned long long)(slot / format->lanes * format->slices + slice) * (unsigned)format->record;
}

LQ_SITE void lq_record_load(lq_cplx *v, int n, const lq_format *format, const char *base, int slot, int slice) {
  const unsigned lane = (unsigned)slot % format->lanes;
  const int words = format->chunk * format->precision / 32;
  const int pairs = format->chunk / 2;
  const char *record = base + record_offset(format, slot, slice);
  const float unit =
    format->normed ? chunk_load<float>(record + 4 * (n * format->lanes + lane), format->streaming) : LQ_LINK_UNIT;
  const float zero = -LQ_MANTISSA_ZERO * unit;
  unsigned bits[4];
  LQ_UNROLL
  for (int i = 0; i < n; i++) {
    const char *p = record + 4 * words * lane + 4 * words * format->lanes * (i / pairs);
    if (format->precision == 64) {
      const double2 z = chunk_load<double2>(p, format->streaming);
      v[i] = lq_complex(z.x, z.y);
      continue;
    }
    if (i % pairs == 0) words_load(bits, words, p, format->streaming);
    if (format->precision == 32)
      v[i] = lq_complex(__uint_as_float(bits[i % pairs * 2]), __uint_as_float(bits[i % pairs * 2 + 1]));
    else
      v[i] = lq_complex(
        fmaf(__uint_as_float(__byte_perm(bits[i % pairs], LQ_MANTISSA_BITS, LQ_LOWER_HALF_OF_A)), unit, zero),
        fmaf(__uint_as_float(__byte_perm(bits[i % pairs], LQ_MANTISSA_BITS, LQ_UPPER_HALF_OF_A)), unit, zero));
  }
}

/* The larger of `largest` and |a|, and NaN if either is. */
LQ_SITE float larger_size(float largest, float a) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm("max.NaN.f32 %0, %0, %1;" : "+f"(largest) : "f"(fabsf(a)));
  return largest;
#else
  return __uint_as_float(max(__float_as_uint(largest), __float_as_uint(fabsf(a))));
#endif
}

LQ_SITE float record_unit(const lq_cplx *v, int n) {
  float largest = 0;
  LQ_UNROLL
  for (int i = 0; i < n; i++) largest = larger_size(larger_size(largest, v[i].re), v[i].im);
  return __uint_as_float(__float_as_uint(largest * ((1 + 1.0f / 8192) / LQ_SHORT_ONE)) & ~LQ_UNIT_SPARE_BITS);
}

LQ_SITE unsigned quantise(float a, float factor, int clamp) {
  return __float_as_uint(fmaf(clamp ? fminf(fmaxf(a, -1.0f), 1.0f) : a, factor, LQ_MANTISSA_ZERO));
}

LQ_SITE void lq_record_store(const lq_cplx *v, int n, const lq_format *format, char *base, int slot, int slice) {
  const unsigned lane = (unsigned)slot % format->lanes;
  const int words = format->chunk * format->precision / 32;
  const int pairs = format->chunk / 2;
  char *record = base + record_offset(format, slot, slice);
  const float unit = format->normed ? record_unit(v, n) : LQ_LINK_UNIT;
  const float factor = unit > LQ_LEAST_UNIT ? 1 / unit : 0;
  if (format->normed) chunk_store(record + 4 * (n * format->lanes + lane), unit, format->streaming);
  unsigned bits[4];
  LQ_UNROLL
  for (int i = 0; i < n; i++) {
    char *p = record + 4 * words * lane + 4 * words * format->lanes * (i / pairs);
    if (format->precision == 64) {
      chunk_store(p, make_double2(v[i].re, v[i].im), format->streaming);
      continue;
    }
    if (format->precision == 32) {
      bits[i % pairs * 2] = __float_as_uint(v[i].re);
      bits[i % pairs * 2 + 1] = __float_as_uint(v[i].im);
    } else {
      bits[i % pairs] = __byte_perm(quantise(v[i].re, factor, !format->normed),
                                    quantise(v[i].im, factor, !format->normed), LQ_BOTH_LOWER_HALVES);
    }
    if (i % pairs == pairs - 1) words_store(bits, words, p, format->streaming);
  }
}

#endif
