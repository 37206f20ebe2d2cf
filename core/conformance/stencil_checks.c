/* Conformance of the stencil table, and of the halo table, which shows only in the hops that it feeds. */
#include "core/conformance/checker.h"
#include "core/lattice/exchange.h"

#include <math.h>

typedef struct hop_case {
  const char *name;
  uint64_t needs;
  lq_operator_options options;
  int batch, precision, link_reals;
  bool dagger, long_links;
} hop_case;

static const hop_case hop_cases[] = {
  { "Wilson", 0, { .periodic_time = true }, 1, 64, 18, false, false },
  { "Wilson with real phases", 0, { .boundary_angle = { 0, G_PI } }, 3, 64, 18, true, false },
  { "Wilson", 0, { 0 }, 3, 32, 18, false, false },
  { "Wilson", 0, { 0 }, 1, 16, 18, true, false },
  { "Wilson", 0, { 0 }, 1, 64, 12, false, false },
  { "Wilson", 0, { 0 }, 1, 64, 8, false, false },
  { "Wilson", 0, { 0 }, 3, 16, 8, false, false },
  { "complex phases", LQ_CAN_COMPLEX_PHASES, { .boundary_angle = { 0.3, -1.1, 2.5, 0.7 } }, 1, 64, 18, true, false },
  { "8 colours", LQ_CAN_REPRESENTATIONS, { .representation = LQ_ADJOINT }, 1, 64, 18, false, false },
  { "6 colours", LQ_CAN_REPRESENTATIONS, { .representation = LQ_SYMMETRIC }, 1, 64, 18, true, false },
  { "G-parity in x and z", LQ_CAN_GPARITY, { .gparity = 5 }, 2, 64, 18, false, false },
  { "ls 3", LQ_CAN_FIFTH_DIMENSION, { .action = LQ_DOMAIN_WALL, .ls = 3 }, 2, 64, 18, true, false },
  { "staggered", LQ_CAN_STAGGERED, { .action = LQ_STAGGERED }, 2, 64, 18, false, false },
  { "staggered with long links", LQ_CAN_STAGGERED, { .action = LQ_STAGGERED }, 2, 64, 18, false, true },
};

/* A hop that is ready to run. `out` starts as `before`. */
typedef struct prepared_hop {
  lq_hop hop;
  lq_lattice *lattice;
  lq_array *out;
  const naive_field *before, *want;
} prepared_hop;

static void free_dirac(void *dirac) { naive_dirac_free(dirac); }

static naive_dirac *oracle_of(lq_checker *c, const hop_case *which, unsigned seed) {
  return lq_check_keep_with(c, naive_dirac_new(lq_check_links(c, NAIVE_RANDOM, seed), &which->options), free_dirac);
}

static lq_status prepare(lq_checker *c, const hop_case *which, unsigned split, prepared_hop *p) {
  const lq_sites parity = (lq_sites)((which - hop_cases) % 2);
  lq_check_case(c, "%s%s, batch %d, %d bits, links of %d reals, %s output", which->name,
                which->dagger ? ", dagger" : "", which->batch, which->precision, which->link_reals,
                parity ? "odd" : "even");
  naive_dirac *dirac = oracle_of(c, which, 1);
  if (which->long_links) dirac->reach[1] = (naive_reach){ 3, g_steal_pointer(&oracle_of(c, which, 2)->reach[0].links) };
  const naive_field *values = lq_check_keep(c, naive_dirac_random(dirac, which->batch, 3));
  p->lattice = lq_check_lattice(c, split);
  p->before = values;
  p->want = lq_check_keep(c, naive_dirac_hop(dirac, values, which->dagger));
  p->hop = (lq_hop){ .struct_size = sizeof(lq_hop), .gparity = dirac->gparity, .dagger = which->dagger };
  for (int mu = 0; mu < 4; mu++) {
    p->hop.phase[mu][0] = creal(dirac->phase[mu]);
    p->hop.phase[mu][1] = fabs(cimag(dirac->phase[mu])) < 1e-15 ? 0 : cimag(dirac->phase[mu]);
  }
  lq_buffer_desc desc = lq_array_describe(p->lattice, LQ_BUFFER_HOP_LINKS, parity, which->precision);
  desc.colours = dirac->shape.colours;
  desc.link_reals = which->link_reals;
  lq_array *array = NULL;
  for (int r = 0; r < 2 && dirac->reach[r].links; r++) {
    LQ_TRY(lq_check_array(c, &desc, lq_check_link_values(c, dirac, &dirac->reach[r], parity), &array));
    *(r ? &p->hop.long_links : &p->hop.links) = array->buffer;
  }
  LQ_TRY(lq_check_spinor(c, p->lattice, values, (lq_sites)(1 - parity), which->precision, &array));
  LQ_TRY(lq_check_spinor(c, p->lattice, values, parity, which->precision, &p->out));
  p->hop.in = array->buffer;
  p->hop.out = p->out->buffer;
  return LQ_OK;
}

