/* The border of a gauge field. */
#include "core/gauge/gauge.h"

lq_status lq_gauge_need_border(lq_gauge *gauge, G_GNUC_UNUSED int depth) {
  return lq_lattice_is_split(gauge->lattice) ? lq_fail(LQ_ERR_UNSUPPORTED, "gauge fields have no border") : LQ_OK;
}
