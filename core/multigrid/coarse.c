/* Applying a coarse operator. */
#include "core/multigrid/coarse.h"

#include "core/lattice/exchange.h"

static lq_status exchange_ghosts(const lq_coarse_operator *op, lq_coarse_hop *hop) {
  lq_backend *backend = op->local->backend;
  size_t bytes[8];
  lq_exchange *exchange = NULL;
  op->ops->coarse_bytes(backend->device, hop->in, bytes);
  LQ_TRY(lq_exchange_find(op->local->lattice, backend, bytes, &exchange));
  hop->ghosts = exchange->channel;
  LQ_TRY(lq_defer(backend->context, op->ops->coarse_pack(backend->device, hop->in, hop->ghosts)));
  LQ_TRY(lq_exchange_start(exchange));
  return lq_exchange_finish(exchange);
}

lq_status lq_coarse_multiply(const lq_coarse_operator *op, const lq_coarse_product *product) {
  const lq_lattice *lattice = op->local->lattice;
  const int across = product->faces && lq_geometry_has_parities(&lattice->geometry);
  for (int part = 0; part < 2; part++) {
    if (!product->out->part[part].buffer) continue;
    lq_coarse_hop hop = { .struct_size = sizeof hop,
                          .out = product->out->part[part].buffer,
                          .in = product->in->part[part ^ across].buffer,
                          .x = product->x ? product->x->part[part].buffer : NULL,
                          .matrices = product->matrices->part[part].buffer,
                          .scale = product->scale,
                          .first_face = product->first_face,
                          .faces = product->faces };
    if (hop.faces && lq_lattice_is_split(lattice)) LQ_TRY(exchange_ghosts(op, &hop));
    LQ_TRY(lq_defer(lattice->context, op->ops->coarse_hop(op->local->backend->device, &hop)));
  }
  return LQ_OK;
}

lq_status lq_coarse_add_diagonal(const lq_coarse_operator *op, lq_field *matrices, double diagonal) {
  const lq_backend *backend = matrices->backend;
  for (int part = 0; part < 2 && matrices->part[part].buffer; part++)
    LQ_TRY(lq_defer(backend->context, op->ops->add_diagonal(backend->device, matrices->part[part].buffer, diagonal)));
  return LQ_OK;
}

static void forget_scaled(lq_coarse_operator *op) {
  g_clear_pointer(&op->inverse, lq_field_free);
  g_clear_pointer(&op->scaled, lq_field_free);
}

/* The columns of each spin are one half of the batch. */
static lq_status add_twist(const lq_coarse_operator *op, double twist) {
  const int batch = op->local->shape.batch;
  g_autoptr(lq_field) unit = NULL;
  g_autoptr(lq_registers) factors = NULL;
  LQ_TRY(lq_field_new_like(op->local, &unit));
  LQ_TRY(lq_coarse_add_diagonal(op, unit, 1));
  LQ_TRY(lq_registers_new(unit->backend, 2, batch, &factors));
  for (int column = 0; column < batch; column++)
    lq_register(factors, 1)[column] = I * (column < batch / 2 ? twist : -twist);
  LQ_TRY(lq_registers_send(factors, 1, 1));
  return LQ_PASS(factors, .update = { LQ_SET(op->local, LQ_PLUS(op->local), LQ_TIMES(1, unit)) });
}

lq_status lq_coarse_shift(lq_coarse_operator *op, double mass, double twist) {
  if (mass != 0 || twist != 0) forget_scaled(op);
  if (twist != 0) LQ_TRY(add_twist(op, twist));
  return mass != 0 ? lq_coarse_add_diagonal(op, op->local, mass) : LQ_OK;
}

static lq_status invert_local(lq_coarse_operator *op) {
  const lq_backend *backend = op->local->backend;
  g_autoptr(lq_field) scratch = NULL;
  LQ_TRY(lq_field_new_like(op->local, &op->inverse));
  LQ_TRY(lq_field_new_like(op->local, &scratch));
  LQ_TRY(lq_field_copy(op->inverse, op->local));
  for (int part = 0; part < 2 && scratch->part[part].buffer; part++)
    LQ_TRY(lq_defer(backend->context,
                    op->ops->invert(backend->device, op->inverse->part[part].buffer, scratch->part[part].buffer)));
  return LQ_OK;
}

static lq_status scale_links(lq_coarse_operator *op) {
  const lq_backend *backend = op->local->backend;
  double largest[2] = { 0, 0 };
  g_autoptr(lq_field) wide = NULL;
  LQ_TRY(lq_field_new_like(op->links, &wide));
  LQ_TRY(LQ_COARSE(op, .out = wide, .matrices = op->inverse, .in = op->links, .scale = 1));
  for (int part = 0; part < 2 && wide->part[part].buffer; part++)
    LQ_TRY(lq_defer(backend->context, op->ops->largest(backend->device, wide->part[part].buffer, &largest[part])));
  LQ_TRY(lq_reduce(backend->context, largest, 2, LQ_REDUCE_MAX));
  const double size = MAX(largest[0], largest[1]);
  if (size > 1e6)
    return lq_fail(LQ_ERR_CONVERGENCE,
                   "the coarse operator's site-local term is singular; choose a heavier mass or other blocks");
  if (op->scaled_precision > 16 || size > 1) { /* 16 bits end at 1 */
    op->scaled = g_steal_pointer(&wide);
    return LQ_OK;
  }
  LQ_TRY(lq_field_create_like(wide, LQ_SITES_ALL, 16, &op->scaled));
  return lq_field_copy(op->scaled, wide);
}

