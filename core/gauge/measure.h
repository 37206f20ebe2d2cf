/* Whether links are in SU(3), which lets kernels take short cuts. */
#ifndef LQ_CORE_MEASURE_H
#define LQ_CORE_MEASURE_H

#include "core/gauge/gauge.h"

/* Over all ranks. Links that are not finite are refused, naming @p purpose. */
lq_status lq_gauge_defects(const lq_gauge *gauge, const char *purpose, lq_link_defects *defects);

/* Whether every link is zero or in SU(3), to the rounding of the field's precision. */
static inline bool lq_gauge_is_special(const lq_gauge *gauge, const lq_link_defects *defects) {
  return defects->special <= (gauge->links.desc.precision == 64 ? 2e-14 : 1e-5);
}

#endif
