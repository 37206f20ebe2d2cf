/* The host's side of kernel/kernel.h: records one site at a time, and the loop that runs a kernel. */
#ifndef LQ_SITE_HOST_RECORD_H
#define LQ_SITE_HOST_RECORD_H

#include "site/host/launch.h"
#include "site/math/complex.h"

#define LQ_KERNEL(function)                                                                                            \
  static inline void function(LQ_KERNEL_PARAMETERS);                                                                   \
  LQ_KERNEL_LOOP(function##_loop, function)                                                                            \
  static const lq_kernel function##_kernel                                                                             \
    __attribute__((unused)) = { .name = #function, .file = __FILE__, .loop = function##_loop };                        \
  static inline void function(LQ_KERNEL_PARAMETERS)

#define LQ_KERNEL_LOOP(name, function)                                                                                 \
  static void name(lq_call c, int bin, int first, int end, double *sums) {                                             \
    for (int item = first; item < end; item++) function(c, bin, item, sums);                                           \
  }

/* On the host `lanes` is a power of two and `chunk` is 1. */
static inline size_t lq_record_offset(const lq_format *format, int slot, int slice) {
  const size_t block = (size_t)slot >> __builtin_ctz((unsigned)format->lanes);
  return (block * (size_t)format->slices + (size_t)slice) * (size_t)format->record;
}

static inline void lq_record_load(lq_cplx *v, int n, const lq_format *format, const char *base, int slot, int slice) {
  const void *record = base + lq_record_offset(format, slot, slice);
  const long lanes = format->lanes;
  const long lane = slot & (lanes - 1);
  if (format->precision == 64) {
    const double *p = (const double *)record + lane;
    for (long i = 0; i < n; i++) v[i] = lq_complex(p[2 * i * lanes], p[(2 * i + 1) * lanes]);
  } else if (format->precision == 32) {
    const float *p = (const float *)record + lane;
    for (long i = 0; i < n; i++) v[i] = lq_complex(p[2 * i * lanes], p[(2 * i + 1) * lanes]);
  } else {
    const uint16_t *p = (const uint16_t *)record + lane;
    const double unit = format->normed ? ((const float *)record)[n * lanes + lane] : 1.0 / 32767;
    for (long i = 0; i < n; i++)
      v[i] = lq_complex(unit * (p[2 * i * lanes] - 32768), unit * (p[(2 * i + 1) * lanes] - 32768));
  }
}

static inline uint16_t lq_quantise(double scaled) {
  return (uint16_t)(lrint(fmin(fmax(scaled, -32767), 32767)) + 32768);
}

static inline void lq_record_store(const lq_cplx *v, int n, const lq_format *format, char *base, int slot, int slice) {
  void *record = base + lq_record_offset(format, slot, slice);
  const long lanes = format->lanes;
  const long lane = slot & (lanes - 1);
  if (format->precision == 64) {
    double *p = (double *)record + lane;
    for (long i = 0; i < n; i++) {
      p[2 * i * lanes] = v[i].re;
      p[(2 * i + 1) * lanes] = v[i].im;
    }
  } else if (format->precision == 32) {
    float *p = (float *)record + lane;
    for (long i = 0; i < n; i++) {
      p[2 * i * lanes] = (float)v[i].re;
      p[(2 * i + 1) * lanes] = (float)v[i].im;
    }
  } else {
    double factor = 32767;
    if (format->normed) {
      double largest = 0;
      double poison = 0; /* NaN must reach the norm, or it would turn into a number */
      for (int i = 0; i < n; i++) {
        largest = fmax(largest, fmax(fabs(v[i].re), fabs(v[i].im)));
        poison += 0 * (v[i].re + v[i].im);
      }
      const float unit = (float)(largest / 32767 + poison);
      ((float *)record)[n * lanes + lane] = unit;
      factor = unit > 0 ? 1.0 / unit : 0;
    }
    uint16_t *p = (uint16_t *)record + lane;
    for (long i = 0; i < n; i++) {
      p[2 * i * lanes] = lq_quantise(factor * v[i].re);
      p[(2 * i + 1) * lanes] = lq_quantise(factor * v[i].im);
    }
  }
}

#endif
