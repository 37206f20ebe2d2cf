/* One hop with its epilogue: the halo exchange behind the interior, and the composition for a backend that cannot fuse.
 */
#include "core/lattice/exchange.h"
#include "core/operator/operator.h"

static lq_status launch(const lq_operator *op, lq_hop *hop, const lq_epilogue *epilogue, lq_region region) {
  const lq_backend *backend = op->backend;
  const lq_stencil_ops *ops = backend->plugin->stencil;
  hop->region = region;
  return lq_defer(backend->context,
                  epilogue ? ops->hop_fused(backend->device, hop, epilogue) : ops->hop(backend->device, hop));
}

static lq_status hop_regions(const lq_operator *op, lq_hop *hop, const lq_epilogue *epilogue, lq_region region) {
  lq_backend *backend = op->backend;
  if (!lq_lattice_is_split(op->lattice))
    return region == LQ_REGION_BOUNDARY ? LQ_OK : launch(op, hop, epilogue, LQ_REGION_ALL);
  if (region == LQ_REGION_INTERIOR) return launch(op, hop, epilogue, region);

  const lq_halo_ops *halo = lq_backend_table(backend, LQ_TABLE_HALO);
  size_t bytes[8];
  lq_exchange *exchange = NULL;
  halo->spinor_bytes(backend->device, hop, bytes);
  LQ_TRY(lq_exchange_find(op->lattice, backend, bytes, &exchange));
  hop->ghosts = exchange->channel;
  LQ_TRY(lq_defer(backend->context, halo->spinor_pack(backend->device, hop)));
  /* Starting waits for the packing, so a backend that only enqueues is given the interior first. */
  const bool enqueues = backend->plugin->device->synchronize != NULL;
  if (!enqueues) LQ_TRY(lq_exchange_start(exchange));
  if (region == LQ_REGION_ALL) LQ_TRY(launch(op, hop, epilogue, LQ_REGION_INTERIOR));
  if (enqueues) LQ_TRY(lq_exchange_start(exchange));
  LQ_TRY(lq_exchange_finish(exchange));
  return launch(op, hop, epilogue, LQ_REGION_BOUNDARY);
}

static lq_status hop_composed(lq_operator *op, lq_hop *hop, const lq_hop_request *r, double scale) {
  const lq_sites parity = r->out->shape.sites;
  lq_field *hopped = NULL;
  const lq_field *x = r->x;
  lq_log_once(op->lattice->context, LQ_LOG_VERBOSE,
              "the %s backend has no fused hop, so it is composed of separate passes", op->backend->plugin->name);
  LQ_TRY(lq_operator_scratch(op, r->out, parity, LQ_SCRATCH_FIELDS - 1, &hopped));
  hop->out = hopped->part[parity].buffer;
  LQ_TRY(hop_regions(op, hop, NULL, r->region));
  if (r->term != LQ_UNIT) LQ_TRY(lq_operator_local(op, r->term, r->dagger, hopped, hopped));
  if (x && r->x_term != LQ_UNIT) {
    LQ_TRY(lq_operator_local(op, r->x_term, r->dagger, r->out, x));
    x = r->out;
  }
  LQ_TRY(LQ_PASS(
    NULL, .update = { LQ_SET(r->out, LQ_SCALED(scale, hopped), LQ_SCALED(r->x_scale != 0 ? r->x_scale : 1, x)) }));
  return lq_products_of(r->out, r->products);
}

static lq_status hop_fused(lq_operator *op, lq_hop *hop, const lq_hop_request *r, double scale) {
  const lq_sites parity = r->out->shape.sites;
  const int precision = r->out->shape.precision;
  lq_epilogue epilogue = LQ_INIT(lq_epilogue);
  epilogue.scale = scale;
  epilogue.x = r->x ? r->x->part[parity].buffer : NULL;
  LQ_TRY(lq_operator_term(op, r->term, r->dagger, parity, precision, &epilogue.term));
  LQ_TRY(lq_operator_term(op, r->x_term, r->dagger, parity, precision, &epilogue.x_term));
  if (r->x_scale != 0) epilogue.x_term.diagonal = r->x_scale;
  const lq_products *fused = lq_lattice_is_split(op->lattice) ? NULL : r->products;
  if (fused) {
    epilogue.scalars = fused->registers->scalars;
    epilogue.norm_reg = fused->norm;
    epilogue.dot_reg = fused->dot;
    epilogue.y = fused->dot ? fused->y->part[parity].buffer : NULL;
  }
  LQ_TRY(hop_regions(op, hop, &epilogue, r->region));
  return fused ? LQ_OK : lq_products_of(r->out, r->products);
}

static int ghost_precision(const lq_operator *op, int precision, bool exact) {
  if (!lq_lattice_is_split(op->lattice)) return 0;
  return exact || !op->options.halo_precision ? precision : CLAMP(op->options.halo_precision, precision / 2, precision);
}

lq_status lq_operator_run_hop(lq_operator *op, const lq_hop_request *request) {
  const lq_sites parity = request->out->shape.sites;
  const int precision = request->out->shape.precision;
  const lq_hop_links *links = request->links;
  g_auto(lq_hop_links) passing = { 0 };
  if (!links && op->thrift && request->exact && precision == 64 && !op->exact.near[0].buffer) {
    LQ_TRY(lq_operator_passing_links(op, parity, &passing));
    links = &passing;
  }
  if (!links) LQ_TRY(lq_operator_links(op, precision, request->exact, &links));

  /* The staggered hop is anti-Hermitian. */
  const bool negated = request->dagger && op->shape.spins == 1;
  const double scale = (request->scale != 0 ? request->scale : 1) * (negated ? -1 : 1);
  lq_hop hop = { .struct_size = sizeof hop,
                 .out = request->out->part[parity].buffer,
                 .in = request->in->part[lq_other_parity(parity)].buffer,
                 .links = links->near[parity].buffer,
                 .long_links = links->far[parity].buffer,
                 .gparity = op->options.gparity,
                 .dagger = request->dagger && !negated,
                 .ghost_precision = ghost_precision(op, precision, request->exact) };
  memcpy(hop.phase, op->phase, sizeof hop.phase);
  if (scale == 1 && request->term == LQ_UNIT && !request->x && !request->products)
    return hop_regions(op, &hop, NULL, request->region);
  return op->backend->plugin->stencil->hop_fused ? hop_fused(op, &hop, request, scale)
                                                 : hop_composed(op, &hop, request, scale);
}
