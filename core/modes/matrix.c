/* A Dirac operator as an eigenproblem: M^+ M on all sites, S S^+ on the even ones, and for staggered quarks -D^2 on
 * each parity, where M = m + D and D = -H / 2. */
#include "core/modes/modes.h"

static lq_status apply_staggered(void *self, lq_field *out, const lq_field *in, unsigned how,
                                 const lq_products *products) {
  lq_operator *op = ((lq_dirac_matrix *)self)->system.op;
  lq_field *hopped = NULL;
  LQ_TRY(lq_operator_scratch(op, in, lq_other_parity(in->shape.sites), 0, &hopped));
  LQ_TRY(LQ_HOP(op, .out = hopped, .in = in, .exact = how & LQ_EXACT));
  return LQ_HOP(op, .out = out, .in = hopped, .exact = how & LQ_EXACT, .scale = -0.25, .products = products);
}

static lq_status apply_normal(void *self, lq_field *out, const lq_field *in, unsigned how,
                              const lq_products *products) {
  lq_dirac_matrix *matrix = self;
  lq_system system = matrix->system;
  lq_field **between = &matrix->between[lq_precision_index(in->shape.precision)];
  const bool adjoint_first = system.form != LQ_FORM_FULL;
  system.exact = how & LQ_EXACT;
  if (!*between) LQ_TRY(lq_field_new_like(in, between));
  LQ_TRY(lq_system_apply(&system, *between, in, adjoint_first, NULL));
  return lq_system_apply(&system, out, *between, !adjoint_first, products);
}

static lq_status confine(void *self, lq_field *x) {
  return lq_operator_confine(((lq_dirac_matrix *)self)->system.op, x);
}

double lq_dirac_dimension(const lq_operator *op, lq_sites sites) {
  const lq_geometry *geometry = &op->lattice->geometry;
  const lq_field_shape *shape = &op->shape;
  const double slice = lq_global_volume(geometry) / geometry->global[3] / (sites == LQ_SITES_ALL ? 1 : 2);
  return slice * (geometry->global[3] - 2 * op->confined) * shape->spins * shape->colours * shape->flavours * shape->ls;
}

lq_status lq_dirac_matrix_init(lq_dirac_matrix *matrix, lq_operator *op, const lq_eigen_options *options) {
  const bool staggered = lq_action_is_staggered(op->options.action);
  LQ_TRY(lq_operator_follow_links(op));
  matrix->system = (lq_system){ .op = op, .form = options->even_odd ? lq_cg_form(op) : LQ_FORM_FULL };
  matrix->parts = staggered && !options->even_odd ? 2 : 1;
  matrix->shift = staggered ? op->options.mass * op->options.mass : 0;
  for (int part = 0; part < matrix->parts; part++) {
    lq_field_shape shape = op->shape;
    shape.sites = staggered || options->even_odd ? (lq_sites)part : LQ_SITES_ALL;
    shape.precision = options->precision;
    shape.batch = lq_eigen_block(&shape, lq_modes_in_part(options->count, matrix->parts, 0));
    matrix->problem[part] = (lq_eigenproblem){
      .matrix = { staggered ? apply_staggered : apply_normal, matrix, .has_adjoint = true },
      .model = { op->lattice, op->backend, shape },
      .dimension = lq_dirac_dimension(op, shape.sites),
      .confine = confine,
      .count = lq_modes_in_part(options->count, matrix->parts, part),
      .largest = options->largest,
      .tolerance = options->tolerance,
      .max_iterations = options->max_iterations,
    };
  }
  return options->even_odd && !staggered ? lq_operator_need_inverse(op) : LQ_OK;
}

void lq_dirac_matrix_clear(lq_dirac_matrix *matrix) {
  for (int i = 0; i < LQ_PRECISIONS; i++) g_clear_pointer(&matrix->between[i], lq_field_free);
  if (matrix->system.op) lq_operator_drop_scratch(matrix->system.op);
}
