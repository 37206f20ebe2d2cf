/* Conformance of the multigrid table. */
#include "core/conformance/checker.h"
#include "core/lattice/exchange.h"

#include <math.h>

enum { COLOURS = 5, ROWS = 2 * COLOURS, BATCH = 2 };

/* A coarse lattice with two parities, and one that has none. */
static const int even_size[4] = { 4, 2, 6, 8 };
static const int odd_size[4] = { 3, 2, 5, 4 };

static const lq_multigrid_ops *multigrid_ops(const lq_checker *c) {
  return lq_backend_table(c->backend, LQ_TABLE_MULTIGRID);
}

static naive_field *coarse_values(lq_checker *c, const int size[4], int batch, unsigned seed) {
  return lq_check_keep(c, naive_field_random(size, (naive_shape){ batch, 1, 1, 2, COLOURS }, seed));
}

/* As a `split`: the second of two blocks, whose origin is odd. A coarse hop's lattice is cut in z, and a transfer's in
 * t. */
enum { SECOND_IN_Z = 16 + 2, SECOND_IN_T = 16 + 3 };

static lq_lattice *lattice_for(lq_checker *c, const int size[4], unsigned split, int second) {
  return split < 16 ? lq_check_lattice_of(c, size, split) : lq_check_half(c, size, (int)split - 16, second);
}

static lq_status upload(lq_checker *c, const naive_field *values, unsigned split, lq_sites sites, int precision,
                        lq_array **out) {
  return lq_check_spinor(c, lattice_for(c, values->size, split, 1), values, sites, precision, out);
}

/* Coarse vectors have 64 or 32 bits. */
static bool next_coarse_bits(const lq_checker *c, int *bits) { return lq_check_next_precision(c, bits) && *bits > 16; }

static lq_status for_coarse_bits(lq_checker *c, lq_status (*check)(lq_checker *c, int bits)) {
  for (int bits = 0; next_coarse_bits(c, &bits);) {
    lq_check_case(c, "%d bits", bits);
    LQ_TRY(check(c, bits));
  }
  return LQ_OK;
}

/* One part of the fine field, with a basis and a coarse field, and what P and R make of them. */
typedef struct transfer {
  lq_aggregation call;
  int bits, basis_bits;
  unsigned split;
  lq_array *fine, *coarse[2];
  naive_field *prolonged, *restricted;
} transfer;

static void naive_transfer(transfer *t, const naive_field *basis, const naive_field *fine, const naive_field *coarse) {
  const lq_aggregation *a = &t->call;
  const size_t length = naive_vector_length(fine->shape);
  for (size_t site = 0; site < naive_volume(fine->size); site++) {
    naive_point x = naive_point_of(fine->size, site);
    if (!naive_covers(t->fine->desc.sites, x)) continue;
    const int layer = x.x[a->face / 2] % a->block[a->face / 2];
    const bool taken = !a->depth || (a->face % 2 ? layer : a->block[a->face / 2] - 1 - layer) < a->depth;
    const bool odd = naive_covers(LQ_SITES_ODD, x);
    for (int mu = 0; mu < 4; mu++) x.x[mu] /= a->block[mu];
    for (int k = 0; k < BATCH * COLOURS; k++)
      for (size_t i = 0; i < length; i++) {
        const int spin = fine->shape.spins == 1 ? odd : 2 * i >= length;
        const size_t there =
          naive_offset(coarse, naive_site(coarse->size, x), k / COLOURS) + (size_t)(spin * COLOURS + k % COLOURS);
        const size_t here = naive_offset(fine, site, k / COLOURS) + i;
        const double complex entry = basis->values[naive_offset(basis, site, k % COLOURS) + i];
        t->prolonged->values[here] += entry * coarse->values[there];
        t->restricted->values[there] += taken ? conj(entry) * fine->values[here] : 0;
      }
  }
}

