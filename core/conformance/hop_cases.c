#include "core/conformance/hop_cases.h"

#include <math.h>

static const lq_hop_kind kinds[] = {
  { "Wilson", 0, { .periodic_time = true }, 1, false, false },
  { "Wilson with real phases", 0, { .boundary_angle = { 0, G_PI } }, 3, true, false },
  { "complex phases", LQ_CAN_COMPLEX_PHASES, { .boundary_angle = { 0.3, -1.1, 2.5, 0.7 } }, 1, true, false },
  { "8 colours", LQ_CAN_REPRESENTATIONS, { .representation = LQ_ADJOINT }, 1, false, false },
  { "6 colours", LQ_CAN_REPRESENTATIONS, { .representation = LQ_SYMMETRIC }, 1, true, false },
  { "G-parity in x and z", LQ_CAN_GPARITY, { .gparity = 5 }, 2, false, false },
  { "ls 3", LQ_CAN_FIFTH_DIMENSION, { .action = LQ_DOMAIN_WALL, .ls = 3 }, 2, true, false },
  { "staggered", LQ_CAN_STAGGERED, { .action = LQ_STAGGERED }, 2, false, false },
  { "staggered with long links", LQ_CAN_STAGGERED, { .action = LQ_STAGGERED }, 2, false, true },
};

static void free_dirac(void *dirac) { naive_dirac_free(dirac); }

static naive_dirac *oracle_of(lq_checker *c, const lq_hop_kind *kind, unsigned seed) {
  return lq_check_keep_with(c, naive_dirac_new(lq_check_links(c, NAIVE_RANDOM, seed), &kind->options), free_dirac);
}

lq_status lq_check_each_hop(lq_checker *c, lq_status (*check)(lq_checker *c, const lq_hop_case *which)) {
  for (const lq_hop_kind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds); kind++) {
    if (!lq_check_can(c, kind->needs)) continue;
    lq_check_start_over(c);
    naive_dirac *dirac = oracle_of(c, kind, 1);
    if (kind->long_links) dirac->reach[1] = (naive_reach){ 3, g_steal_pointer(&oracle_of(c, kind, 2)->reach[0].links) };
    lq_hop_case which = { kind, .dirac = dirac, .before = lq_check_keep(c, naive_dirac_random(dirac, kind->batch, 3)) };
    which.want = lq_check_keep(c, naive_dirac_hop(dirac, which.before, kind->dagger));
    lq_check_hold(c);
    const bool in_su3 = dirac->shape.colours == 3 && dirac->shape.spins == 4;
    for (int format = 0; lq_check_next_format(c, &format, &which.precision, &which.link_reals);) {
      if (which.link_reals != 18 && !in_su3) continue;
      which.parity = (lq_sites)((kind - kinds + format + 1) % 2);
      lq_check_case(c, "%s%s, batch %d, %d bits, links of %d reals, %s output", kind->name,
                    kind->dagger ? ", dagger" : "", kind->batch, which.precision, which.link_reals,
                    which.parity ? "odd" : "even");
      LQ_TRY(check(c, &which));
    }
  }
  return LQ_OK;
}

lq_status lq_check_prepare_hop(lq_checker *c, const lq_hop_case *which, lq_lattice *lattice, lq_prepared_hop *p) {
  const naive_dirac *dirac = which->dirac;
  *p = (lq_prepared_hop){ { .struct_size = sizeof(lq_hop), .gparity = dirac->gparity, .dagger = which->kind->dagger },
                          lattice,
                          .before = which->before,
                          .want = which->want };
  for (int mu = 0; mu < 4; mu++) {
    p->hop.phase[mu][0] = creal(dirac->phase[mu]);
    p->hop.phase[mu][1] = fabs(cimag(dirac->phase[mu])) < 1e-15 ? 0 : cimag(dirac->phase[mu]);
  }
  lq_buffer_desc desc = lq_array_describe(lattice, LQ_BUFFER_HOP_LINKS, which->parity, which->precision);
  desc.colours = dirac->shape.colours;
  desc.link_reals = which->link_reals;
  lq_array *array = NULL;
  for (int r = 0; r < 2 && dirac->reach[r].links; r++) {
    LQ_TRY(lq_check_array(c, &desc, lq_check_link_values(c, dirac, &dirac->reach[r], &desc), &array));
    *(r ? &p->hop.long_links : &p->hop.links) = array->buffer;
  }
  LQ_TRY(lq_check_spinor(c, lattice, which->before, (lq_sites)(1 - which->parity), which->precision, &array));
  LQ_TRY(lq_check_spinor(c, lattice, which->before, which->parity, which->precision, &p->out));
  p->hop.in = array->buffer;
  p->hop.out = p->out->buffer;
  return LQ_OK;
}

lq_status lq_check_term(lq_checker *c, const lq_array *model, lq_term_kind kind, const naive_field *in,
                        lq_site_term *term, naive_field **want) {
  const lq_lattice lattice = { .geometry = model->desc.geometry };
  const bool twisted = (kind == LQ_TERM_TWIST || kind == LQ_TERM_ALL) && lq_check_can(c, LQ_CAN_TWIST);
  const bool clover = kind >= LQ_TERM_CLOVER;
  lq_array *array = NULL;
  *term = (lq_site_term){ .diagonal = 0.75, .twist = twisted ? -0.4 : 0 };
  naive_local *local = lq_check_keep(c, clover ? naive_local_clover(lq_check_links(c, NAIVE_RANDOM, 4), 1.5)
                                               : naive_local_zero(in->shape.spins * in->shape.ls, 1));
  if (clover) {
    LQ_TRY(lq_check_clover(c, &lattice, local, model->desc.sites, model->desc.precision, &array));
    term->clover = array->buffer;
  }
  naive_local_shift(local, term->diagonal, term->twist);
  *want = lq_check_keep(c, naive_local_apply(local, in, false));
  if (!twisted || !clover) return LQ_OK;
  const naive_local *then = lq_check_keep(c, naive_local_clover(lq_check_links(c, NAIVE_RANDOM, 5), 2));
  LQ_TRY(lq_check_clover(c, &lattice, then, model->desc.sites, model->desc.precision, &array));
  term->then = array->buffer;
  *want = lq_check_keep(c, naive_local_apply(then, *want, false));
  return LQ_OK;
}

lq_status lq_check_add_epilogue(lq_checker *c, lq_prepared_hop *p, lq_term_kind kind, lq_epilogue *epilogue) {
  naive_field *hopped = NULL;
  naive_field *added = NULL;
  *epilogue = (lq_epilogue){ .struct_size = sizeof(lq_epilogue), .scale = -0.3, .x = p->out->buffer };
  LQ_TRY(lq_check_term(c, p->out, kind, p->want, &epilogue->term, &hopped));
  LQ_TRY(lq_check_term(c, p->out, kind == LQ_TERM_ALL ? LQ_TERM_CLOVER : LQ_TERM_DIAGONAL, p->before, &epilogue->x_term,
                       &added));
  p->want = lq_check_keep(c, naive_field_sum(epilogue->scale, hopped, 1, added));
  return LQ_OK;
}
