/* The stencil table: the Wilson hop and the site-local term. */
#include "example.h"

#include <string.h>

/* In the DeGrand-Rossi basis, row s of g_mu has one entry. For s = 0, 1 it is entry[mu][s], in column partner[mu][s],
 * and the other two rows follow because g_mu is Hermitian. */
static const int partner[4][2] = { { 3, 2 }, { 3, 2 }, { 2, 3 }, { 2, 3 } };
static const double complex entry[4][2] = { { I, I }, { -1, 1 }, { I, -I }, { 1, 1 } };

/* sum += phase (1 + sign g_mu) link in. The spin matrix has rank 2, so the link multiplies two rows only. */
static void add_neighbour(double complex sum[12], const double complex link[9], const double complex in[12], int mu,
                          double sign, double phase) {
  for (int s = 0; s < 2; s++) {
    const double complex gamma = sign * entry[mu][s];
    const int other = partner[mu][s];
    double complex half[3];
    for (int b = 0; b < 3; b++) half[b] = phase * (in[3 * s + b] + example_times(gamma, in[3 * other + b]));
    for (int a = 0; a < 3; a++) {
      double complex moved = 0;
      for (int b = 0; b < 3; b++) moved += example_times(link[3 * a + b], half[b]);
      sum[3 * s + a] += moved;
      sum[3 * other + a] += example_times(conj(gamma), moved);
    }
  }
}

static void find_coordinates(const lq_buffer_desc *desc, size_t site, int x[4]) {
  size_t rest = 2 * site;
  for (int mu = 0; mu < 4; mu++) {
    x[mu] = (int)(rest % (size_t)desc->geometry.local[mu]);
    rest /= (size_t)desc->geometry.local[mu];
  }
  x[0] += (x[1] + x[2] + x[3] + (int)desc->sites) % 2;
}

/* The number of the site behind a face. Without the halo table the block is the whole lattice, and wraps around. */
static size_t find_neighbour(const int size[4], const int x[4], int face, bool *wraps) {
  size_t number = 0;
  for (int mu = 3; mu >= 0; mu--) {
    const int moved = x[mu] + (mu != face / 2 ? 0 : face % 2 ? -1 : 1);
    if (mu == face / 2) *wraps = moved < 0 || moved == size[mu];
    number = number * (size_t)size[mu] + (size_t)((moved + size[mu]) % size[mu]);
  }
  return number / 2;
}

static void hop_site(const lq_hop *hop, size_t site) {
  const lq_buffer_desc *desc = &hop->out->desc;
  const double complex *links = hop->links->data + example_index(hop->links, 0, site);
  int x[4];
  size_t neighbour[8];
  bool wraps[8] = { false };
  find_coordinates(desc, site, x);
  for (int face = 0; face < 8; face++) neighbour[face] = find_neighbour(desc->geometry.local, x, face, &wraps[face]);

  for (size_t vector = 0; vector < hop->out->vectors; vector++) {
    double complex sum[12] = { 0 };
    for (int face = 0; face < 8; face++) {
      const double sign = (face % 2 == 1) != hop->dagger ? 1 : -1;
      const double phase = wraps[face] ? hop->phase[face / 2][0] : 1; /* real without LQ_CAN_COMPLEX_PHASES */
      add_neighbour(sum, links + 9 * (size_t)face, hop->in->data + example_index(hop->in, vector, neighbour[face]),
                    face / 2, sign, phase);
    }
    memcpy(hop->out->data + example_index(hop->out, vector, site), sum, sizeof sum);
  }
}

static lq_status apply_hop(lq_device *device, const lq_hop *hop) {
  (void)device;
  for (size_t site = 0; site < hop->out->sites; site++) hop_site(hop, site);
  return LQ_OK;
}

/* sum += block in, for a Hermitian block: 6 diagonal reals, then the entries below the diagonal by columns. */
static void add_block(double complex sum[6], const double complex block[18], const double complex in[6]) {
  const double complex *below = block + 3;
  for (int column = 0; column < 6; column++) {
    sum[column] += (column % 2 ? cimag(block[column / 2]) : creal(block[column / 2])) * in[column];
    for (int row = column + 1; row < 6; row++, below++) {
      sum[row] += example_times(*below, in[column]);
      sum[column] += example_times(conj(*below), in[row]);
    }
  }
}

/* Without LQ_CAN_TWIST a term has no `twist` and no `then`. */
static lq_status apply_local(lq_device *device, lq_buffer *out, const lq_site_term *term, const lq_buffer *in) {
  (void)device;
  for (size_t vector = 0; vector < out->vectors; vector++)
    for (size_t site = 0; site < out->sites; site++) {
      const double complex *spinor = in->data + example_index(in, vector, site);
      double complex sum[12];
      for (int i = 0; i < 12; i++) sum[i] = term->diagonal * spinor[i];
      for (size_t half = 0; half < 2 && term->clover; half++)
        add_block(sum + 6 * half, term->clover->data + example_index(term->clover, 0, site) + 18 * half,
                  spinor + 6 * half);
      memcpy(out->data + example_index(out, vector, site), sum, sizeof sum);
    }
  return LQ_OK;
}

const lq_stencil_ops example_stencil_ops = { LQ_TABLE_HEAD(lq_stencil_ops), .hop = apply_hop, .local = apply_local };
