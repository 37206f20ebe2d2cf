/* Records with a site in each SIMD lane. The lanes' slots may be any, and two cases are fast: a gauge field, whose
 * sites each lie in one piece, and consecutive slots of a field in blocks. */
#ifndef LQ_SITE_LANE_RECORD_H
#define LQ_SITE_LANE_RECORD_H

#include "lanes.h"

#define LQ_RECORDS_DEFINED
#include "record.h"

/* Kernels walk through the slots in order, and so do their neighbours. The hardware does not follow twenty such
 * streams of scattered links, so each load asks for what its lane will need this many slots later. That takes an
 * overrelaxation sweep of 16x16x16x16 from 144 ms to 83 ms on one AVX2 core; twice as far ahead is slower. */
enum { LQ_PREFETCH_SLOTS = 2 * LQ_LANES, LQ_CACHE_LINE = 64 };

typedef double lq_lane_pair __attribute__((vector_size(16), aligned(8), may_alias));
typedef double lq_lane_doubles __attribute__((vector_size(8 * LQ_LANES), aligned(8), may_alias));

/* Number i of each lane's record. */
LQ_SITE lq_cplx lq_lanes_transpose(const lq_lane_pair *const record[LQ_LANES], int i) {
#if LQ_LANES == 4
  const lq_real even = __builtin_ia32_vinsertf128_pd256((lq_real){ record[0][i][0], record[0][i][1] }, record[2][i], 1);
  const lq_real odd = __builtin_ia32_vinsertf128_pd256((lq_real){ record[1][i][0], record[1][i][1] }, record[3][i], 1);
  return lq_complex((lq_real){ even[0], odd[0], even[2], odd[2] }, (lq_real){ even[1], odd[1], even[3], odd[3] });
#else
  return lq_complex((lq_real){ record[0][i][0], record[1][i][0] }, (lq_real){ record[0][i][1], record[1][i][1] });
#endif
}

LQ_SITE int lq_lanes_in_pieces(const lq_format *format) { return format->lanes == 1 && format->precision == 64; }

LQ_SITE int lq_lanes_consecutive(const lq_format *format, lq_slot slot) {
  int holds = format->precision == 64 && format->lanes >= LQ_LANES && slot[0] % LQ_LANES == 0;
  LQ_EACH_LANE holds &= slot[lane] == slot[0] + lane;
  return holds;
}

LQ_SITE long lq_lanes_offset(const lq_format *format, lq_slot slot, int slice) {
  return lq_record_offset(format, slot[0], slice) + 8L * (slot[0] & (format->lanes - 1));
}

LQ_SELDOM void lq_lanes_load_blocks(lq_cplx *v, int n, const lq_format *format, const char *base, lq_slot slot,
                                    int slice) {
  lq_real *reals = &v->re;
  if (lq_lanes_consecutive(format, slot)) {
    const double *first = (const double *)(base + lq_lanes_offset(format, slot, slice));
    for (long i = 0; i < 2L * n; i++) reals[i] = *(const lq_lane_doubles *)(first + i * format->lanes);
    return;
  }
  LQ_ROLLED
  for (int lane = 0; lane < LQ_LANES; lane++)
    lq_reals_load((double *)reals + lane, LQ_LANES, n, format, base, slot[lane], slice);
}

LQ_SITE void lq_lanes_load_pieces(lq_cplx *v, int n, const lq_format *format, const char *base, lq_slot slot,
                                  int slice) {
  const long site_bytes = (long)format->slices * format->record;
  const lq_lane_pair *record[LQ_LANES];
  LQ_EACH_LANE {
    const char *start = base + slot[lane] * site_bytes + (long)slice * format->record;
    record[lane] = (const lq_lane_pair *)start;
    const char *ahead = start + LQ_PREFETCH_SLOTS * site_bytes;
    for (long byte = 0; byte < 16L * n; byte += LQ_CACHE_LINE) __builtin_prefetch(ahead + byte);
    __builtin_prefetch(ahead + 16L * n - 1);
  }
  LQ_UNROLL
  for (int i = 0; i < n; i++) {
    const lq_cplx z = lq_lanes_transpose(record, i);
    v[i].re = z.re;
    v[i].im = z.im;
  }
}

/* With its length as a constant, a link loads twice as fast. */
LQ_SELDOM void lq_record_load(lq_cplx *v, int n, const lq_format *format, const char *base, lq_slot slot, int slice) {
  if (n == 9 && lq_lanes_in_pieces(format))
    lq_lanes_load_pieces(v, 9, format, base, slot, slice);
  else if (n == 6 && lq_lanes_in_pieces(format))
    lq_lanes_load_pieces(v, 6, format, base, slot, slice);
  else if (n == 4 && lq_lanes_in_pieces(format))
    lq_lanes_load_pieces(v, 4, format, base, slot, slice);
  else
    lq_lanes_load_blocks(v, n, format, base, slot, slice);
}

LQ_SELDOM void lq_record_store(const lq_cplx *v, int n, const lq_format *format, char *base, lq_slot slot, int slice) {
  const lq_real *reals = &v->re;
  if (lq_lanes_consecutive(format, slot)) {
    double *first = (double *)(base + lq_lanes_offset(format, slot, slice));
    for (long i = 0; i < 2L * n; i++) *(lq_lane_doubles *)(first + i * format->lanes) = reals[i];
  } else if (lq_lanes_in_pieces(format)) {
    LQ_EACH_LANE {
      lq_lane_pair *record = (lq_lane_pair *)(base + ((long)slot[lane] * format->slices + slice) * format->record);
      for (int i = 0; i < n; i++) record[i] = (lq_lane_pair){ v[i].re[lane], v[i].im[lane] };
    }
  } else {
    LQ_ROLLED
    for (int lane = 0; lane < LQ_LANES; lane++)
      lq_reals_store((const double *)reals + lane, LQ_LANES, n, format, base, slot[lane], slice);
  }
}

#endif
