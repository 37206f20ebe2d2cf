/* The optional tables that the shared code fills: the name, the type and the object. */
#ifndef LQ_SITE_TABLES_H
#define LQ_SITE_TABLES_H

#include <lattiq/plugin.h>

/* clang-format off */
#define LQ_SITE_TABLES(X) \
  X(LQ_TABLE_BORDER, lq_border_ops, lq_site_border_ops) \
  X(LQ_TABLE_GAUGE, lq_gauge_ops, lq_site_gauge_ops) \
  X(LQ_TABLE_HADRON, lq_hadron_ops, lq_site_hadron_ops) \
  X(LQ_TABLE_HALO, lq_halo_ops, lq_site_halo_ops) \
  X(LQ_TABLE_LAYOUT, lq_layout_ops, lq_site_layout_ops) \
  X(LQ_TABLE_MEASURE, lq_measure_ops, lq_site_measure_ops) \
  X(LQ_TABLE_MONTECARLO, lq_montecarlo_ops, lq_site_montecarlo_ops) \
  X(LQ_TABLE_MULTIGRID, lq_multigrid_ops, lq_site_multigrid_ops) \
  X(LQ_TABLE_SMEAR, lq_smear_ops, lq_site_smear_ops) \
  /* end */
/* clang-format on */

#define X(name, type, table) extern const type table;
LQ_SITE_TABLES(X)
#undef X

#endif