static bool is_offered(const lq_checker *c, const hop_case *which) {
  return lq_check_can(c, which->needs) && lq_check_has_format(c, which->precision, which->link_reals);
}

static lq_status check_hop(lq_checker *c) {
  for (const hop_case *which = hop_cases; which < hop_cases + G_N_ELEMENTS(hop_cases); which++) {
    prepared_hop p;
    if (!is_offered(c, which)) continue;
    LQ_TRY(prepare(c, which, 0, &p));
    LQ_TRY(c->plugin->stencil->hop(c->device, &p.hop));
    LQ_TRY(lq_check_spinor_is(c, p.out, p.want, which->precision));
  }
  return LQ_OK;
}

/* A site term with what the backend can do of: nothing but a diagonal, a clover term, or everything. */
typedef enum term_kind { DIAGONAL, CLOVER, TWISTED } term_kind;

static lq_status make_term(lq_checker *c, const lq_array *model, term_kind kind, const naive_field *in,
                           lq_site_term *term, naive_field **want) {
  const lq_lattice lattice = { .geometry = model->desc.geometry };
  const bool twisted = kind == TWISTED && lq_check_can(c, LQ_CAN_TWIST);
  const bool clover = kind != DIAGONAL;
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
  if (!twisted) return LQ_OK;
  const naive_local *then = lq_check_keep(c, naive_local_clover(lq_check_links(c, NAIVE_RANDOM, 5), 2));
  LQ_TRY(lq_check_clover(c, &lattice, then, model->desc.sites, model->desc.precision, &array));
  term->then = array->buffer;
  *want = lq_check_keep(c, naive_local_apply(then, *want, false));
  return LQ_OK;
}

static lq_status check_one_local(lq_checker *c, naive_shape shape, term_kind kind, int precision, bool in_place) {
  static const char *const names[] = { "a diagonal", "a clover term", "every part of a term" };
  lq_check_case(c, "%s, %d spins, %d bits%s", names[kind], shape.spins, precision, in_place ? ", in place" : "");
  const lq_lattice *lattice = lq_check_lattice(c, 0);
  const naive_field *values = lq_check_field(c, shape, 1);
  lq_array *in = NULL;
  LQ_TRY(lq_check_spinor(c, lattice, values, (lq_sites)in_place, precision, &in));
  lq_array *out = in;
  if (!in_place) LQ_TRY(lq_check_spinor(c, lattice, values, in->desc.sites, precision, &out));
  lq_site_term term;
  naive_field *want = NULL;
  LQ_TRY(make_term(c, in, kind, values, &term, &want));
  LQ_TRY(c->plugin->stencil->local(c->device, out->buffer, &term, in->buffer));
  return lq_check_spinor_is(c, out, want, precision);
}

static lq_status check_local(lq_checker *c) {
  const naive_shape shape = { 3, 1, 1, 4, 3 };
  LQ_TRY(check_one_local(c, shape, DIAGONAL, 64, false));
  LQ_TRY(check_one_local(c, shape, CLOVER, 64, false));
  for (int precision = 64; precision >= 16; precision /= 2)
    if (lq_check_has_format(c, precision, 18)) LQ_TRY(check_one_local(c, shape, TWISTED, precision, true));
  if (!lq_check_can(c, LQ_CAN_STAGGERED)) return LQ_OK;
  return check_one_local(c, (naive_shape){ 2, 1, 1, 1, 3 }, DIAGONAL, 64, true);
}

