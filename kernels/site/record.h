/* Reading and writing one site's share of a record whose chunks are single reals. A backend that takes wide_record.h
 * instead, or has its own lq_record_load() and lq_record_store(), defines LQ_RECORDS_DEFINED. */
#ifndef LQ_SITE_RECORD_H
#define LQ_SITE_RECORD_H

#include "complex.h"

#include <lattiq/plugin/call.h>

enum { LQ_MAX_PAIRS = 64 }; /* complex numbers in a record: an 8x8 matrix */

#if !defined(LQ_RECORDS_DEFINED) || defined(LQ_LANES)
LQ_SITE long lq_record_offset(LQ_CONSTANT lq_format *format, int slot, int slice) {
  return ((long)((unsigned)slot / (unsigned)format->lanes) * format->slices + slice) * format->record;
}

/* The 2 n reals go to reals[0], reals[step] and so on. */
LQ_SITE void lq_reals_load(lq_number *reals, long step, int n, LQ_CONSTANT lq_format *format,
                           LQ_GLOBAL const char *base, int slot, int slice) {
  LQ_GLOBAL const char *record = base + lq_record_offset(format, slot, slice);
  const long lanes = format->lanes;
  const long lane = slot & (lanes - 1);
  LQ_GLOBAL const float *floats = (LQ_GLOBAL const float *)record + lane;
  if (format->precision == 64) {
    for (long i = 0; i < 2L * n; i++) reals[i * step] = (lq_number)((LQ_GLOBAL const double *)record)[i * lanes + lane];
  } else if (format->precision == 32) {
    for (long i = 0; i < 2L * n; i++) reals[i * step] = floats[i * lanes];
  } else {
    const double unit = format->normed ? floats[n * lanes] : 1.0 / LQ_SHORT_ONE;
    for (long i = 0; i < 2L * n; i++)
      reals[i * step] =
        (lq_number)(unit * (((LQ_GLOBAL const unsigned short *)record)[i * lanes + lane] - LQ_SHORT_ZERO));
  }
}

LQ_SITE void lq_reals_store(const lq_number *reals, long step, int n, LQ_CONSTANT lq_format *format,
                            LQ_GLOBAL char *base, int slot, int slice) {
  LQ_GLOBAL char *record = base + lq_record_offset(format, slot, slice);
  const long lanes = format->lanes;
  const long lane = slot & (lanes - 1);
  LQ_GLOBAL float *floats = (LQ_GLOBAL float *)record + lane;
  if (format->precision == 64) {
    for (long i = 0; i < 2L * n; i++) ((LQ_GLOBAL double *)record)[i * lanes + lane] = reals[i * step];
    return;
  }
  if (format->precision == 32) {
    for (long i = 0; i < 2L * n; i++) floats[i * lanes] = (float)reals[i * step];
    return;
  }
  double factor = LQ_SHORT_ONE;
  if (format->normed) {
    double largest = 0;
    double poison = 0; /* NaN must reach the norm, or it would turn into a number */
    for (long i = 0; i < 2L * n; i++) {
      largest = fmax(largest, fabs((double)reals[i * step]));
      poison += 0 * reals[i * step];
    }
    const float unit = (float)(largest / LQ_SHORT_ONE + poison);
    floats[n * lanes] = unit;
    factor = unit > 0 ? 1.0 / unit : 0;
  }
  for (long i = 0; i < 2L * n; i++)
    ((LQ_GLOBAL unsigned short *)record)[i * lanes + lane] =
      (unsigned short)(rint(fmin(fmax(factor * reals[i * step], -(double)LQ_SHORT_ONE), (double)LQ_SHORT_ONE)) +
                       LQ_SHORT_ZERO);
}
#endif

#ifndef LQ_RECORDS_DEFINED
/* Read or write the first n complex numbers of one slice at a slot. In 16 bits, n is all of them. */
LQ_SITE void lq_record_load(lq_cplx *v, int n, LQ_CONSTANT lq_format *format, LQ_GLOBAL const char *base, int slot,
                            int slice) {
  lq_reals_load((lq_number *)v, 1, n, format, base, slot, slice);
}

LQ_SITE void lq_record_store(const lq_cplx *v, int n, LQ_CONSTANT lq_format *format, LQ_GLOBAL char *base, int slot,
                             int slice) {
  lq_reals_store((const lq_number *)v, 1, n, format, base, slot, slice);
}
#endif

#endif
