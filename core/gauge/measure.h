/* Whether links are in SU(3), which lets kernels take short cuts and fields be compressed. */
#ifndef LQ_CORE_MEASURE_H
#define LQ_CORE_MEASURE_H

#include "core/gauge/gauge.h"

/* How far from SU(3) links may be that have been through floats. */
#define LQ_SPECIAL_IN_32_BITS 1e-5

/* The largest over all links; huge for NaN. */
typedef struct lq_link_defects {
  double unitarity; /* |entry| of U U^+ - 1 */
  double special;   /* the same and |det U - 1|, leaving out zero links */
  bool zero;        /* some link is */
  bool open;        /* all time links of the last slice are zero, and no others */
} lq_link_defects;

/* Over all ranks. Links that are not finite are refused, naming @p purpose. */
lq_status lq_gauge_defects(const lq_gauge *gauge, const char *purpose, lq_link_defects *defects);

/* Refuse links that would become other matrices if they were compressed to this many reals. */
lq_status lq_gauge_check_reals(const lq_gauge *gauge, int reals);

/* Whether every link is zero or in SU(3), to the rounding of the field's precision. */
static inline bool lq_gauge_is_special(const lq_gauge *gauge, const lq_link_defects *defects) {
  return defects->special <= (gauge->links.desc.precision == 64 ? 2e-14 : LQ_SPECIAL_IN_32_BITS);
}

#endif
