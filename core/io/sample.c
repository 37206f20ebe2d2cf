#include "core/io/sample.h"

#include "core/io/census.h"
#include "core/io/decimal.h"

#include <complex.h>
#include <math.h>

/* A sample has the three plaquettes along one direction at each of its sites. Its noise is then 0.012. */
enum { MOST_SITES = 128, PLAQUETTES = 3 * MOST_SITES, CORNERS = 4, ORDERS = 24, ANYWHERE = -1 };

static const double noise_of_one = 0.236; /* the root of 1 / 18: of Re tr U / 3 for a random U */
static const double clear_deviations = 6;

typedef struct sample {
  int size[4];
  int along;
  int layer;      /* the sites' coordinate in that direction, or ANYWHERE */
  bool conjugate; /* the links of the next layer */
  bool one_plane; /* that of this direction and the next, at three times as many sites */
  double mean;
} sample;

typedef struct wanted {
  uint64_t place; /* among the file's links */
  size_t slot;
} wanted;

static int sites_of(const sample *s) {
  return (int)MIN(lq_size_volume(s->size) / (uint64_t)(s->layer == ANYWHERE ? 1 : s->size[s->along]), MOST_SITES);
}

/* Whether @p high is above @p low by more than chance allows. */
static bool is_clearly_above(const sample *high, const sample *low) {
  const double variance = (1.0 / sites_of(high) + 1.0 / sites_of(low)) / 3;
  return high->mean - low->mean > clear_deviations * noise_of_one * sqrt(variance);
}

/* The step is a prime beyond any extent, so that no site comes twice. */
static void find_site(const sample *s, int number, int x[4]) {
  uint64_t rest = (uint64_t)number * 2654435761U;
  for (int mu = 0; mu < 4; mu++) {
    const bool fixed = mu == s->along && s->layer != ANYWHERE;
    x[mu] = fixed ? s->layer : (int)(rest % (uint64_t)s->size[mu]);
    if (!fixed) rest /= (uint64_t)s->size[mu];
  }
}

/* Of the link in direction @p mu, one step along @p step from @p from, or for a negative step at that site. */
static uint64_t place_of(lq_link_order order, const int size[4], const int from[4], int step, int mu) {
  int x[4] = { LQ_SIZE_VALUES(from) };
  if (step >= 0) x[step] = (x[step] + 1) % size[step];
  const bool cells = order == LQ_ORDER_ODD_SITES;
  const bool behind = cells && (x[0] + x[1] + x[2] + x[3]) % 2 == 0;
  if (behind) x[mu] = (x[mu] + 1) % size[mu];
  uint64_t number = (uint64_t)x[3];
  for (int k = 0; k < 3; k++) {
    const int nu = lq_site_order(order) == LQ_X_FASTEST ? 2 - k : k;
    number = number * (uint64_t)size[nu] + (uint64_t)x[nu];
  }
  return (cells ? number / 2 * 8 : number * 4) + (uint64_t)lq_link_slot(order, mu) + behind;
}

static size_t list_links(lq_link_order order, const sample *s, wanted *list, size_t count) {
  for (int i = 0; i < 3 * sites_of(s); i++) {
    const int mu = s->along;
    const int nu = (mu + 1 + (s->one_plane ? 0 : i % 3)) % 4;
    const int corner[CORNERS][2] = { { -1, mu }, { mu, nu }, { -1, nu }, { nu, mu } };
    int x[4];
    find_site(s, s->one_plane ? i : i / 3, x);
    for (int k = 0; k < CORNERS; k++, count++)
      list[count] = (wanted){ place_of(order, s->size, x, corner[k][0], corner[k][1]), count };
  }
  return count;
}

static int by_place(const void *a, const void *b) {
  const uint64_t left = ((const wanted *)a)->place;
  const uint64_t right = ((const wanted *)b)->place;
  return (left > right) - (left < right);
}

/* In the file's order, since text can only be read forward. */
static lq_status read_links(const lq_input *input, const lq_gauge_header *header, wanted *list, size_t count,
                            double complex (*links)[9]) {
  lq_decimal_reader reader = { .input = input };
  double bytes[18];
  qsort(list, count, sizeof *list, by_place);
  for (size_t i = 0; i < count; i++) {
    const lq_span span = { header->offset + list[i].place * lq_link_bytes(header), lq_link_bytes(header) };
    if (i == 0 || list[i].place != list[i - 1].place)
      LQ_TRY(header->format == LQ_FORMAT_TEXT ? lq_decimal_fetch(&reader, &span, 1, bytes)
                                              : lq_input_get(input, span.offset, bytes, span.bytes));
    double *link = (double *)links[list[i].slot];
    lq_load_reals(link, (const uint8_t *)bytes, 6 * (size_t)header->rows, header->precision, header->big_endian);
    if (header->rows == 2) lq_link_complete(link);
  }
  return LQ_OK;
}

