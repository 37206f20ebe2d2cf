/* Records of which a thread moves up to 16 bytes at a time, so that a GPU's threads together move whole cache lines:
 * the counterpart of record.h. A backend that wants them defines LQ_WIDE_RECORDS, LQ_RECORDS_DEFINED, C's fmaf, fminf,
 * fmaxf and fabsf, and these functions. Their addresses are aligned to the size of the access, `count` is 1, 2 or 4,
 * and `streaming` is a format's hint.
 *
 *   void lq_words_load(unsigned *words, int count, LQ_GLOBAL const char *from, int streaming)
 *   void lq_words_store(const unsigned *words, int count, LQ_GLOBAL char *to, int streaming)
 *   void lq_doubles_load(double pair[2], LQ_GLOBAL const char *from, int streaming)
 *   void lq_doubles_store(double first, double second, LQ_GLOBAL char *to, int streaming)
 *   float lq_float_of(unsigned bits), and unsigned lq_bits_of(float number)
 *
 * Converting integers to floats is slow. A 16-bit number k is instead put in the mantissa of 2^23, and one multiply-add
 * gives (k - 32768) unit. That is exact because a unit has only 15 significant bits. */
#ifndef LQ_SITE_WIDE_RECORD_H
#define LQ_SITE_WIDE_RECORD_H

#include "complex.h"

#include <lattiq/plugin/call.h>

#ifdef LQ_WIDE_RECORDS
#define LQ_MANTISSA_ZERO (0x1p23f + LQ_SHORT_ZERO)
#define LQ_LINK_UNIT ((1 + 1.0f / 16384) / 32768)
#define LQ_MANTISSA_BITS 0x4b000000U /* 2^23 as a float */
#define LQ_UNIT_SPARE_BITS 0x1ffU    /* the 9 of a float's 24 that a unit leaves zero */
#define LQ_LEAST_UNIT 1e-37f         /* whose inverse is still a float */

/* A backend may have single instructions for these. */
#ifndef LQ_HALVES_DEFINED
LQ_SITE unsigned lq_lower_half_in(unsigned a, unsigned b) { return (a & 0xffffU) | b; }
LQ_SITE unsigned lq_upper_half_in(unsigned a, unsigned b) { return a >> 16 | b; }
LQ_SITE unsigned lq_both_lower_halves(unsigned a, unsigned b) { return (a & 0xffffU) | b << 16; }

/* The larger of `largest` and |a|, and NaN if either is. */
LQ_SITE float lq_larger_size(float largest, float a) {
  const unsigned size = lq_bits_of(fabsf(a));
  return lq_float_of(size > lq_bits_of(largest) ? size : lq_bits_of(largest));
}
#endif

LQ_SITE unsigned long lq_wide_offset(LQ_CONSTANT lq_format *format, unsigned slot, unsigned slice) {
  return (unsigned long)(slot / (unsigned)format->lanes * (unsigned)format->slices + slice) * (unsigned)format->record;
}

LQ_SITE void lq_record_load(lq_cplx *v, int n, LQ_CONSTANT lq_format *format, LQ_GLOBAL const char *base, int slot,
                            int slice) {
  const unsigned lane = (unsigned)slot & (unsigned)(format->lanes - 1);
  const int words = format->chunk * format->precision / 32;
  const int last = format->chunk / 2 - 1; /* of a chunk's pairs, which are a power of two */
  LQ_GLOBAL const char *record = base + lq_wide_offset(format, slot, slice);
  unsigned bits[4];
  if (format->normed) lq_words_load(bits, 1, record + 4 * (n * format->lanes + lane), format->streaming);
  const float unit = format->normed ? lq_float_of(bits[0]) : LQ_LINK_UNIT;
  const float zero = -LQ_MANTISSA_ZERO * unit;
  LQ_UNROLL
  for (int i = 0; i < n; i++) {
    const int k = i & last;
    LQ_GLOBAL const char *p = record + 4 * words * lane + format->lanes * (format->precision / 4) * (i - k);
    if (format->precision == 64) {
      double pair[2];
      lq_doubles_load(pair, p, format->streaming);
      v[i] = lq_constant(pair[0], pair[1]);
      continue;
    }
    if (k == 0) lq_words_load(bits, words, p, format->streaming);
    if (format->precision == 32)
      v[i] = lq_complex(lq_float_of(bits[2 * k]), lq_float_of(bits[2 * k + 1]));
    else
      v[i] = lq_complex(fmaf(lq_float_of(lq_lower_half_in(bits[k], LQ_MANTISSA_BITS)), unit, zero),
                        fmaf(lq_float_of(lq_upper_half_in(bits[k], LQ_MANTISSA_BITS)), unit, zero));
  }
}

