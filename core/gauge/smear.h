/* What link smearing takes from the flow. */
#ifndef LQ_CORE_SMEAR_H
#define LQ_CORE_SMEAR_H

#include "core/gauge/gauge.h"

/* flow.c: stout smearing in four dimensions, which is one stage of the flow. Any rho is taken. */
lq_status lq_flow_stout(lq_gauge *gauge, double rho, int steps);

#endif