/* Give the hop an epilogue with x = out, and make `want` its result. */
static lq_status add_epilogue(lq_checker *c, prepared_hop *p, term_kind kind, lq_epilogue *epilogue) {
  naive_field *hopped = NULL;
  naive_field *added = NULL;
  *epilogue = (lq_epilogue){ .struct_size = sizeof(lq_epilogue), .scale = -0.3, .x = p->out->buffer };
  LQ_TRY(make_term(c, p->out, kind, p->want, &epilogue->term, &hopped));
  LQ_TRY(make_term(c, p->out, kind == TWISTED ? CLOVER : DIAGONAL, p->before, &epilogue->x_term, &added));
  p->want = lq_check_keep(c, naive_field_sum(epilogue->scale, hopped, 1, added));
  return LQ_OK;
}

static lq_status check_one_fused(lq_checker *c, const hop_case *which, term_kind kind) {
  enum { NORM = 2, DOT = 1, MOST = 3 * 3 };
  prepared_hop p;
  lq_epilogue epilogue;
  lq_array *y = NULL;
  LQ_TRY(prepare(c, which, 0, &p));
  LQ_TRY(add_epilogue(c, &p, kind, &epilogue));
  const lq_sites parity = p.out->desc.sites;
  const size_t count = 3 * (size_t)which->batch;
  const naive_field *result = lq_check_keep(c, naive_field_only(p.want, parity));
  const naive_field *left = lq_check_keep(c, naive_field_sum(I, result, 1, p.before));
  LQ_TRY(lq_check_spinor(c, p.lattice, left, parity, which->precision, &y));
  double complex want[MOST] = { [MOST - 1] = 1e4 };
  double complex got[MOST] = { 0 };
  LQ_TRY(lq_check_scalars(c, count, (const double *)want, &epilogue.scalars));
  epilogue.norm_reg = NORM;
  epilogue.dot_reg = DOT;
  epilogue.y = y->buffer;
  LQ_TRY(c->plugin->stencil->hop_fused(c->device, &p.hop, &epilogue));
  LQ_TRY(lq_check_spinor_is(c, p.out, p.want, which->precision));
  for (int v = 0; v < which->batch; v++) {
    want[NORM * which->batch + v] = naive_field_dot(result, result, v);
    want[DOT * which->batch + v] = naive_field_dot(left, result, v);
  }
  LQ_TRY(c->plugin->field->scalars_read(c->device, epilogue.scalars, 0, count, (double *)got));
  return lq_check_values(got, want, 2 * count, which->precision, "an inner product");
}

static lq_status check_fused(lq_checker *c) {
  for (const hop_case *which = hop_cases; which < hop_cases + G_N_ELEMENTS(hop_cases); which++) {
    if (!is_offered(c, which) || which->link_reals != 18) continue;
    LQ_TRY(check_one_fused(c, which, which->needs ? DIAGONAL : which->dagger ? TWISTED : CLOVER));
  }
  return LQ_OK;
}

static lq_status check_one_fifth(lq_checker *c, int ls_in, int ls_out, bool real, int precision) {
  lq_check_case(c, "a %s matrix from ls %d to %d, %d bits", real ? "real" : "complex", ls_in, ls_out, precision);
  const lq_lattice *lattice = lq_check_lattice(c, 0);
  const size_t entries = 2 * (size_t)ls_in * (size_t)ls_out;
  double complex *matrix = (double complex *)lq_check_random(c, 2 * entries, 1);
  for (size_t i = 0; i < entries && real; i++) matrix[i] = creal(matrix[i]);
  const naive_field *values = lq_check_field(c, (naive_shape){ 2, 1, ls_in, 4, 3 }, 2);
  naive_field *want = lq_check_field(c, (naive_shape){ 2, 1, ls_out, 4, 3 }, 3);
  lq_array *in = NULL;
  lq_array *out = NULL;
  lq_scalars *scalars = NULL;
  LQ_TRY(lq_check_spinor(c, lattice, values, LQ_SITES_ODD, precision, &in));
  LQ_TRY(lq_check_spinor(c, lattice, want, LQ_SITES_ODD, precision, &out));
  LQ_TRY(lq_check_scalars(c, entries, (const double *)matrix, &scalars));
  const lq_fifth fifth = { sizeof fifth, out->buffer, in->buffer, real ? NULL : out->buffer, scalars, -0.5, real };
  LQ_TRY(c->plugin->stencil->fifth(c->device, &fifth));
  const size_t length = naive_field_length(want);
  for (size_t i = 0; i < length; i++) {
    const size_t vector = i / 12 / (size_t)ls_out;
    const size_t row = i % 12 / 6 * (size_t)ls_out + i / 12 % (size_t)ls_out;
    want->values[i] *= fifth.x ? fifth.x_scale : 0;
    for (size_t s = 0; s < (size_t)ls_in; s++)
      want->values[i] += matrix[row * (size_t)ls_in + s] * values->values[(vector * (size_t)ls_in + s) * 12 + i % 12];
  }
  return lq_check_spinor_is(c, out, want, precision);
}

