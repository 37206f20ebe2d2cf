/* Clover fields that an application holds, and giving one to an operator. */
#include "core/layout/clover.h"

#include "core/gauge/run.h"
#include "core/layout/layout.h"
#include "core/operator/operator.h"

#include "kernels/clover_term.h"

#include <math.h>

/* Beyond this an entry of an inverse has no correct digit left. */
static const double largest_inverse = 1e15;

/* The values are undefined. */
static lq_status create(lq_lattice *lattice, int precision, lq_clover **out) {
  lq_backend *backend = NULL;
  LQ_TRY(lq_context_worker(lattice->context, "holding clover fields", &backend));
  LQ_TRY(lq_backend_need(backend, lq_precision_capability(precision)));
  g_autoptr(lq_clover) clover = NULL;
  LQ_TRY(LQ_NEW(lattice->context, clover, 1));
  clover->lattice = lq_lattice_ref(lattice);
  for (int parity = 0; parity < 2; parity++) {
    const lq_buffer_desc desc = lq_array_describe(lattice, LQ_BUFFER_CLOVER, (lq_sites)parity, precision);
    LQ_TRY(lq_array_init(&clover->part[parity], backend, &desc));
  }
  *out = g_steal_pointer(&clover);
  return LQ_OK;
}

/* to = factor from + shift */
static lq_status combine(lq_clover *to, const lq_clover *from, double factor, double shift) {
  for (int parity = 0; parity < 2; parity++)
    LQ_TRY(LQ_ENQUEUE(clover_combine, .out = &to->part[parity], .in = &from->part[parity], .factor = factor,
                      .shift = shift, .over.count = 2));
  return LQ_OK;
}

static lq_status write_units(const lq_array *part) {
  const size_t sites = lq_buffer_site_count(&part->desc);
  const size_t step = MIN(sites, lq_staging_sites(72));
  g_autofree double *units = NULL;
  LQ_TRY(LQ_NEW_LOCAL(units, 72 * step));
  for (size_t i = 0; i < 72 * step; i++) units[i] = i % 36 < 6;
  for (size_t first = 0; first < sites; first += step)
    LQ_TRY(lq_array_write(part, first, MIN(step, sites - first), units));
  return LQ_OK;
}

lq_status lq_clover_new(lq_context *context, const int size[4], const lq_clover_options *options, lq_clover **out) {
  LQ_REQUIRE(out);
  *out = NULL;
  LQ_REQUIRE(context);
  LQ_REQUIRE(size);
  lq_clover_options given;
  LQ_TRY(LQ_READ_STRUCT(&given, options));
  const int precision = given.precision ? given.precision : 64;
  LQ_TRY(lq_precision_check(precision, "a clover field's precision"));
  g_autoptr(lq_lattice) lattice = NULL;
  g_autoptr(lq_clover) clover = NULL;
  LQ_TRY(lq_lattice_get(context, size, &lattice));
  LQ_TRY(create(lattice, precision, &clover));
  for (int parity = 0; parity < 2; parity++) LQ_TRY(lq_agree(context, write_units(&clover->part[parity])));
  *out = g_steal_pointer(&clover);
  return LQ_OK;
}

void lq_clover_free(lq_clover *clover) {
  if (!clover) return;
  for (int parity = 0; parity < 2; parity++) lq_array_clear(&clover->part[parity]);
  lq_lattice_unref(clover->lattice);
  g_free(clover);
}

const lq_geometry *lq_clover_geometry(const lq_clover *clover) { return clover ? &clover->lattice->geometry : NULL; }

static lq_status check_lattice(const lq_clover *clover, const lq_lattice *lattice, const char *caller) {
  if (clover->lattice == lattice) return LQ_OK;
  return lq_fail(LQ_ERR_ARGUMENT, "%s: the fields differ in size or context; make them alike", caller);
}

lq_status lq_clover_compute(lq_clover *clover, lq_gauge *gauge, double coefficient) {
  LQ_REQUIRE(clover);
  LQ_REQUIRE(gauge);
  LQ_TRY(check_lattice(clover, gauge->lattice, __func__));
  if (!isfinite(coefficient))
    return lq_fail(LQ_ERR_ARGUMENT, "the clover coefficient is not a finite number; give one");
  for (int parity = 0; parity < 2; parity++)
    LQ_TRY(LQ_ENQUEUE(clover_build, .out = &clover->part[parity], .gauge = gauge, .weight = -coefficient));
  return combine(clover, clover, 1, 1);
}

lq_status lq_clover_copy(lq_clover *to, const lq_clover *from) {
  LQ_REQUIRE(to);
  LQ_REQUIRE(from);
  LQ_TRY(check_lattice(to, from->lattice, __func__));
  return combine(to, from, 1, 0);
}

lq_status lq_clover_invert(lq_clover *to, const lq_clover *from) {
  LQ_REQUIRE(to);
  LQ_REQUIRE(from);
  LQ_TRY(check_lattice(to, from->lattice, __func__));
  bool regular = true;
  for (int parity = 0; parity < 2; parity++) {
    double largest[2];
    LQ_TRY(LQ_ENQUEUE(clover_invert, .out = &to->part[parity], .in = &from->part[parity], .largest = largest,
                      .over.count = 2));
    regular &= MAX(largest[0], largest[1]) <= largest_inverse;
  }
  if (regular) return LQ_OK;
  return lq_fail(LQ_ERR_ARGUMENT,
                 "a block of the clover field is singular or not finite; check its values and its layout");
}

lq_status lq_clover_import_as(lq_clover *clover, const lq_layout *layout, const void *data) {
  LQ_REQUIRE(clover);
  LQ_REQUIRE(layout);
  return lq_layout_move(clover->part, 2, layout, (void *)data, true);
}

lq_status lq_clover_export_as(const lq_clover *clover, const lq_layout *layout, void *data) {
  LQ_REQUIRE(clover);
  LQ_REQUIRE(layout);
  return lq_layout_move(clover->part, 2, layout, data, false);
}

lq_status lq_operator_set_clover(lq_operator *op, const lq_clover *clover, bool is_inverse) {
  LQ_REQUIRE(op);
  if ((op->options.action != LQ_CLOVER && op->options.action != LQ_TWISTED_MASS) || op->shape.colours != 3 ||
      op->shape.flavours != 1)
    return lq_fail(LQ_ERR_ARGUMENT,
                   "this operator takes no clover term; make one with the action LQ_CLOVER or LQ_TWISTED_MASS, "
                   "in the fundamental representation and without G-parity");
  g_autoptr(lq_clover) term = NULL;
  if (clover) {
    LQ_TRY(check_lattice(clover, op->lattice, __func__));
    if (op->diagonal == 0)
      return lq_fail(LQ_ERR_ARGUMENT, "at mass -4 kappa is infinite, so A has no meaning; set the mass first");
    LQ_TRY(create(op->lattice, 64, &term));
    if (is_inverse) LQ_TRY(lq_clover_invert(term, clover));
    /* The operator's term is A / (2 kappa) without the diagonal 1 / (2 kappa). */
    LQ_TRY(combine(term, is_inverse ? term : clover, op->diagonal, -op->diagonal));
    LQ_TRY(lq_agree(op->lattice->context, LQ_OK));
  }
  lq_operator_take_clover(op, term ? term->part : NULL);
  return LQ_OK;
}
