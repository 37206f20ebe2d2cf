/* Rational approximations of the powers that sea quarks need. */
#ifndef LQ_CORE_RATIONAL_H
#define LQ_CORE_RATIONAL_H

#include "core/runtime/error.h"

/* As lq_rational_power(), for ((x + light) / (x + heavy))^power, or with a @p heavy of 0 for (x + light)^power. */
lq_status lq_rational_ratio(double power, double light, double heavy, const double range[2], double error,
                            lq_rational *out);

#endif
