/* The site-local term of the four-dimensional actions, A = clover + diagonal + i mu g5, and its inverse. */
#include "core/gauge/run.h"
#include "core/operator/operator.h"

#include "kernels/clover_term.h"

#include <math.h>

static lq_status new_clover(const lq_operator *op, lq_array *array, lq_sites parity, int precision) {
  const lq_buffer_desc desc = lq_array_describe(op->lattice, LQ_BUFFER_CLOVER, parity, precision);
  return lq_array_init(array, op->gauge->links.backend, &desc);
}

static lq_status need_source(lq_operator *op, lq_sites parity) {
  lq_array *source = &op->clover_source[parity];
  if (source->buffer) return LQ_OK;
  LQ_TRY(new_clover(op, source, parity, 64));
  const lq_status status =
    LQ_RUN(clover_build, .out = source, .gauge = op->gauge, .weight = -op->options.csw / 2, .open = op->confined,
           .boundary = op->options.cf != 0 ? op->options.cf - 1 : 0, .over.flops = 6 * 12 * LQ_MATRIX_FLOPS);
  if (status != LQ_OK) lq_array_clear(source);
  return status;
}

static lq_status derive(lq_operator *op, lq_array *out, lq_local which, lq_sites parity, int precision) {
  const lq_array *source = &op->clover_source[parity];
  double largest[2] = { 0, 0 };
  /* Rounding the 64-bit inverse gives the same bits as inverting again, in a twentieth of the time. */
  const lq_array *inverse = &op->inverse[lq_precision_index(64)][parity];
  const bool known = which == LQ_INVERSE && inverse->buffer && inverse->backend == source->backend;
  LQ_TRY(new_clover(op, out, parity, precision));
  LQ_TRY(which == LQ_LOCAL || known
           ? LQ_RUN(clover_combine, .out = out, .in = known ? inverse : source, .factor = 1, .over.count = 2)
           : LQ_ENQUEUE(clover_invert, .out = out, .in = source, .diagonal = op->diagonal, .twist = op->options.mu,
                        .largest = largest, .over.count = 2));
  const double entry = MAX(largest[0], largest[1]); /* with a twist, of the inverse's square */
  op->largest_inverse = MAX(op->largest_inverse, op->options.mu != 0 ? sqrt(entry) : entry);
  if (entry > LQ_LARGEST_INVERSE) op->invertible = -1;
  return lq_array_move(out, op->backend);
}

static lq_status clover_buffer(lq_operator *op, lq_local which, lq_sites parity, int precision, const lq_buffer **out) {
  LQ_TRY(need_source(op, parity));
  lq_array *array = which == LQ_LOCAL ? &op->clover[lq_precision_index(precision)][parity]
                                      : &op->inverse[lq_precision_index(precision)][parity];
  if (which == LQ_LOCAL && precision == 64 && op->clover_source[parity].backend == op->backend)
    array = &op->clover_source[parity];
  const lq_status status = array->buffer ? LQ_OK : derive(op, array, which, parity, precision);
  if (status != LQ_OK) lq_array_clear(array);
  *out = array->buffer;
  return status;
}

lq_status lq_operator_term(lq_operator *op, lq_local which, bool dagger, lq_sites parity, int precision,
                           lq_site_term *out) {
  const double twist = dagger ? -op->options.mu : op->options.mu;
  *out = (lq_site_term){ .diagonal = 1 };
  if (which == LQ_UNIT) return LQ_OK;
  *out = (lq_site_term){ .diagonal = op->diagonal, .twist = which == LQ_LOCAL ? twist : -twist };
  if (!lq_operator_has_clover(op)) {
    const double norm = which == LQ_LOCAL ? 1 : op->diagonal * op->diagonal + twist * twist;
    out->diagonal /= norm;
    out->twist /= norm;
    return LQ_OK;
  }
  if (which == LQ_INVERSE && twist == 0) {
    out->diagonal = 0;
    return clover_buffer(op, LQ_INVERSE, parity, precision, &out->clover);
  }
  if (which == LQ_INVERSE) LQ_TRY(clover_buffer(op, LQ_INVERSE, parity, precision, &out->then));
  return clover_buffer(op, LQ_LOCAL, parity, precision, &out->clover);
}

lq_status lq_operator_local(lq_operator *op, lq_local which, bool dagger, lq_field *out, const lq_field *in) {
  const lq_sites parity = out->shape.sites;
  lq_site_term term;
  LQ_TRY(lq_operator_term(op, which, dagger, parity, out->shape.precision, &term));
  return lq_defer(
    op->lattice->context,
    op->backend->plugin->stencil->local(op->backend->device, out->part[parity].buffer, &term, in->part[parity].buffer));
}

lq_status lq_operator_invertible(lq_operator *op, bool *invertible) {
  if (op->invertible == 0) {
    const lq_buffer *inverse = NULL;
    bool found = true;
    if (lq_operator_has_clover(op)) {
      LQ_TRY(clover_buffer(op, LQ_INVERSE, LQ_SITES_EVEN, 64, &inverse));
      LQ_TRY(clover_buffer(op, LQ_INVERSE, LQ_SITES_ODD, 64, &inverse));
    } else if (op->options.ls) {
      LQ_TRY(lq_fifth_invertible(op, &found));
    } else {
      found = hypot(op->diagonal, op->options.mu) * LQ_LARGEST_INVERSE > 1;
    }
    if (op->invertible == 0) op->invertible = found ? 1 : -1;
  }
  *invertible = op->invertible > 0;
  return LQ_OK;
}

lq_status lq_operator_need_inverse(lq_operator *op) {
  bool invertible = false;
  LQ_TRY(lq_operator_invertible(op, &invertible));
  if (invertible) return LQ_OK;
  return lq_fail(LQ_ERR_ARGUMENT,
                 "the operator's site-local term is singular at mass %g, so it has no even-odd form; use the auto "
                 "solver, or in C fields on all sites",
                 op->options.mass);
}