lq_status lq_coarse_need_scaled(lq_coarse_operator *op) {
  if (op->scaled) return LQ_OK;
  lq_status status = invert_local(op);
  if (status == LQ_OK) status = scale_links(op);
  if (status == LQ_OK) status = lq_agree(op->local->lattice->context, LQ_OK); /* since they are kept */
  if (status != LQ_OK) forget_scaled(op);
  return status;
}

/* out = x + sign H in */
static lq_status hop(const lq_coarse_operator *op, lq_field *out, const lq_field *x, double sign, const lq_field *in) {
  return LQ_COARSE(op, .out = out, .matrices = op->scaled, .in = in, .x = x, .scale = sign, .faces = 8);
}

static lq_status even_odd(lq_coarse_operator *op, lq_field *out, const lq_field *in) {
  const lq_sites other = lq_other_parity(in->shape.sites);
  const lq_field_shape *kept = op->scratch ? &op->scratch->shape : NULL;
  if (kept && (kept->sites != other || kept->batch != in->shape.batch || kept->precision != in->shape.precision))
    g_clear_pointer(&op->scratch, lq_field_free);
  if (!op->scratch) LQ_TRY(lq_field_create_like(in, other, in->shape.precision, &op->scratch));
  LQ_TRY(hop(op, op->scratch, NULL, 1, in));
  return hop(op, out, in, -1, op->scratch);
}

static lq_status apply_scaled(void *op, lq_field *out, const lq_field *in, G_GNUC_UNUSED unsigned how,
                              const lq_products *products) {
  LQ_TRY(in->shape.sites == LQ_SITES_ALL ? hop(op, out, in, 1, in) : even_odd(op, out, in));
  return lq_products_of(out, products);
}

lq_map lq_coarse_system_map(lq_coarse_operator *op) { return (lq_map){ .apply = apply_scaled, .self = op }; }

lq_status lq_coarse_system_reduce(const lq_coarse_operator *op, lq_field *b) {
  lq_field even = lq_field_parity(b, LQ_SITES_EVEN);
  LQ_TRY(LQ_COARSE(op, .out = b, .matrices = op->inverse, .in = b, .scale = 1));
  return b->part[1].buffer ? hop(op, &even, b, -1, b) : LQ_OK;
}

lq_status lq_coarse_system_expand(const lq_coarse_operator *op, lq_field *b, const lq_field *solution) {
  lq_field odd = lq_field_parity(b, LQ_SITES_ODD);
  LQ_TRY(lq_field_copy(b, solution));
  return b->part[1].buffer ? hop(op, &odd, b, -1, b) : LQ_OK;
}

static lq_status check_fields(const lq_coarse_operator *op, const lq_field *out, const lq_field *in,
                              const char *caller) {
  if (out == in) return lq_fail(LQ_ERR_ARGUMENT, "%s: the result is also the input; give another field", caller);
  if (lq_fields_match(op->local, in, LQ_ANY_SITES | LQ_ANY_PRECISION | LQ_ANY_BATCH, caller) != LQ_OK)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: a field is not of the operator's level; make it with lq_transfer_new_field",
                   caller);
  return lq_fields_match(out, in, 0, caller);
}

lq_status lq_coarse_operator_apply(lq_coarse_operator *op, lq_field *out, const lq_field *in) {
  LQ_REQUIRE(op);
  LQ_REQUIRE(out);
  LQ_REQUIRE(in);
  LQ_TRY(check_fields(op, out, in, __func__));
  if (in->shape.sites != LQ_SITES_ALL)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: the fields have one parity; give all sites", __func__);
  LQ_TRY(LQ_COARSE(op, .out = out, .matrices = op->local, .in = in, .scale = 1));
  return LQ_COARSE(op, .out = out, .matrices = op->links, .in = in, .x = out, .scale = 1, .faces = 8);
}

lq_status lq_coarse_operator_apply_scaled(lq_coarse_operator *op, lq_field *out, const lq_field *in) {
  LQ_REQUIRE(op);
  LQ_REQUIRE(out);
  LQ_REQUIRE(in);
  LQ_TRY(check_fields(op, out, in, __func__));
  LQ_TRY(lq_coarse_need_scaled(op));
  return apply_scaled(op, out, in, 0, NULL);
}

void lq_coarse_operator_free(lq_coarse_operator *op) {
  if (!op) return;
  forget_scaled(op);
  lq_field_free(op->local);
  lq_field_free(op->links);
  lq_field_free(op->scratch);
  g_free(op);
}