/* A normed record in 16 bits, left as LQ_MANTISSA_ZERO plus whole numbers. Gives their unit, for which the field
 * starts at @p unit_base. */
LQ_SITE float lq_record_load_counts(lq_cplx *v, int n, LQ_CONSTANT lq_format *format, LQ_GLOBAL const char *base,
                                    LQ_GLOBAL const char *unit_base, int slot, int slice) {
  const unsigned lane = (unsigned)slot & (unsigned)(format->lanes - 1);
  const int words = format->chunk / 2;
  const unsigned long offset = lq_wide_offset(format, slot, slice);
  LQ_GLOBAL const char *record = base + offset;
  unsigned bits[4];
  lq_words_load(bits, 1, unit_base + offset + 4 * (n * format->lanes + lane), format->streaming);
  const float unit = lq_float_of(bits[0]);
  LQ_UNROLL
  for (int i = 0; i < n; i++) {
    const int k = i & (words - 1);
    if (k == 0) lq_words_load(bits, words, record + 4 * words * lane + 4 * format->lanes * i, format->streaming);
    v[i] = lq_complex(lq_float_of(lq_lower_half_in(bits[k], LQ_MANTISSA_BITS)),
                      lq_float_of(lq_upper_half_in(bits[k], LQ_MANTISSA_BITS)));
  }
  return unit;
}

LQ_SITE float lq_record_unit(const lq_cplx *v, int n) {
  float largest = 0;
  LQ_UNROLL
  for (int i = 0; i < n; i++) largest = lq_larger_size(lq_larger_size(largest, (float)v[i].re), (float)v[i].im);
  return lq_float_of(lq_bits_of(largest * ((1 + 1.0f / 8192) / LQ_SHORT_ONE)) & ~LQ_UNIT_SPARE_BITS);
}

LQ_SITE unsigned lq_quantise(float a, float factor, int bounded) {
  return lq_bits_of(fmaf(bounded ? fminf(fmaxf(a, -1.0f), 1.0f) : a, factor, LQ_MANTISSA_ZERO));
}

LQ_SITE void lq_record_store(const lq_cplx *v, int n, LQ_CONSTANT lq_format *format, LQ_GLOBAL char *base, int slot,
                             int slice) {
  const unsigned lane = (unsigned)slot & (unsigned)(format->lanes - 1);
  const int words = format->chunk * format->precision / 32;
  const int last = format->chunk / 2 - 1;
  LQ_GLOBAL char *record = base + lq_wide_offset(format, slot, slice);
  const float unit = format->normed ? lq_record_unit(v, n) : LQ_LINK_UNIT;
  const float factor = unit > LQ_LEAST_UNIT ? 1 / unit : 0;
  unsigned bits[4] = { lq_bits_of(unit) };
  if (format->normed) lq_words_store(bits, 1, record + 4 * (n * format->lanes + lane), format->streaming);
  LQ_UNROLL
  for (int i = 0; i < n; i++) {
    const int k = i & last;
    LQ_GLOBAL char *p = record + 4 * words * lane + format->lanes * (format->precision / 4) * (i - k);
    if (format->precision == 64) {
      lq_doubles_store(v[i].re, v[i].im, p, format->streaming);
      continue;
    }
    if (format->precision == 32) {
      bits[2 * k] = lq_bits_of((float)v[i].re);
      bits[2 * k + 1] = lq_bits_of((float)v[i].im);
    } else {
      bits[k] = lq_both_lower_halves(lq_quantise((float)v[i].re, factor, !format->normed),
                                     lq_quantise((float)v[i].im, factor, !format->normed));
    }
    if (k == last) lq_words_store(bits, words, p, format->streaming);
  }
}
#endif

#endif
