/* The links of improved staggered quarks. */
#ifndef LQ_CORE_FATTEN_H
#define LQ_CORE_FATTEN_H

#include "core/gauge/dynamics.h"

/* The weights of LQ_ASQTAD, which takes @p u0 (0 stands for 1), or of the second step of LQ_HISQ, which takes
 * @p naik_epsilon. */
lq_fat_weights lq_fat_weights_of(lq_action action, double u0, double naik_epsilon);

/* Those of HISQ's first step. */
extern const lq_fat_weights lq_fat7_weights;

/* Make the fat links X and the long links L of such an action. They have all their weights and no staggered signs, in
 * 64 bits and 18 reals. The caller frees them; both are NULL on failure. */
lq_status lq_gauge_fatten(lq_gauge *thin, lq_action action, double u0, double naik_epsilon, lq_gauge **fat,
                          lq_gauge **naik);

/* out = base_weight base + weight (the two staples of @p middle in one plane). See add_staples in kernels/fatten.h. */
lq_status lq_add_staples(lq_gauge *thin, lq_gauge *out, double base_weight, const lq_gauge *base, double weight,
                         int plane, lq_gauge *middle);

#endif