/* Re tr (u[0] u[1]) (u[2] u[3])^+ / 3 */
static double plaquette_of(double complex (*u)[9], bool conjugate) {
  double trace = 0;
  for (int i = 0; i < 9; i++) {
    double complex one_way = 0;
    double complex other_way = 0;
    for (int k = 0; k < 3; k++) {
      const double complex beyond = u[1][3 * k + i % 3];
      one_way += u[0][i / 3 * 3 + k] * (conjugate ? conj(beyond) : beyond);
      other_way += u[2][i / 3 * 3 + k] * u[3][3 * k + i % 3];
    }
    trace += creal(one_way * conj(other_way));
  }
  return trace / 3;
}

static lq_status take_means(const lq_input *input, const lq_gauge_header *header, sample *samples, size_t count) {
  g_autofree wanted *list = NULL;
  g_autofree double complex(*links)[9] = NULL;
  LQ_TRY(LQ_NEW_LOCAL(list, count * PLAQUETTES * CORNERS));
  size_t listed = 0;
  for (size_t i = 0; i < count; i++)
    listed = list_links(lq_format_get(header->format)->order, &samples[i], list, listed);
  LQ_TRY(LQ_NEW_LOCAL(links, listed));
  LQ_TRY(read_links(input, header, list, listed, links));
  double complex(*next)[9] = links;
  for (sample *s = samples; s < samples + count; s++)
    for (int i = 0; i < 3 * sites_of(s); i++, next += CORNERS)
      s->mean += plaquette_of(next, s->conjugate) / (3 * sites_of(s));
  return LQ_OK;
}

/* Four samples for each distinct order of the extents, of which the given one is the first. Returns their number. */
static size_t list_orders(const int size[4], sample samples[4 * ORDERS]) {
  size_t count = 0;
  for (int code = 0; code < ORDERS; code++) {
    sample s = { { LQ_SIZE_VALUES(size) }, .layer = ANYWHERE };
    for (int mu = 0, rest = code; mu < 3; rest /= 4 - mu, mu++) {
      const int chosen = s.size[mu + rest % (4 - mu)];
      s.size[mu + rest % (4 - mu)] = s.size[mu];
      s.size[mu] = chosen;
    }
    bool known = false;
    for (size_t i = 0; i < count; i += 4) known = known || lq_sizes_equal(samples[i].size, s.size);
    for (; s.along < 4 && !known; s.along++) samples[count++] = s;
  }
  return count;
}

/* Staggered phases negate the plaquettes, so only the magnitudes tell whether links join up. */
static lq_status take_magnitudes(const lq_input *input, const lq_gauge_header *header, sample *samples, size_t count) {
  LQ_TRY(take_means(input, header, samples, count));
  for (size_t i = 0; i < count; i++) samples[i].mean = fabs(samples[i].mean);
  return LQ_OK;
}

static const sample *weakest_of(const sample direction[4]) {
  const sample *weakest = direction;
  for (int mu = 1; mu < 4; mu++)
    if (direction[mu].mean < weakest->mean) weakest = &direction[mu];
  return weakest;
}

/* Split size[mu] into the extent in @p mu and the rest. That extent sets the distance to the neighbour in the next
 * direction, so the plaquettes of this plane pick it out. */
static lq_status split_extent(const lq_input *input, const lq_gauge_header *header, int mu, int size[4]) {
  g_autofree sample *trials = NULL;
  LQ_TRY(LQ_NEW_LOCAL(trials, LQ_MAX_EXTENT / 2));
  size_t count = 0;
  for (int extent = 2; extent <= LQ_MAX_EXTENT; extent += 2) {
    if (size[mu] % (extent << (3 - mu)) != 0) continue; /* the later extents are even too */
    trials[count] = (sample){ { LQ_SIZE_VALUES(size) }, mu, ANYWHERE, .one_plane = true };
    trials[count].size[mu] = extent;
    trials[count++].size[mu + 1] = size[mu] / extent;
  }
  LQ_TRY(take_magnitudes(input, header, trials, count));
  const sample *best = trials;
  for (size_t i = 1; i < count; i++)
    if (trials[i].mean > best->mean) best = &trials[i];
  memcpy(size, best->size, sizeof best->size);
  return LQ_OK;
}

