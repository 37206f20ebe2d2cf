/* An operator's life, and that of the data that it keeps. */
#include "core/operator/operator.h"

#include "core/gauge/dynamics.h"

#include <math.h>

static void set_diagonal(lq_operator *op) {
  const lq_operator_options *o = &op->options;
  op->diagonal = lq_action_is_staggered(o->action) ? o->mass : lq_action_is_5d(o->action) ? 4 - o->m5 : 4 + o->mass;
}

static void describe(lq_operator *op) {
  const lq_operator_options *o = &op->options;
  op->shape = LQ_INIT(lq_field_shape);
  op->shape.spins = lq_action_is_staggered(o->action) ? 1 : 4;
  op->shape.colours = o->representation == LQ_ADJOINT ? 8 : o->representation == LQ_SYMMETRIC ? 6 : 3;
  op->shape.flavours = o->gparity ? 2 : 1;
  op->shape.ls = MAX(1, o->ls);
  for (int mu = 0; mu < 4; mu++) {
    const double sign = mu == 3 && !o->periodic_time ? -1 : 1;
    op->phase[mu][0] = sign * cos(o->boundary_angle[mu]);
    op->phase[mu][1] = fabs(o->boundary_angle[mu]) == G_PI ? 0 : sign * sin(o->boundary_angle[mu]);
  }
  set_diagonal(op);
}

static lq_status check_backend_and_size(const lq_operator *op) {
  const lq_operator_options *o = &op->options;
  uint64_t needs = (o->mu != 0 ? LQ_CAN_TWIST : 0) | (op->shape.colours != 3 ? LQ_CAN_REPRESENTATIONS : 0) |
                   (o->gparity ? LQ_CAN_GPARITY : 0) | (op->shape.spins == 1 ? LQ_CAN_STAGGERED : 0) |
                   (o->ls ? LQ_CAN_FIFTH_DIMENSION : 0) | (o->link_reals == 12 ? LQ_CAN_12_REALS : 0) |
                   (o->link_reals == 8 ? LQ_CAN_8_REALS : 0) | lq_precision_capability(o->halo_precision);
  for (int mu = 0; mu < 4; mu++) needs |= op->phase[mu][1] != 0 ? LQ_CAN_COMPLEX_PHASES : 0;
  LQ_TRY(lq_backend_need(op->backend, needs));
  const void *halo = NULL;
  if (lq_lattice_is_split(op->lattice))
    LQ_TRY(lq_backend_need_table(op->backend, LQ_TABLE_HALO, "a run on several ranks", &halo));
  if (!lq_action_has_long_links(o->action)) return LQ_OK;
  for (int mu = 0; mu < 4; mu++)
    if (op->lattice->geometry.global[mu] < 4)
      return lq_fail(LQ_ERR_GEOMETRY, "the lattice has 2 sites in %c; asqtad and HISQ need at least 4", "xyzt"[mu]);
  return lq_lattice_check_depth(op->lattice, 3);
}

lq_status lq_operator_new(lq_gauge *gauge, const lq_operator_options *options, lq_operator **out) {
  LQ_REQUIRE(out);
  *out = NULL;
  LQ_REQUIRE(gauge);
  lq_operator_options given;
  LQ_TRY(lq_operator_check(options));
  LQ_TRY(LQ_READ_STRUCT(&given, options));
  g_autoptr(lq_operator) op = NULL;
  LQ_TRY(LQ_NEW(gauge->lattice->context, op, 1));
  op->options = given;
  if (given.omega) op->options.omega = memcpy(op->omega, given.omega, 2 * (size_t)given.ls * sizeof(double));
  op->gauge = lq_gauge_ref(gauge);
  op->lattice = gauge->lattice;
  op->backend = &gauge->lattice->context->backend;
  if (given.cf == 1) op->options.cf = 0; /* the default, in the form that every action takes */
  describe(op);
  LQ_TRY(check_backend_and_size(op));
  *out = g_steal_pointer(&op);
  return LQ_OK;
}

static void forget_mass(lq_operator *op) {
  for (int i = 0; i < 2 * LQ_PRECISIONS; i++) lq_array_clear(&op->inverse[i / 2][i % 2]);
  lq_fifth_forget(op);
  op->invertible = 0;
  op->largest_inverse = 0;
  op->weighed_solves = 0;
}

static void forget_links(lq_operator *op) {
  forget_mass(op);
  for (int i = 0; i < 2 * LQ_PRECISIONS; i++) lq_array_clear(&op->clover[i / 2][i % 2]);
  for (int i = 0; i < 2 && !op->clover_given; i++) lq_array_clear(&op->clover_source[i]);
  for (int i = 0; i < LQ_PRECISIONS; i++) lq_hop_links_clear(&op->links[i]);
  lq_hop_links_clear(&op->exact);
  if (op->links_given) return;
  g_clear_pointer(&op->fat, lq_gauge_free);
  g_clear_pointer(&op->naik, lq_gauge_free);
}

