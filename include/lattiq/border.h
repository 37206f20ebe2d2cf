/* The border of a gauge field: layers of the neighbouring blocks' links around this rank's block, corners included.
 * The library makes and refreshes whatever border its own work needs. These calls are for an application that wants
 * the neighbours' links itself, or wants them to travel in fewer bytes. */
#ifndef LATTIQ_BORDER_H
#define LATTIQ_BORDER_H

#include <lattiq/gauge.h>

LQ_BEGIN_DECLS

typedef struct lq_border_options {
  size_t struct_size;
  int radius[4]; /**< Layers on each side. They may reach beyond the next block. */
  /** How links travel. By default as they are stored, so that no result depends on the rank grid. Anything less rounds
   *  the border for all that is computed from the field, and 12 or 8 reals can carry SU(3) matrices only. */
  int precision;  /**< 64 or 32. */
  int link_reals; /**< 18, 12 or 8. */
} lq_border_options;

enum { LQ_ALL_DIRECTIONS = -1 };

/** Give the field this border, and fill it. */
LQ_API lq_status lq_gauge_set_border(lq_gauge *gauge, const lq_border_options *options);

/** Fetch again the border's links of direction @p mu, or LQ_ALL_DIRECTIONS, at these sites. */
LQ_API lq_status lq_gauge_update_border(lq_gauge *gauge, int mu, lq_sites sites);

/** As lq_gauge_export(), for the local[mu] + 2 radius[mu] sites from origin[mu] - radius[mu] on, with the radius of
 *  lq_gauge_set_border(). A split direction's border is read as it stands: update it after changing the links. */
LQ_API lq_status lq_gauge_export_with_border(const lq_gauge *gauge, double *links);

LQ_END_DECLS
#endif
