/* The links of improved staggered quarks. */
#ifndef LQ_CORE_FATTEN_H
#define LQ_CORE_FATTEN_H

#include "core/gauge/gauge.h"

/* Make the fat links X and the long links L of LQ_ASQTAD, which takes @p u0 (0 stands for 1), or of LQ_HISQ, which
 * takes @p naik_epsilon. They have all their weights and no staggered signs, in 64 bits and 18 reals. The caller frees
 * them; both are NULL on failure. */
lq_status lq_gauge_fatten(lq_gauge *thin, lq_action action, double u0, double naik_epsilon, lq_gauge **fat,
                          lq_gauge **naik);

#endif
