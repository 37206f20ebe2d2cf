/* SU(3) gauge fields. U_mu(x) joins x to x + mu. Boundary phases belong to operators, not to the links.
 * Links that a failed call has left half changed are refused by all that computes from them, until they are replaced.
 */
#ifndef LATTIQ_GAUGE_H
#define LATTIQ_GAUGE_H

#include <lattiq/context.h>

LQ_BEGIN_DECLS

typedef struct lq_gauge lq_gauge;

typedef struct lq_gauge_options {
  size_t struct_size;
  int precision;  /**< 64 (default) or 32. */
  int link_reals; /**< 18 (default), 12 or 8. With 12 or 8 the field refuses links that are not in SU(3). */
} lq_gauge_options;

/** Make a field of unit links. All four extents of @p size are even. */
LQ_API lq_status lq_gauge_new(lq_context *context, const int size[4], const lq_gauge_options *options, lq_gauge **out);
LQ_API void lq_gauge_free(lq_gauge *gauge);

LQ_API const lq_geometry *lq_gauge_geometry(const lq_gauge *gauge);

/** Copy links between fields of one size and context, in any formats. */
LQ_API lq_status lq_gauge_copy(lq_gauge *to, const lq_gauge *from);

/** Replace this rank's links, or read them, as doubles: [t][z][y][x][mu][row][column][re, im].
 *  Operators made from the field follow the change. Links that are not finite are refused, and change nothing. */
LQ_API lq_status lq_gauge_import(lq_gauge *gauge, const double *links);
LQ_API lq_status lq_gauge_export(const lq_gauge *gauge, double *links);

LQ_END_DECLS
#endif
