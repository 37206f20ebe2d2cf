/* What the axial Ward identity makes of the pion's correlators: the PCAC mass and the decay constant, on each slice. */
#ifndef LQ_CORE_STATISTICS_WARD_H
#define LQ_CORE_STATISTICS_WARD_H

#include "core/statistics/sample.h"

typedef enum lq_ward_quantity { LQ_PCAC_MASS, LQ_DECAY_CONSTANT } lq_ward_quantity;

/* Whether a set has what it takes. */
bool lq_ward_has(const lq_correlators *set, lq_ward_quantity quantity);

/* Its values from the means, and the deviations of those to first order. */
lq_status lq_ward_sample(lq_sample *sample, const lq_data *data, lq_ward_quantity quantity, bool folded);

/* The PCAC mass from the means, and its jackknife error. */
lq_status lq_ward_pcac_mass(const lq_data *data, double *values, double *errors);

#endif
