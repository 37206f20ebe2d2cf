/* The Galerkin product, from the finer operator's own hop, so that it needs to know no action, boundary or halo.
 *
 * W is the batch of null vectors with one chirality kept. The hop through one face alone, restricted from the layer of
 * each block that it leaves, is half the columns of that face's matrices. Opposite faces whose layers do not
 * overlap share one hop. R M W is the sum of all nine terms, and so gives the local one. */
#include "core/multigrid/coarse.h"

typedef struct product {
  lq_operator *fine; /* or else */
  lq_coarse_operator *finer;
  const lq_transfer *transfer;
  lq_coarse_operator *out;
  lq_field *w[2], *applied;       /* fine */
  lq_field *local[2], *hop[2][2]; /* coarse: the columns of each spin, for a forward and a backward face */
  lq_hop_links links;
} product;

static void product_clear(product *p) {
  for (int spin = 0; spin < 2; spin++) {
    lq_field_free(p->w[spin]);
    lq_field_free(p->local[spin]);
    for (int side = 0; side < 2; side++) lq_field_free(p->hop[spin][side]);
  }
  lq_field_free(p->applied);
  lq_hop_links_clear(&p->links);
  lq_coarse_operator_free(p->out);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(product, product_clear)

static lq_status allocate(product *p) {
  const lq_field *basis = p->transfer->basis;
  const int n = basis->shape.batch;
  const int precision = lq_coarse_precision(basis->shape.precision);
  LQ_TRY(LQ_NEW(basis->lattice->context, p->out, 1));
  p->out->ops = p->transfer->ops;
  p->out->scaled_precision = basis->shape.precision;
  LQ_TRY(lq_transfer_create_field(p->transfer, LQ_SITES_ALL, precision, 2 * n, &p->out->local));
  LQ_TRY(lq_transfer_create_field(p->transfer, LQ_SITES_ALL, precision, 16 * n, &p->out->links));
  LQ_TRY(lq_field_create_like(basis, LQ_SITES_ALL, p->fine ? basis->shape.precision : precision, &p->applied));
  for (int spin = 0; spin < 2; spin++) {
    LQ_TRY(lq_field_new_like(p->applied, &p->w[spin]));
    LQ_TRY(lq_transfer_create_field(p->transfer, LQ_SITES_ALL, precision, n, &p->local[spin]));
    for (int side = 0; side < 2; side++) LQ_TRY(lq_field_new_like(p->local[spin], &p->hop[spin][side]));
  }
  return LQ_OK;
}

static lq_status sum_all_terms(const product *p) {
  const int n = p->transfer->basis->shape.batch;
  LQ_TRY(lq_coarse_add_diagonal(p->out, p->out->local, 1));
  for (int spin = 0; spin < 2; spin++) {
    LQ_TRY(lq_field_copy_vectors(p->local[spin], 0, p->out->local, spin * n, n));
    LQ_TRY(lq_transfer_prolong(p->transfer, p->w[spin], p->local[spin]));
    LQ_TRY(p->fine ? lq_operator_apply(p->fine, p->applied, p->w[spin], false)
                   : lq_coarse_operator_apply(p->finer, p->applied, p->w[spin]));
    LQ_TRY(lq_transfer_restrict(p->transfer, p->local[spin], p->applied));
  }
  return LQ_OK;
}

static lq_status hop_through(const product *p, int face, const lq_field *in) {
  if (!p->fine)
    return LQ_COARSE(p->finer, .out = p->applied, .matrices = p->finer->links, .in = in, .scale = 1, .first_face = face,
                     .faces = 1);
  for (int parity = 0; parity < 2; parity++) {
    lq_field half = lq_field_parity(p->applied, (lq_sites)parity);
    LQ_TRY(LQ_HOP(p->fine, .out = &half, .in = in, .links = &p->links));
  }
  return LQ_OK;
}

static int reach(const product *p) { return p->fine ? lq_action_reach(p->fine->options.action) : 1; }

static lq_status gather_faces(product *p, int first, int count) {
  const unsigned faces = ((1U << count) - 1) << first;
  for (int distance = 1; distance <= reach(p); distance += 2) {
    if (p->fine)
      LQ_TRY(lq_operator_face_links(p->fine, p->applied->shape.precision, faces, p->transfer->block[first / 2],
                                    distance, -0.5, &p->links));
    for (int spin = 0; spin < 2; spin++) {
      LQ_TRY(hop_through(p, first, p->w[spin]));
      for (int face = first; face < first + count; face++)
        LQ_TRY(lq_transfer_add_face(p->transfer, p->hop[spin][face % 2], p->applied, face, distance));
    }
    lq_hop_links_clear(&p->links);
  }
  return LQ_OK;
}

static lq_status keep_face(const product *p, int face) {
  const int n = p->transfer->basis->shape.batch;
  for (int spin = 0; spin < 2; spin++) {
    lq_field *local = p->local[spin];
    lq_field *hop = p->hop[spin][face % 2];
    LQ_TRY(lq_field_copy_vectors(p->out->links, (2 * face + spin) * n, hop, 0, n));
    LQ_TRY(LQ_PASS(NULL, .update = { LQ_SET(local, LQ_PLUS(local), LQ_MINUS(hop)), { .out = hop } }));
  }
  return LQ_OK;
}

static lq_status multiply_out(product *p, lq_coarse_operator **out) {
  const int n = p->transfer->basis->shape.batch;
  LQ_TRY(allocate(p));
  LQ_TRY(sum_all_terms(p));
  for (int face = 0; face < 8; face++) {
    const int together = p->fine && 2 * reach(p) <= p->transfer->block[face / 2] ? 2 : 1;
    if (face % together == 0) LQ_TRY(gather_faces(p, face, together));
    LQ_TRY(keep_face(p, face));
  }
  for (int spin = 0; spin < 2; spin++) LQ_TRY(lq_field_copy_vectors(p->out->local, spin * n, p->local[spin], 0, n));
  *out = g_steal_pointer(&p->out);
  return LQ_OK;
}

lq_status lq_coarse_operator_new(lq_operator *op, const lq_transfer *transfer, lq_coarse_operator **out) {
  LQ_REQUIRE(out);
  *out = NULL;
  LQ_REQUIRE(op);
  LQ_REQUIRE(transfer);
  if (op->options.ls)
    return lq_fail(LQ_ERR_UNSUPPORTED, "domain-wall quarks have no coarse operator; give a four-dimensional action");
  LQ_TRY(lq_operator_accepts(op, transfer->basis, __func__));
  for (int mu = 0; mu < 4 && lq_action_has_long_links(op->options.action); mu++)
    if (transfer->block[mu] < 3)
      return lq_fail(LQ_ERR_GEOMETRY, "long links reach past the next block, which has %d sites in %c; give at least 3",
                     transfer->block[mu], "xyzt"[mu]);
  g_auto(product) p = { .fine = op, .transfer = transfer };
  return multiply_out(&p, out);
}

lq_status lq_coarse_operator_coarsen(lq_coarse_operator *op, const lq_transfer *transfer, lq_coarse_operator **out) {
  LQ_REQUIRE(out);
  *out = NULL;
  LQ_REQUIRE(op);
  LQ_REQUIRE(transfer);
  if (lq_fields_match(op->local, transfer->basis, LQ_ANY_PRECISION | LQ_ANY_BATCH, __func__) != LQ_OK)
    return lq_fail(LQ_ERR_ARGUMENT,
                   "%s: the null vectors are not of the operator's level; make them with lq_transfer_new_field",
                   __func__);
  g_auto(product) p = { .finer = op, .transfer = transfer };
  return multiply_out(&p, out);
}
