/* The error of a fit, and how well it describes the data. */
#ifndef LQ_CORE_STATISTICS_QUALITY_H
#define LQ_CORE_STATISTICS_QUALITY_H

#include "core/statistics/model.h"

/* Fill in what @p trial says of a minimised @p model, which is used up. Its weight becomes the logarithm of one that is
 * not normalised. @p scratch has room for two numbers for each configuration, and one for each slice. */
void lq_quality_assess(lq_model *model, double *scratch, lq_fit_trial *trial);

#endif
