#include "core/solver/normalise.h"

#include <math.h>

static lq_status fetch_norms(lq_registers *registers, int reg, double *norm2) {
  LQ_TRY(lq_registers_fetch(registers, reg, reg));
  for (int v = 0; v < registers->batch; v++) norm2[v] = creal(lq_register(registers, reg)[v]);
  return LQ_OK;
}

static lq_status scale_and_measure(lq_registers *registers, int reg, lq_field *scaled, const lq_field *b,
                                   double *norm2) {
  LQ_TRY(lq_registers_send(registers, reg, reg));
  LQ_TRY(
    LQ_PASS(registers, .update = { LQ_SET(scaled, LQ_TIMES(reg, b)) }, .dot = { LQ_DOT(reg + 1, scaled, scaled) }));
  return fetch_norms(registers, reg + 1, norm2);
}

lq_status lq_normalise(lq_registers *registers, int reg, lq_field *scaled, const lq_field *b, double *norm2) {
  double complex *scale = lq_register(registers, reg);
  bool extreme = false;
  bool near = scaled == b;
  LQ_TRY(LQ_PASS(registers, .dot = { LQ_DOT(reg + 1, b, b) }));
  LQ_TRY(fetch_norms(registers, reg + 1, norm2));
  for (int v = 0; v < registers->batch; v++) { /* the square may have left the range of doubles */
    scale[v] = isinf(norm2[v]) ? 0x1p-600 : norm2[v] < 0x1p-900 ? 0x1p600 : 1;
    extreme |= scale[v] != 1;
    near &= norm2[v] > 0x1p20 && norm2[v] < 0x1p60;
  }
  if (near) return lq_registers_send(registers, reg, reg);
  if (extreme) LQ_TRY(scale_and_measure(registers, reg, scaled, b, norm2));
  for (int v = 0; v < registers->batch; v++) {
    if (!isfinite(norm2[v])) return lq_fail(LQ_ERR_ARGUMENT, "source %d holds NaN or infinity; give finite numbers", v);
    scale[v] = norm2[v] > 0 ? ldexp(1, MIN(1000, ilogb(creal(scale[v])) + 20 - ilogb(norm2[v]) / 2)) : 0;
  }
  return scale_and_measure(registers, reg, scaled, b, norm2);
}
