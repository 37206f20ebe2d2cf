/* Records, a vector of slots at a time: the counterpart of kernels/site/record.h. */
#ifndef LQ_CPU_LANES_RECORD_H
#define LQ_CPU_LANES_RECORD_H

#include "cpu/lanes/real.h"

#include "cpu/cpu.h"
#include "kernels/site/complex.h"

/* Storage narrower than the arithmetic has the lanes of 32 bits, of which 64-bit arithmetic takes half at a time. */
enum { NARROW_LANES = CPU_VECTOR_BYTES / 4 };
typedef float lane_floats __attribute__((vector_size(4 * LANES)));
typedef int32_t lane_ints __attribute__((vector_size(4 * LANES)));
typedef int lane_order __attribute__((vector_size(4 * LANES), aligned(4)));
typedef uint16_t lane_shorts __attribute__((vector_size(2 * LANES)));

LQ_SITE size_t record_offset(const lq_format *format, int slot, int slice) {
  const size_t block = (size_t)slot / (format->precision == 64 ? LANES : NARROW_LANES);
  return (block * (size_t)format->slices + (size_t)slice) * (size_t)format->record;
}

/* gcc would take a whole vector in two halves. */
LQ_SITE lane_ints shorts_as_ints(const uint16_t *p) {
#if CPU_BITS == 32 && CPU_VECTOR_BYTES == 64
  return (lane_ints)_mm512_cvtepu16_epi32(*(const __m256i *)p);
#elif CPU_BITS == 32 && CPU_VECTOR_BYTES == 32
  return (lane_ints)_mm256_cvtepu16_epi32(*(const __m128i *)p);
#else
  return __builtin_convertvector(*(const lane_shorts *)p, lane_ints);
#endif
}

/* The zero is a power of two, so both forms round once, and alike. */
LQ_SITE lq_real widen_ints(lane_ints stored, lq_real unit) {
#if CPU_VECTOR_BYTES > 16
  return lq_fma(unit, __builtin_convertvector(stored, lq_real), unit * (lq_number)-LQ_SHORT_ZERO);
#else
  return unit * __builtin_convertvector(stored - LQ_SHORT_ZERO, lq_real);
#endif
}

/* A vector of 16-bit records, whose entries are widened one at a time. */
typedef struct short_record {
  const uint16_t *reals;
  lq_real unit;
} short_record;

LQ_SITE short_record short_record_at(const void *record, int n, const lq_format *format, int lane) {
  const lane_floats *norms = (const lane_floats *)((const float *)record + (long)n * NARROW_LANES + lane);
  return (short_record){ (const uint16_t *)record + lane, format->normed ? __builtin_convertvector(*norms, lq_real)
                                                                         : lq_splat((lq_number)(1.0 / LQ_SHORT_ONE)) };
}

LQ_SITE lq_cplx short_entry(short_record record, long i) {
  const uint16_t *re = record.reals + 2 * i * NARROW_LANES;
  return lq_complex(widen_ints(shorts_as_ints(re), record.unit),
                    widen_ints(shorts_as_ints(re + NARROW_LANES), record.unit));
}

LQ_SITE void load_shorts(lq_cplx *v, int n, const lq_format *format, const void *record, int lane) {
  const short_record from = short_record_at(record, n, format, lane);
#pragma GCC unroll 3
  for (long i = 0; i < n; i++) v[i] = short_entry(from, i);
}

LQ_SITE void store_shorts(const lq_cplx *v, int n, const lq_format *format, void *record, int lane) {
  const lq_real *reals = &v[0].re;
  lane_mask largest = { 0 }; /* compared as integers, which puts NaN above all numbers */
#pragma GCC unroll 6
  for (long i = 0; i < 2L * n; i++) {
    const lane_mask size = (lane_mask)lq_abs(reals[i]);
    largest = (lane_mask)lane_select(size > largest, (lq_real)size, (lq_real)largest);
  }
  const lane_floats norms = __builtin_convertvector((lq_real)largest / LQ_SHORT_ONE, lane_floats);
  const lq_real unit = __builtin_convertvector(norms, lq_real);
  const lq_real factor = format->normed ? lane_select(unit > 0, 1 / unit, lq_splat(0)) : lq_splat(LQ_SHORT_ONE);
  if (format->normed) *(lane_floats *)((float *)record + (long)n * NARROW_LANES + lane) = norms;
#pragma GCC unroll 6
  for (long i = 0; i < 2L * n; i++) {
    const lane_ints rounded =
      __builtin_convertvector(lq_fma(reals[i], factor, lq_splat((lq_number)(LQ_SHORT_ZERO + 0.5))), lane_ints);
    *(lane_shorts *)((uint16_t *)record + i * NARROW_LANES + lane) = __builtin_convertvector(rounded, lane_shorts);
  }
}

/* A colour vector is so short that loops would take much of its time. */
static __attribute__((noinline, unused)) void load_narrow(lq_cplx *v, int n, const lq_format *format,
                                                          const void *record, int lane) {
  lq_real *reals = &v[0].re;
  if (format->precision == 32) {
    for (long i = 0; i < 2L * n; i++)
      reals[i] =
        __builtin_convertvector(*(const lane_floats *)((const float *)record + i * NARROW_LANES + lane), lq_real);
  } else if (n == 3) {
    load_shorts(v, 3, format, record, lane);
  } else {
    load_shorts(v, n, format, record, lane);
  }
}

static __attribute__((noinline, unused)) void store_narrow(const lq_cplx *v, int n, const lq_format *format,
                                                           void *record, int lane) {
  const lq_real *reals = &v[0].re;
  if (format->precision == 32) {
    for (long i = 0; i < 2L * n; i++)
      *(lane_floats *)((float *)record + i * NARROW_LANES + lane) = __builtin_convertvector(reals[i], lane_floats);
  } else if (n == 3) {
    store_shorts(v, 3, format, record, lane);
  } else {
    store_shorts(v, n, format, record, lane);
  }
}

LQ_SITE void lq_record_load(lq_cplx *v, int n, const lq_format *format, const char *base, int slot, int slice) {
  const void *record = base + record_offset(format, slot, slice);
  if (format->precision == CPU_BITS) {
    LQ_UNROLL
    for (int i = 0; i < n; i++) v[i] = lq_complex(((const lq_cplx *)record)[i].re, ((const lq_cplx *)record)[i].im);
  } else {
    load_narrow(v, n, format, record, slot % NARROW_LANES);
  }
}

LQ_SITE void lq_record_store(const lq_cplx *v, int n, const lq_format *format, char *base, int slot, int slice) {
  void *record = base + record_offset(format, slot, slice);
  lq_cplx *to = record;
  if (format->precision != CPU_BITS) {
    store_narrow(v, n, format, record, slot % NARROW_LANES);
  } else {
    LQ_UNROLL
    for (int i = 0; i < n; i++) {
      to[i].re = v[i].re;
      to[i].im = v[i].im;
    }
  }
}

#endif