/* Sample the likeliest of all sizes with the header's volume. That takes many more reads than the orders do. */
static lq_status search_size(const lq_input *input, const lq_gauge_header *header, sample direction[4]) {
  int size[4] = { (int)lq_size_volume(header->size), 1, 1, 1 };
  for (int mu = 0; mu < 3; mu++) LQ_TRY(split_extent(input, header, mu, size));
  for (int mu = 0; mu < 4; mu++) direction[mu] = (sample){ { LQ_SIZE_VALUES(size) }, mu, .layer = ANYWHERE };
  return take_magnitudes(input, header, direction, 4);
}

/* Any wrong size has the wrong distance between neighbours in some direction, though perhaps in only one. */
lq_status lq_sample_check_extents(const lq_input *input, const lq_gauge_header *header) {
  sample samples[4 * ORDERS];
  const size_t count = list_orders(header->size, samples);
  LQ_TRY(take_magnitudes(input, header, samples, count));
  const sample *given = weakest_of(samples);
  const sample *best = given;
  for (size_t i = 4; i < count; i += 4)
    if (weakest_of(samples + i)->mean > best->mean) best = weakest_of(samples + i);
  sample noise = *given;
  noise.mean = 0;
  sample found[4];
  const uint64_t volume = lq_size_volume(header->size);
  if (!is_clearly_above(best, &noise) && volume % 16 == 0 && volume <= INT_MAX) {
    LQ_TRY(search_size(input, header, found));
    best = weakest_of(found);
  }
  if (!is_clearly_above(best, given)) return LQ_OK;
  return lq_input_refuse(input,
                         "with the size " LQ_SIZE_FORMAT " its links do not join up: the plaquettes along %c are about "
                         "%.2f, where another size has %.2f; give --size " LQ_SIZE_FORMAT,
                         LQ_SIZE_VALUES(header->size), "xyzt"[given->along], given -> mean, best -> mean,
                         LQ_SIZE_VALUES(best->size));
}

static sample layer_of(const lq_gauge_header *header, int along, int layer, bool conjugate) {
  return (sample){ { LQ_SIZE_VALUES(header->size) }, along, layer, .conjugate = conjugate };
}

static lq_status find_gparity(const lq_input *input, const lq_gauge_header *header, lq_boundary_kind *kind) {
  for (int mu = 0; mu < 3; mu++) {
    sample across[2] = { layer_of(header, mu, header->size[mu] - 1, false),
                         layer_of(header, mu, header->size[mu] - 1, true) };
    LQ_TRY(take_means(input, header, across, 2));
    if (is_clearly_above(&across[1], &across[0])) *kind = LQ_BOUNDARY_GPARITY;
  }
  return LQ_OK;
}

/* Whether the x links of this slice are diagonal and equal, at a few sites. */
static lq_status is_uniform(const lq_input *input, const lq_gauge_header *header, int t, bool *uniform) {
  enum { LINKS = 8 };
  const sample slice = layer_of(header, 3, t, false);
  wanted list[LINKS];
  double complex links[LINKS][9];
  for (size_t i = 0; i < LINKS; i++) {
    int x[4];
    find_site(&slice, (int)i, x);
    list[i] = (wanted){ place_of(lq_format_get(header->format)->order, header->size, x, -1, 0), i };
  }
  LQ_TRY(read_links(input, header, list, LINKS, links));
  *uniform = links[0][0] != 0;
  for (int i = 0; i < 9 * LINKS; i++) *uniform = *uniform && links[i / 9][i % 9] == (i % 9 % 4 ? 0 : links[0][i % 9]);
  return LQ_OK;
}

/* With open-SF boundaries the first slice is not special, but the last does not lead to it. Zero links give exactly 0.
 */
static lq_status find_schroedinger(const lq_input *input, const lq_gauge_header *header, lq_boundary_kind *kind) {
  sample slices[2] = { layer_of(header, 3, header->size[3] - 2, false),
                       layer_of(header, 3, header->size[3] - 1, false) };
  bool uniform[2];
  LQ_TRY(take_means(input, header, slices, 2));
  for (int t = 0; t < 2; t++) LQ_TRY(is_uniform(input, header, t, &uniform[t]));
  if ((uniform[0] && !uniform[1]) || (slices[1].mean != 0 && is_clearly_above(&slices[0], &slices[1])))
    *kind = LQ_BOUNDARY_SCHROEDINGER;
  return LQ_OK;
}

lq_status lq_sample_find_boundary(const lq_input *input, const lq_gauge_header *header, lq_boundary_kind *kind) {
  *kind = LQ_BOUNDARY_USUAL;
  if (header->format == LQ_FORMAT_NERSC) return find_gparity(input, header, kind);
  return header->format == LQ_FORMAT_OPENQCD ? find_schroedinger(input, header, kind) : LQ_OK;
}
