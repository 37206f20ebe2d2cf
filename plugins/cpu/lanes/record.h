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

LQ_SITE lq_real widen_shorts(const uint16_t *p, lq_real unit) {
  return unit *
         __builtin_convertvector(__builtin_convertvector(*(const lane_shorts *)p, lane_ints) - LQ_SHORT_ZERO, lq_real);
}

static __attribute__((noinline, unused)) void load_narrow(lq_cplx *v, int n, const lq_format *format,
                                                          const void *record, int lane) {
  lq_real *reals = &v[0].re;
  if (format->precision == 32) {
    for (long i = 0; i < 2L * n; i++)
      reals[i] =
        __builtin_convertvector(*(const lane_floats *)((const float *)record + i * NARROW_LANES + lane), lq_real);
    return;
  }
  const lane_floats *norms = (const lane_floats *)((const float *)record + (long)n * NARROW_LANES + lane);
  const lq_real unit =
    format->normed ? __builtin_convertvector(*norms, lq_real) : lq_splat((lq_number)(1.0 / LQ_SHORT_ONE));
  for (long i = 0; i < 2L * n; i++) reals[i] = widen_shorts((const uint16_t *)record + i * NARROW_LANES + lane, unit);
}

static __attribute__((noinline, unused)) void store_narrow(const lq_cplx *v, int n, const lq_format *format,
                                                           void *record, int lane) {
  const lq_real *reals = &v[0].re;
  if (format->precision == 32) {
    for (long i = 0; i < 2L * n; i++)
      *(lane_floats *)((float *)record + i * NARROW_LANES + lane) = __builtin_convertvector(reals[i], lane_floats);
    return;
  }
  lane_mask largest = { 0 }; /* compared as integers, which puts NaN above all numbers */
  for (long i = 0; i < 2L * n; i++) {
    const lane_mask size = (lane_mask)lq_abs(reals[i]);
    largest = (lane_mask)lane_select(size > largest, (lq_real)size, (lq_real)largest);
  }
  const lane_floats norms = __builtin_convertvector((lq_real)largest / LQ_SHORT_ONE, lane_floats);
  const lq_real unit = __builtin_convertvector(norms, lq_real);
  const lq_real factor = format->normed ? lane_select(unit > 0, 1 / unit, lq_splat(0)) : lq_splat(LQ_SHORT_ONE);
  if (format->normed) *(lane_floats *)((float *)record + (long)n * NARROW_LANES + lane) = norms;
  for (long i = 0; i < 2L * n; i++) {
    const lane_ints rounded =
      __builtin_convertvector(lq_fma(reals[i], factor, lq_splat((lq_number)(LQ_SHORT_ZERO + 0.5))), lane_ints);
    *(lane_shorts *)((uint16_t *)record + i * NARROW_LANES + lane) = __builtin_convertvector(rounded, lane_shorts);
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
