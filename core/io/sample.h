/* What a sample of a gauge file's plaquettes shows and its header does not. A product of links that are not neighbours
 * is noise around zero. These calls are for one rank alone. */
#ifndef LQ_CORE_IO_SAMPLE_H
#define LQ_CORE_IO_SAMPLE_H

#include "core/io/format.h"

/* For a size that the caller gave: refuse it if the links show another, such as its extents in another order. */
lq_status lq_sample_check_extents(const lq_input *input, const lq_gauge_header *header);

typedef enum lq_boundary_kind {
  LQ_BOUNDARY_USUAL,
  LQ_BOUNDARY_GPARITY,     /* the links beyond a boundary in space are conjugated */
  LQ_BOUNDARY_SCHROEDINGER /* the last slice leads to links that are not stored */
} lq_boundary_kind;

/* For a header whose plaquette is not that of periodic links. */
lq_status lq_sample_find_boundary(const lq_input *input, const lq_gauge_header *header, lq_boundary_kind *kind);

#endif