static lq_status check_fifth(lq_checker *c) {
  LQ_TRY(lq_check_that(lq_check_can(c, LQ_CAN_FIFTH_DIMENSION), "it is filled, and LQ_CAN_FIFTH_DIMENSION is not set"));
  for (int precision = 64; precision >= 16; precision /= 2)
    if (lq_check_has_format(c, precision, 18)) LQ_TRY(check_one_fifth(c, 3, 3, precision == 32, precision));
  LQ_TRY(check_one_fifth(c, 1, 3, true, 64));
  return check_one_fifth(c, 3, 1, true, 64);
}

static lq_status run_region(lq_checker *c, lq_hop *hop, const lq_epilogue *epilogue, lq_region region) {
  const lq_stencil_ops *ops = c->plugin->stencil;
  hop->region = region;
  return epilogue ? ops->hop_fused(c->device, hop, epilogue) : ops->hop(c->device, hop);
}

/* With x = out, a site that both regions compute, or neither, comes out wrong. */
static lq_status check_one_exchange(lq_checker *c, const hop_case *which, unsigned split, int ghost_precision) {
  const lq_halo_ops *ops = lq_backend_table(c->backend, LQ_TABLE_HALO);
  prepared_hop p;
  lq_epilogue storage;
  const lq_epilogue *epilogue = which->dagger && lq_check_passed(c, "stencil.hop_fused") ? &storage : NULL;
  LQ_TRY(prepare(c, which, split, &p));
  const size_t used = strlen(c->label);
  g_snprintf(c->label + used, sizeof c->label - used, ", split mask %u, ghosts of %d bits", split, ghost_precision);
  if (epilogue) LQ_TRY(add_epilogue(c, &p, DIAGONAL, &storage));
  size_t bytes[8] = { 0 };
  lq_exchange *exchange = NULL;
  p.hop.ghost_precision = ghost_precision;
  ops->spinor_bytes(c->device, &p.hop, bytes);
  for (int face = 0; face < 8; face++)
    LQ_TRY(lq_check_that(bytes[face] == bytes[face ^ 1] && (bytes[face] > 0) == (split >> face / 2 & 1),
                         "`spinor_bytes` differs between opposite faces, or is not 0 for just the whole directions"));
  LQ_TRY(lq_exchange_find(p.lattice, c->backend, bytes, &exchange));
  p.hop.ghosts = exchange->channel;
  LQ_TRY(ops->spinor_pack(c->device, &p.hop));
  LQ_TRY(run_region(c, &p.hop, epilogue, LQ_REGION_INTERIOR));
  LQ_TRY(lq_exchange_start(exchange));
  LQ_TRY(lq_exchange_finish(exchange));
  LQ_TRY(run_region(c, &p.hop, epilogue, LQ_REGION_BOUNDARY));
  return lq_check_spinor_is(c, p.out, p.want, ghost_precision);
}

static lq_status check_halo(lq_checker *c) {
  for (const hop_case *which = hop_cases; which < hop_cases + G_N_ELEMENTS(hop_cases); which++)
    if (is_offered(c, which) && which->link_reals == 18)
      LQ_TRY(check_one_exchange(c, which, which->batch == 1 ? 9 : 15, which->precision));
  return lq_check_can(c, LQ_CAN_32_BITS) ? check_one_exchange(c, hop_cases, 6, 32) : LQ_OK;
}

const lq_check lq_stencil_checks[] = {
  { "stencil.hop", LQ_NEEDS_BUFFERS, check_hop },
  { "stencil.local", LQ_NEEDS_BUFFERS, check_local },
  { "stencil.hop_fused", LQ_NEEDS_BUFFERS " field.scalars_write", check_fused },
  { "stencil.fifth", LQ_NEEDS_BUFFERS " field.scalars_write", check_fifth },
  { "halo.channel_create halo.channel_connect halo.channel_destroy halo.channel_send halo.channel_receive "
    "halo.spinor_bytes halo.spinor_pack",
    "stencil.hop stencil.hop_fused?", check_halo },
  { NULL, NULL, NULL },
};
