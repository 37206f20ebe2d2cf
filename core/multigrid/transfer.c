/* The restrictor and the prolongator, and the block orthonormalisation that makes them. */
#include "core/multigrid/transfer.h"

static lq_status aggregate(const lq_transfer *transfer, const lq_field *basis, const lq_field *fine,
                           const lq_field *coarse, bool restricts, lq_aggregation a) {
  lq_backend *backend = basis->backend;
  LQ_TRY(lq_setup_go_on(transfer->setup));
  a.struct_size = sizeof a;
  a.coarse[0] = coarse->part[0].buffer;
  a.coarse[1] = coarse->part[1].buffer;
  memcpy(a.block, transfer->block, sizeof a.block);
  for (int part = 0; part < 2; part++) {
    if (!fine->part[part].buffer) continue;
    a.basis = basis->part[part].buffer;
    a.fine = fine->part[part].buffer;
    LQ_TRY(lq_defer(backend->context,
                    (restricts ? transfer->ops->restrict_to : transfer->ops->prolong)(backend->device, &a)));
    a.accumulate = true;
  }
  return LQ_OK;
}

lq_status lq_transfer_add_face(const lq_transfer *transfer, lq_field *coarse, const lq_field *fine, int face,
                               int depth) {
  return aggregate(transfer, transfer->basis, fine, coarse, true,
                   (lq_aggregation){ .face = face, .depth = depth, .accumulate = true });
}

static lq_status checked(const lq_transfer *transfer, const lq_field *fine, const lq_field *coarse, bool restricts,
                         const char *caller) {
  if (!transfer || !fine || !coarse) return lq_fail(LQ_ERR_ARGUMENT, "%s: the transfer or a field is NULL", caller);
  if (lq_fields_match(fine, transfer->basis, LQ_ANY_SITES | LQ_ANY_PRECISION | LQ_ANY_BATCH, caller) != LQ_OK)
    return lq_fail(LQ_ERR_ARGUMENT,
                   "%s: the fine field differs from the null vectors in size or site shape; make them alike", caller);
  if (coarse->lattice != transfer->coarse || coarse->shape.spins != 2 ||
      coarse->shape.colours != transfer->basis->shape.batch || coarse->shape.sites != LQ_SITES_ALL ||
      coarse->shape.batch != fine->shape.batch || coarse == fine)
    return lq_fail(LQ_ERR_ARGUMENT,
                   "%s: the coarse field does not fit; make it with lq_transfer_new_field, on all sites and with the "
                   "fine field's batch",
                   caller);
  return aggregate(transfer, transfer->basis, fine, coarse, restricts, (lq_aggregation){ 0 });
}

lq_status lq_transfer_restrict(const lq_transfer *transfer, lq_field *coarse, const lq_field *fine) {
  return checked(transfer, fine, coarse, true, __func__);
}

lq_status lq_transfer_prolong(const lq_transfer *transfer, lq_field *fine, const lq_field *coarse) {
  return checked(transfer, fine, coarse, false, __func__);
}

lq_status lq_transfer_create_field(const lq_transfer *transfer, lq_sites sites, int precision, int batch,
                                   lq_field **out) {
  const lq_field_shape shape = { sizeof shape, sites, precision, batch, 2, transfer->basis->shape.batch, 1, 1 };
  return lq_field_create(transfer->coarse, transfer->basis->backend, &shape, out);
}

lq_status lq_transfer_new_field(const lq_transfer *transfer, lq_sites sites, int precision, int batch, lq_field **out) {
  LQ_REQUIRE(out);
  *out = NULL;
  LQ_REQUIRE(transfer);
  if ((unsigned)sites > LQ_SITES_ALL || (precision != 64 && precision != 32) || batch < 1 || batch > LQ_MAX_BATCH)
    return lq_fail(
      LQ_ERR_ARGUMENT,
      "a coarse field's sites are %d, its precision %d and its batch %d; give an lq_sites, 64 or 32, and 1 to %d",
      sites, precision, batch, LQ_MAX_BATCH);
  if (sites != LQ_SITES_ALL && !lq_geometry_has_parities(&transfer->coarse->geometry))
    return lq_fail(LQ_ERR_GEOMETRY,
                   "the coarse lattice has an odd extent, and so no fields of one parity; ask for all sites");
  return lq_transfer_create_field(transfer, sites, precision, batch, out);
}

/* out = in U^-1 in each block, where in^+ in = U^+ U. That is Gram-Schmidt in the order of the batch, as two matrix
 * products. @p lost counts the directions that rounding errors would decide. */