/* From Wilson spinors to two parities, from staggered ones to all sites, and from a coarse level to the next. */
static lq_status prepare_transfer(lq_checker *c, int spins, transfer *t) {
  lq_check_case(c, "a fine field of %d spins in %d bits, a basis in %d, depth %d%s", spins, t->bits, t->basis_bits,
                t->call.depth, t->split ? ", the second of two blocks" : "");
  const int *size = spins == 2 ? even_size : lq_check_size;
  const int *block = spins == 4 ? (const int[]){ 2, 3, 2, 5 } : (const int[]){ 2, 2, 2, 2 };
  const int coarse_bits = t->bits < 64 && lq_check_can(c, LQ_CAN_32_BITS) ? 32 : 64;
  int coarse_size[4];
  for (int mu = 0; mu < 4; mu++) coarse_size[mu] = size[mu] / block[mu];
  memcpy(t->call.block, block, sizeof t->call.block);
  naive_shape shape = { COLOURS, 1, 1, spins, spins == 2 ? COLOURS : 3 };
  const naive_field *basis = lq_check_keep(c, naive_field_random(size, shape, 1));
  shape.batch = BATCH;
  const naive_field *fine = lq_check_keep(c, naive_field_random(size, shape, 2));
  const naive_field *coarse = coarse_values(c, coarse_size, BATCH, 3);
  lq_array *array = NULL;
  LQ_TRY(upload(c, basis, t->split, LQ_SITES_ODD, t->basis_bits, &array));
  LQ_TRY(upload(c, fine, t->split, LQ_SITES_ODD, t->bits, &t->fine));
  for (int part = 0; part < (spins == 4 ? 2 : 1); part++) {
    LQ_TRY(upload(c, coarse, t->split, spins == 4 ? (lq_sites)part : LQ_SITES_ALL, coarse_bits, &t->coarse[part]));
    t->call.coarse[part] = t->coarse[part]->buffer;
  }
  t->call.struct_size = sizeof t->call;
  t->call.basis = array->buffer;
  t->call.fine = t->fine->buffer;
  t->prolonged = lq_check_keep(c, naive_field_zero(size, shape));
  t->restricted = lq_check_keep(c, naive_field_sum(t->call.accumulate, coarse, 0, coarse));
  naive_transfer(t, basis, fine, coarse);
  return LQ_OK;
}

static lq_status check_one_transfer(lq_checker *c, bool prolong, int spins, transfer t) {
  const int precision = MIN(t.bits, t.basis_bits);
  if ((spins == 1 && !lq_check_can(c, LQ_CAN_STAGGERED)) || (spins == 2 && t.bits == 16)) return LQ_OK;
  LQ_TRY(prepare_transfer(c, spins, &t));
  LQ_TRY((prolong ? multigrid_ops(c)->prolong : multigrid_ops(c)->restrict_to)(c->device, &t.call));
  if (prolong) return lq_check_spinor_is(c, t.fine, t.prolonged, precision);
  for (int part = 0; part < 2 && t.coarse[part]; part++)
    LQ_TRY(lq_check_spinor_is(c, t.coarse[part], t.restricted, precision));
  return LQ_OK;
}

static lq_status check_transfers(lq_checker *c, bool prolong) {
  int turn = 0;
  for (int bits = 0; lq_check_next_precision(c, &bits);)
    for (int basis = 0; lq_check_next_precision(c, &basis);)
      for (int spins = 4; spins > 0 && basis <= bits; spins /= 2, turn++) {
        const lq_aggregation partial = { .face = turn % 8, .depth = 1, .accumulate = true };
        LQ_TRY(check_one_transfer(c, prolong, spins, (transfer){ .bits = bits, .basis_bits = basis }));
        if (!prolong)
          LQ_TRY(check_one_transfer(c, false, spins, (transfer){ partial, .bits = bits, .basis_bits = basis }));
      }
  if (!lq_backend_table(c->backend, LQ_TABLE_HALO)) return LQ_OK;
  return check_one_transfer(c, prolong, 4, (transfer){ .bits = 64, .basis_bits = 64, .split = SECOND_IN_T });
}

static lq_status check_restrict(lq_checker *c) { return check_transfers(c, false); }
static lq_status check_prolong(lq_checker *c) { return check_transfers(c, true); }