lq_status lq_operator_follow_links(lq_operator *op) {
  if (op->version == op->gauge->version) return LQ_OK;
  forget_links(op);
  LQ_TRY(lq_operator_find_boundary(op));
  op->version = op->gauge->version;
  return LQ_OK;
}

void lq_operator_take_clover(lq_operator *op, lq_array term[2]) {
  op->clover_given = false;
  forget_links(op);
  op->clover_given = term != NULL;
  op->given_version++;
  for (int parity = 0; parity < 2 && term; parity++) lq_array_take(&op->clover_source[parity], &term[parity]);
}

lq_status lq_operator_set_links(lq_operator *op, const lq_gauge *fat, const lq_gauge *naik) {
  LQ_REQUIRE(op);
  if (!lq_action_has_long_links(op->options.action))
    return lq_fail(LQ_ERR_ARGUMENT, "the %s action has no fat and long links; make an asqtad or HISQ operator",
                   lq_action_word(op->options.action));
  if (!fat != !naik) return lq_fail(LQ_ERR_ARGUMENT, "%s: one of the fields is NULL; give both or neither", __func__);
  g_autoptr(lq_gauge) near = NULL;
  g_autoptr(lq_gauge) far = NULL;
  if (fat) {
    LQ_TRY(lq_matrices_need(op->lattice, &near));
    LQ_TRY(lq_matrices_need(op->lattice, &far));
    LQ_TRY(lq_gauge_copy(near, fat));
    LQ_TRY(lq_gauge_copy(far, naik));
  }
  op->links_given = false;
  forget_links(op);
  op->links_given = fat != NULL;
  op->given_version++;
  op->fat = g_steal_pointer(&near);
  op->naik = g_steal_pointer(&far);
  return LQ_OK;
}

void lq_operator_free(lq_operator *op) {
  if (!op) return;
  op->clover_given = op->links_given = false;
  if (op->attachment) op->free_attachment(op->attachment);
  if (op->deflation) op->free_deflation(op->deflation);
  forget_links(op);
  lq_operator_drop_scratch(op);
  lq_gauge_free(op->gauge);
  g_free(op);
}

bool lq_operator_has_links(const lq_operator *op) {
  for (int i = 0; i < LQ_PRECISIONS && op->thrift; i++)
    if (op->links[i].near[0].buffer) return true;
  return op->exact.near[0].buffer;
}

double lq_operator_missing_bytes(const lq_operator *op, int narrow) {
  const int colours = op->shape.colours;
  const double links = 16.0 * colours * colours * (lq_action_has_long_links(op->options.action) ? 3 : 1);
  const double clover = lq_operator_has_clover(op) ? 144 : 0;
  const double site = 8 * ((op->thrift ? 0 : links) + clover) + narrow / 8.0 * (links + clover);
  return lq_operator_has_links(op) ? 0 : (double)lq_local_volume(&op->lattice->geometry) * site;
}

lq_status lq_operator_set_mass(lq_operator *op, double mass) {
  LQ_REQUIRE(op);
  if (!isfinite(mass)) return lq_fail(LQ_ERR_ARGUMENT, "mass is not a finite number; give one");
  op->options.mass = mass;
  set_diagonal(op);
  forget_mass(op);
  return LQ_OK;
}

lq_status lq_operator_new_field(const lq_operator *op, lq_sites sites, int precision, int batch, lq_field **out) {
  LQ_REQUIRE(out);
  *out = NULL;
  LQ_REQUIRE(op);
  lq_field_shape shape = op->shape;
  shape.sites = sites;
  shape.precision = precision;
  shape.batch = batch;
  return lq_field_new(op->lattice->context, op->lattice->geometry.global, &shape, out);
}

lq_status lq_operator_accepts(const lq_operator *op, const lq_field *field, const char *caller) {
  const lq_field model = { .lattice = op->lattice, .shape = op->shape };
  if (lq_fields_match(&model, field, LQ_ANY_SITES | LQ_ANY_PRECISION | LQ_ANY_BATCH, caller) == LQ_OK) return LQ_OK;
  return lq_fail(LQ_ERR_ARGUMENT,
                 "%s: a field's size, context or site shape is not the operator's; make it with lq_operator_new_field",
                 caller);
}

lq_status lq_operator_scratch(lq_operator *op, const lq_field *model, lq_sites parity, int index, lq_field **out) {
  lq_field **kept = &op->scratch[lq_precision_index(model->shape.precision)][index][parity];
  if (*kept && ((*kept)->shape.batch != model->shape.batch || (*kept)->shape.ls != model->shape.ls))
    g_clear_pointer(kept, lq_field_free);
  if (!*kept) LQ_TRY(lq_field_create_like(model, parity, model->shape.precision, kept));
  *out = *kept;
  return LQ_OK;
}

void lq_operator_drop_scratch(lq_operator *op) {
  for (int precision = 0; precision < LQ_PRECISIONS; precision++)
    for (int i = 0; i < 2 * LQ_SCRATCH_FIELDS; i++)
      g_clear_pointer(&op->scratch[precision][i / 2][i % 2], lq_field_free);
}