static lq_status cholesky_pass(const lq_transfer *transfer, lq_field *out, const lq_field *in, double *lost) {
  lq_backend *backend = in->backend;
  const int precision = lq_coarse_precision(MAX(in->shape.precision, out->shape.precision));
  g_autoptr(lq_field) gram = NULL;
  LQ_TRY(lq_transfer_create_field(transfer, LQ_SITES_ALL, precision, in->shape.batch, &gram));
  LQ_TRY(aggregate(transfer, in, in, gram, true, (lq_aggregation){ 0 }));
  *lost = 0;
  for (int part = 0; part < 2 && gram->part[part].buffer; part++) {
    double count = 0;
    LQ_TRY(lq_defer(backend->context, transfer->ops->inverse_cholesky(backend->device, gram->part[part].buffer,
                                                                      precision == 64 ? 1e-13 : 1e-5, &count)));
    *lost += count;
  }
  LQ_TRY(lq_reduce(backend->context, lost, 1, LQ_REDUCE_SUM));
  return aggregate(transfer, in, out, gram, false, (lq_aggregation){ 0 });
}

/* One pass leaves errors of the condition number squared times the rounding, and a second removes them. */
static lq_status orthonormalise(lq_transfer *transfer, const lq_field *vectors) {
  enum { MOST_TRIES = 3 };
  const int precision = MAX(vectors->shape.precision, transfer->basis->shape.precision);
  g_autoptr(lq_field) between = NULL;
  LQ_TRY(lq_field_create_like(vectors, LQ_SITES_ALL, precision, &between));
  double lost = 0;
  for (int tries = 0; tries < (transfer->setup ? MOST_TRIES : 1); tries++) {
    double lost_again = 0;
    if (tries > 0)
      lq_log(vectors->lattice->context, LQ_LOG_VERBOSE,
             "multigrid: %.0f directions were lost in blocks, and are replaced", lost);
    LQ_TRY(cholesky_pass(transfer, between, tries ? transfer->basis : vectors, &lost));
    LQ_TRY(cholesky_pass(transfer, transfer->basis, between, &lost_again));
    lost = MAX(lost, lost_again);
    if (lost == 0) return LQ_OK;
  }
  return lq_fail(LQ_ERR_ARGUMENT,
                 "the null vectors have lost rank: in %.0f cases one depends, within a block, on those before it; give "
                 "independent and finite vectors, fewer of them, or a larger block",
                 lost);
}

lq_status lq_transfer_create(const lq_field *vectors, const int block[4], int precision, const lq_setup_progress *setup,
                             lq_transfer **out) {
  const lq_lattice *fine = vectors->lattice;
  const lq_geometry coarse = lq_block_coarsen(&fine->geometry, block);
  const void *ops = NULL;
  LQ_TRY(lq_backend_need_table(vectors->backend, LQ_TABLE_MULTIGRID, "multigrid", &ops));
  g_autoptr(lq_transfer) transfer = NULL;
  LQ_TRY(LQ_NEW(fine->context, transfer, 1));
  transfer->ops = ops;
  transfer->setup = setup;
  LQ_TRY(lq_lattice_with(fine->context, &coarse, fine->neighbour, &transfer->coarse));
  memcpy(transfer->block, block, sizeof transfer->block);
  LQ_TRY(lq_field_create_like(vectors, LQ_SITES_ALL, precision, &transfer->basis));
  LQ_TRY(orthonormalise(transfer, vectors));
  *out = g_steal_pointer(&transfer);
  return LQ_OK;
}

lq_status lq_transfer_new(const lq_field *vectors, const lq_transfer_options *options, lq_transfer **out) {
  LQ_REQUIRE(out);
  *out = NULL;
  LQ_REQUIRE(vectors);
  const lq_field_shape *shape = &vectors->shape;
  lq_transfer_options given;
  LQ_TRY(LQ_READ_STRUCT(&given, options));
  const int precision = given.precision ? given.precision : shape->precision;
  const int *block = given.block;
  const bool chosen = !block[0];
  LQ_TRY(lq_precision_check(precision, "the null vectors' precision"));
  if (shape->sites != LQ_SITES_ALL) return lq_fail(LQ_ERR_ARGUMENT, "the null vectors have one parity; give all sites");
  if (shape->flavours != 1 || shape->ls != 1)
    return lq_fail(LQ_ERR_UNSUPPORTED,
                   "there is no transfer for G-parity or domain-wall fields; give one flavour and an ls of 1");
  LQ_TRY(lq_block_settle(&vectors->lattice->geometry, shape->spins == 2, given.block));
  LQ_TRY(lq_block_check_rank(shape, block, shape->batch));
  if (chosen)
    lq_log(vectors->lattice->context, LQ_LOG_INFO, "the transfer has blocks of %dx%dx%dx%d", block[0], block[1],
           block[2], block[3]);
  return lq_transfer_create(vectors, block, precision, NULL, out);
}

void lq_transfer_free(lq_transfer *transfer) {
  if (!transfer) return;
  lq_field_free(transfer->basis);
  lq_lattice_unref(transfer->coarse);
  g_free(transfer);
}

const int *lq_transfer_block(const lq_transfer *transfer) { return transfer ? transfer->block : NULL; }
