/* Conformance of the halo table, which shows only in the hops that it feeds. */
#include "core/conformance/hop_cases.h"
#include "core/lattice/exchange.h"

static lq_status run_region(lq_checker *c, lq_hop *hop, const lq_epilogue *epilogue, lq_region region) {
  const lq_stencil_ops *ops = c->plugin->stencil;
  hop->region = region;
  return epilogue ? ops->hop_fused(c->device, hop, epilogue) : ops->hop(c->device, hop);
}

/* The block @p own gets its ghosts from @p other, which is its neighbour on every side. With x = out, a site that both
 * regions compute, or neither, comes out wrong. */
static lq_status check_exchange(lq_checker *c, const lq_hop_case *which, lq_lattice *own, lq_lattice *other,
                                int ghost_precision) {
  const lq_halo_ops *ops = lq_backend_table(c->backend, LQ_TABLE_HALO);
  lq_prepared_hop p;
  lq_epilogue storage;
  const lq_epilogue *epilogue = which->kind->dagger && lq_check_passed(c, "stencil.hop_fused") ? &storage : NULL;
  LQ_TRY(lq_check_prepare_hop(c, which, own, &p));
  lq_prepared_hop neighbour = p;
  if (other != own) LQ_TRY(lq_check_prepare_hop(c, which, other, &neighbour));
  if (epilogue) LQ_TRY(lq_check_add_epilogue(c, &p, LQ_TERM_DIAGONAL, &storage));
  size_t bytes[8] = { 0 };
  lq_exchange *exchange = NULL;
  p.hop.ghost_precision = neighbour.hop.ghost_precision = ghost_precision;
  ops->spinor_bytes(c->device, &p.hop, bytes);
  for (int face = 0; face < 8; face++)
    LQ_TRY(lq_check_that(bytes[face] == bytes[face ^ 1] && (bytes[face] > 0) == own->geometry.split[face / 2],
                         "`spinor_bytes` differs between opposite faces, or is not 0 for just the whole directions"));
  LQ_TRY(lq_exchange_find(own, c->backend, bytes, &exchange));
  p.hop.ghosts = neighbour.hop.ghosts = exchange->channel;
  LQ_TRY(ops->spinor_pack(c->device, &neighbour.hop));
  LQ_TRY(run_region(c, &p.hop, epilogue, LQ_REGION_INTERIOR));
  LQ_TRY(lq_exchange_start(exchange));
  LQ_TRY(lq_exchange_finish(exchange));
  LQ_TRY(run_region(c, &p.hop, epilogue, LQ_REGION_BOUNDARY));
  return lq_check_spinor_is(c, p.out, p.want, ghost_precision);
}

static lq_status check_own_neighbour(lq_checker *c, const lq_hop_case *which, unsigned split, int ghost_precision) {
  lq_check_detail(c, "split mask %u, ghosts of %d bits", split, ghost_precision);
  lq_lattice *lattice = lq_check_lattice(c, split);
  return check_exchange(c, which, lattice, lattice, ghost_precision);
}

static lq_status check_second_block(lq_checker *c, const lq_hop_case *which, int mu) {
  lq_check_detail(c, "the second of two blocks in %c", "xyzt"[mu]);
  return check_exchange(c, which, lq_check_half(c, lq_check_size, mu, 1), lq_check_half(c, lq_check_size, mu, 0),
                        which->precision);
}

/* Half of y and half of t are odd, so those blocks start on an odd site. */
static lq_status check_case(lq_checker *c, const lq_hop_case *which) {
  const lq_hop_kind *kind = which->kind;
  if (which->link_reals != 18 && kind->needs) return LQ_OK;
  LQ_TRY(check_own_neighbour(c, which, kind->batch == 1 ? 9 : 15, which->precision));
  if (which->link_reals != 18) return LQ_OK;
  LQ_TRY(check_second_block(c, which, kind->options.gparity ? 2 : 3));
  if (kind->needs) return LQ_OK;
  LQ_TRY(check_second_block(c, which, kind->dagger ? 1 : 0));
  const int fewer = which->precision / 2;
  return fewer >= 16 && lq_check_has_format(c, fewer, 18) ? check_own_neighbour(c, which, 6, fewer) : LQ_OK;
}

static lq_status check_halo(lq_checker *c) { return lq_check_each_hop(c, check_case); }

const lq_check lq_halo_checks[] = {
  { "halo.channel_create halo.channel_connect halo.channel_destroy halo.channel_send halo.channel_receive "
    "halo.spinor_bytes halo.spinor_pack",
    "stencil.hop stencil.hop_fused?", check_halo },
  { NULL, NULL, NULL },
};