static void naive_coarse_hop(const lq_coarse_hop *hop, naive_field *out, const naive_field *matrices,
                             const naive_field *in) {
  for (size_t site = 0; site < naive_volume(in->size); site++)
    for (int face = hop->first_face; face < hop->first_face + MAX(hop->faces, 1); face++) {
      const int step = !hop->faces ? 0 : face % 2 ? -1 : 1;
      const size_t from = naive_site(in->size, naive_step(naive_point_of(in->size, site), face / 2, step));
      for (int v = 0; v < BATCH; v++)
        for (int j = 0; j < ROWS; j++)
          for (size_t i = 0; i < ROWS; i++)
            out->values[naive_offset(out, site, v) + i] +=
              hop->scale * matrices->values[naive_offset(matrices, site, face * ROWS + j) + i] *
              in->values[naive_offset(in, from, v) + (size_t)j];
    }
}

/* The neighbour on every side is the block itself, or the first of two. */
static lq_status fetch_ghosts(lq_checker *c, const naive_field *values, const lq_buffer_desc *desc, unsigned split,
                              lq_coarse_hop *hop) {
  size_t bytes[8] = { 0 };
  lq_exchange *exchange = NULL;
  lq_lattice *neighbour = lattice_for(c, values->size, split, 0);
  lq_array *in = NULL;
  LQ_TRY(lq_check_spinor(c, neighbour, values, desc->sites, desc->precision, &in));
  multigrid_ops(c)->coarse_bytes(c->device, in->buffer, bytes);
  LQ_TRY(lq_exchange_find(neighbour, c->backend, bytes, &exchange));
  hop->ghosts = exchange->channel;
  LQ_TRY(multigrid_ops(c)->coarse_pack(c->device, in->buffer, exchange->channel));
  LQ_TRY(lq_exchange_start(exchange));
  return lq_exchange_finish(exchange);
}

static lq_status check_one_hop(lq_checker *c, lq_sites sites, unsigned split, int first_face, int faces, int bits,
                               int matrix_bits) {
  lq_check_case(c, "%s, %d faces from %d on, %d bits, matrices of %d bits",
                sites == LQ_SITES_ALL ? "all sites" : "one parity", faces, first_face, bits, matrix_bits);
  if (split) lq_check_detail(c, "%s", split < 16 ? "its own neighbour" : "the second of two blocks");
  const int *size = sites == LQ_SITES_ALL ? odd_size : even_size;
  const naive_field *matrices = coarse_values(c, size, faces ? 8 * ROWS : ROWS, 1);
  const naive_field *values = coarse_values(c, size, BATCH, 2);
  naive_field *want = coarse_values(c, size, BATCH, 3);
  lq_array *in = NULL;
  lq_array *out = NULL;
  lq_array *stored = NULL;
  LQ_TRY(upload(c, values, split, faces && sites != LQ_SITES_ALL ? (lq_sites)(1 - sites) : sites, bits, &in));
  LQ_TRY(upload(c, want, split, sites, bits, &out));
  LQ_TRY(upload(c, matrices, split, sites, matrix_bits, &stored));
  lq_coarse_hop hop = {
    sizeof hop, out->buffer, in->buffer, out->buffer, stored->buffer, -0.5, first_face, faces, NULL
  };
  if (split) LQ_TRY(fetch_ghosts(c, values, &in->desc, split, &hop));
  if (!faces) hop.out = in->buffer;
  LQ_TRY(multigrid_ops(c)->coarse_hop(c->device, &hop));
  naive_coarse_hop(&hop, want, matrices, values);
  return lq_check_spinor_is(c, faces ? out : in, want, MIN(bits, matrix_bits));
}

static lq_status check_hop_in(lq_checker *c, int bits) {
  for (int matrix_bits = 0; lq_check_next_precision(c, &matrix_bits);) {
    if (matrix_bits > bits) continue;
    LQ_TRY(check_one_hop(c, LQ_SITES_EVEN, 0, 0, 8, bits, matrix_bits));
    LQ_TRY(check_one_hop(c, LQ_SITES_ODD, 0, 0, 0, bits, matrix_bits));
  }
  LQ_TRY(check_one_hop(c, LQ_SITES_ODD, 0, 5, 1, bits, bits));
  return check_one_hop(c, LQ_SITES_ALL, 0, 0, 8, bits, bits);
}

static lq_status check_pack_in(lq_checker *c, int bits) {
  LQ_TRY(check_one_hop(c, LQ_SITES_ODD, 15, 0, 8, bits, bits));
  LQ_TRY(check_one_hop(c, LQ_SITES_EVEN, SECOND_IN_Z, 0, 8, bits, bits));
  return check_one_hop(c, LQ_SITES_ALL, 5, 0, 8, bits, bits);
}

