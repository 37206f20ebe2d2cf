/* Scaling vectors of any size into the range of the narrow precisions. */
#ifndef LQ_CORE_NORMALISE_H
#define LQ_CORE_NORMALISE_H

#include "core/field/algebra.h"

/* A power of two for each vector of @p b that brings its norm near 2^20, in the register @p reg, and the squared norms
 * after that scaling in @p norm2. Squares of residuals then stay far from the ends of 32-bit arithmetic. Uses the next
 * register too, and leaves the scaled b in @p scaled. If that is @p b itself, and every norm is within a factor of 2^10
 * already, the powers are 1. */
lq_status lq_normalise(lq_registers *registers, int reg, lq_field *scaled, const lq_field *b, double *norm2);

#endif