static lq_status check_randomize_in(lq_checker *c, int bits) {
  for (int spins = 2; spins <= 4; spins += 2) {
    lq_check_case(c, "%d spins, %d bits", spins, bits);
    naive_field *zero = lq_check_keep(c, naive_field_zero(even_size, (naive_shape){ BATCH, 1, 1, spins, 3 }));
    const size_t length = naive_field_length(zero);
    lq_array *out = NULL;
    double *drawn[3];
    LQ_TRY(upload(c, zero, 0, LQ_SITES_ODD, bits, &out));
    for (int i = 0; i < 3; i++) {
      LQ_TRY(multigrid_ops(c)->randomize(c->device, out->buffer, i < 2 ? 7 : 8));
      LQ_TRY(lq_check_read(c, out, &drawn[i]));
    }
    double sum = 0;
    for (size_t i = 0; i < length; i++) sum += fabs(drawn[0][i]) <= 1 ? drawn[0][i] : NAN;
    LQ_TRY(lq_check_that(fabs(sum) < 5 * sqrt((double)length), "the reals are not spread evenly from -1 to 1"));
    LQ_TRY(lq_check_that(naive_difference(drawn[0], drawn[1], length) == 0, "one seed gives two fields"));
    LQ_TRY(lq_check_that(naive_difference(drawn[0], drawn[2], length) > 1, "two seeds give one field"));
    if (!lq_backend_table(c->backend, LQ_TABLE_HALO)) continue;
    lq_check_detail(c, "the second of two blocks against the whole");
    lq_array *block = NULL;
    LQ_TRY(upload(c, zero, SECOND_IN_Z, LQ_SITES_ODD, bits, &block));
    LQ_TRY(multigrid_ops(c)->randomize(c->device, block->buffer, 7));
    naive_field_set_block(zero, &out->desc.geometry, LQ_SITES_ODD, drawn[0]);
    LQ_TRY(lq_check_spinor_is(c, block, zero, bits));
  }
  return LQ_OK;
}

static void naive_add_diagonal(naive_field *matrices, double diagonal) {
  for (size_t site = 0; site < naive_volume(matrices->size); site++)
    for (int j = 0; j < ROWS; j++) matrices->values[naive_offset(matrices, site, j) + (size_t)j] += diagonal;
}

static lq_status check_add_diagonal_in(lq_checker *c, int bits) {
  naive_field *want = coarse_values(c, even_size, ROWS, 1);
  lq_array *matrices = NULL;
  LQ_TRY(upload(c, want, 0, LQ_SITES_ODD, bits, &matrices));
  LQ_TRY(multigrid_ops(c)->add_diagonal(c->device, matrices->buffer, 0.5));
  naive_add_diagonal(want, 0.5);
  return lq_check_spinor_is(c, matrices, want, bits);
}

/* A matrix is stored by columns, and the inverse of a transpose is the transpose of the inverse. */
static lq_status check_invert_in(lq_checker *c, int bits) {
  naive_field *values = coarse_values(c, even_size, ROWS, 1);
  naive_field *want = coarse_values(c, even_size, ROWS, 2);
  naive_add_diagonal(values, 12);
  lq_array *matrices = NULL;
  lq_array *scratch = NULL;
  LQ_TRY(upload(c, values, 0, LQ_SITES_ODD, bits, &matrices));
  LQ_TRY(upload(c, want, 0, LQ_SITES_ODD, bits, &scratch));
  LQ_TRY(multigrid_ops(c)->invert(c->device, matrices->buffer, scratch->buffer));
  for (size_t site = 0; site < naive_volume(even_size); site++)
    naive_invert(ROWS, want->values + naive_offset(want, site, 0), values->values + naive_offset(values, site, 0));
  return lq_check_spinor_is(c, matrices, want, bits);
}

static lq_status check_largest_in(lq_checker *c, int bits) {
  for (int bad = 0; bad < 2; bad++) {
    naive_field *values = coarse_values(c, odd_size, ROWS, 1);
    values->values[naive_field_length(values) - 1] = CMPLX(0.5, bad ? NAN : -3);
    lq_array *array = NULL;
    double largest = 0;
    LQ_TRY(upload(c, values, 0, LQ_SITES_ALL, bits, &array));
    LQ_TRY(multigrid_ops(c)->largest(c->device, array->buffer, &largest));
    LQ_TRY(
      lq_check_that(bad ? largest > 1e30 : largest == 3, bad ? "it is not huge for NaN" : "it is not the largest"));
  }
  return LQ_OK;
}

/* G = U^+ U for a chosen U. The last G is zero, so that it loses every pivot and gives the unit matrix. */
static lq_status check_cholesky_in(lq_checker *c, int bits) {
  enum { ENTRIES = COLOURS * COLOURS };
  naive_field *gram = coarse_values(c, odd_size, COLOURS, 1);
  naive_field *want = coarse_values(c, odd_size, COLOURS, 2);
  const size_t count = 2 * naive_volume(odd_size);
  for (size_t k = 0; k < count; k++) {
    const bool zero = k == count - 1;
    size_t at[ENTRIES];
    double complex m[4][ENTRIES]; /* U, U^+, G and U^-1 */
    for (int i = 0; i < ENTRIES; i++) {
      const int row = i / COLOURS;
      at[i] = naive_offset(gram, k / 2, i % COLOURS) + k % 2 * COLOURS + (size_t)row;
      const double complex drawn = zero ? 0 : gram->values[at[i]];
      m[0][i] = row < i % COLOURS ? drawn : row == i % COLOURS ? 1 + 3 * cabs(drawn) : 0;
    }
    naive_adjoint(COLOURS, m[1], m[0]);
    naive_multiply(COLOURS, m[2], m[1], m[0]);
    naive_invert(COLOURS, m[3], m[0]);
    for (int i = 0; i < ENTRIES; i++) {
      gram->values[at[i]] = zero ? 0 : m[2][i];
      want->values[at[i]] = m[3][i];
    }
  }
  lq_array *array = NULL;
  double lost = NAN;
  LQ_TRY(upload(c, gram, 0, LQ_SITES_ALL, bits, &array));
  LQ_TRY(multigrid_ops(c)->inverse_cholesky(c->device, array->buffer, 1e-10, &lost));
  LQ_TRY(lq_check_spinor_is(c, array, want, bits));
  return lq_check_that(lost == COLOURS, "`lost` is not the number of pivots below the threshold");
}

static lq_status check_hop(lq_checker *c) { return for_coarse_bits(c, check_hop_in); }
static lq_status check_pack(lq_checker *c) { return for_coarse_bits(c, check_pack_in); }
static lq_status check_add_diagonal(lq_checker *c) { return for_coarse_bits(c, check_add_diagonal_in); }
static lq_status check_invert(lq_checker *c) { return for_coarse_bits(c, check_invert_in); }
static lq_status check_largest(lq_checker *c) { return for_coarse_bits(c, check_largest_in); }
static lq_status check_cholesky(lq_checker *c) { return for_coarse_bits(c, check_cholesky_in); }

static lq_status check_randomize(lq_checker *c) {
  for (int bits = 0; lq_check_next_precision(c, &bits);) LQ_TRY(check_randomize_in(c, bits));
  return LQ_OK;
}

const lq_check lq_multigrid_checks[] = {
  { "multigrid.restrict_to", LQ_NEEDS_BUFFERS, check_restrict },
  { "multigrid.prolong", LQ_NEEDS_BUFFERS, check_prolong },
  { "multigrid.coarse_hop", LQ_NEEDS_BUFFERS, check_hop },
  { "multigrid.coarse_bytes multigrid.coarse_pack", "multigrid.coarse_hop halo.channel_send", check_pack },
  { "multigrid.randomize", LQ_NEEDS_BUFFERS, check_randomize },
  { "multigrid.add_diagonal", LQ_NEEDS_BUFFERS, check_add_diagonal },
  { "multigrid.invert", LQ_NEEDS_BUFFERS, check_invert },
  { "multigrid.largest", LQ_NEEDS_BUFFERS, check_largest },
  { "multigrid.inverse_cholesky", LQ_NEEDS_BUFFERS, check_cholesky },
  { NULL, NULL, NULL },
};
