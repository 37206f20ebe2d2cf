/* Conformance of the layout table. */
#include "core/check/checker.h"

static const lq_layout_ops *layout_ops(const lq_checker *c) { return lq_backend_table(c->backend, LQ_TABLE_LAYOUT); }

typedef struct plain_memory {
  const lq_checker *checker;
  void *data;
  size_t bytes;
} plain_memory;

static void release(void *data) {
  plain_memory *memory = data;
  if (memory->data) layout_ops(memory->checker)->release(memory->checker->device, memory->data, memory->bytes);
  g_free(memory);
}

static lq_status upload(lq_checker *c, const void *host, size_t bytes, void **out) {
  plain_memory *memory = lq_check_keep_with(c, g_new(plain_memory, 1), release);
  *memory = (plain_memory){ c, NULL, bytes };
  LQ_TRY(layout_ops(c)->allocate(c->device, bytes, &memory->data));
  LQ_TRY(lq_check_that(memory->data != NULL, "`allocate` succeeded, and gave no memory"));
  *out = memory->data;
  return layout_ops(c)->upload(c->device, *out, host, bytes);
}

static lq_status check_memory(lq_checker *c) {
  enum { LENGTH = 1001 };
  const double *want = lq_check_random(c, LENGTH, 1);
  double *got = lq_check_random(c, LENGTH, 2);
  void *memory = NULL;
  LQ_TRY(upload(c, want, LENGTH * sizeof *want, &memory));
  LQ_TRY(layout_ops(c)->download(c->device, got, memory, LENGTH * sizeof *got));
  return lq_check_that(naive_difference(got, want, LENGTH) == 0, "what comes down is not what went up");
}

/* A buffer and an array, each as doubles on the host. A clover term's diagonal is the second half of the array. */
typedef struct move {
  lq_layout_map map;
  lq_buffer_desc desc;
  int extent[LQ_INDICES];
  double *buffer, *array;
  size_t length; /* of the array */
} move;

static double sign_of(const move *m, naive_point x, int mu) {
  int flips = m->map.time_sign && mu == 3 && x.x[3] == lq_check_size[3] - 1;
  for (int nu = 0; nu < 4; nu++) flips += (int)(m->map.sign_mask[mu] >> nu & 1) * x.x[nu];
  flips += m->map.milc_sign * x.x[3] * (x.x[0] + x.x[1] + x.x[2]);
  return flips % 2 ? -1 : 1;
}

/* The place in the array of each real of one block, in the canonical order, and its sign. */
static int place_reals(const move *m, int64_t start, int64_t place[36], double sign[36]) {
  const int64_t *stride = m->map.stride;
  const bool clover = m->desc.kind == LQ_BUFFER_CLOVER;
  const int columns = m->extent[LQ_INDEX_COLUMN];
  const int count = clover ? 36 : 2 * m->extent[LQ_INDEX_ROW] * columns;
  for (int i = 0; i < count; i++) {
    const int64_t part = i % 2 * stride[LQ_INDEX_IMAGINARY];
    sign[i] = clover && i >= 6 && m->map.negate[i % 2] >> (i / 2 - 3) & 1 ? -1 : 1;
    place[i] =
      start + (!clover ? i / 2 / columns * stride[LQ_INDEX_ROW] + i / 2 % columns * stride[LQ_INDEX_COLUMN] + part
               : i < 6 ? (int64_t)m->length / 2 + m->map.position[i] * stride[LQ_INDEX_ROW]
                       : m->map.position[3 + i / 2] * stride[LQ_INDEX_COLUMN] + part);
  }
  return count;
}

static void move_block(const move *m, naive_point x, int block, int64_t start, double *values) {
  int64_t place[36];
  double sign[36];
  double from[36] = { 0 };
  const int count = place_reals(m, start, place, sign);
  const int mu = m->desc.kind == LQ_BUFFER_GAUGE ? block : 0;
  for (int i = 0; i < count; i++) from[i] = m->map.to_buffer ? m->array[place[i]] : values[i];
  for (int i = 0; i < count; i++) {
    double value = m->desc.spins == 4 ? 0 : from[i];
    for (int s = 0; s < 4 && m->desc.spins == 4; s++) value += m->map.spin[i / 6][s] * from[6 * s + i % 6];
    *(m->map.to_buffer ? &values[i] : &m->array[place[i]]) = m->map.factor[mu] * sign_of(m, x, mu) * sign[i] * value;
  }
}

static void naive_move(const move *m, int all_blocks) {
  const int64_t *stride = m->map.stride;
  const int slices = m->desc.flavours * m->desc.ls;
  const size_t length = lq_buffer_site_length(&m->desc);
  g_autoptr(GArray) sites = naive_block_sites(&m->desc.geometry, m->desc.sites);
  for (size_t n = 0; n < sites->len; n++) {
    const size_t site = g_array_index(sites, size_t, n);
    const naive_point x = naive_point_of(lq_check_size, site);
    const int64_t start = naive_covers(LQ_SITES_ODD, x) * stride[LQ_INDEX_PARITY] +
                          (int64_t)(m->map.lexicographic ? site : site / 2) * stride[LQ_INDEX_SITE];
    for (int k = 0; k < m->map.blocks * slices; k++)
      move_block(m, x, m->map.first_block + k / slices,
                 start + k / slices * stride[LQ_INDEX_BLOCK] + k % slices / m->desc.ls * stride[LQ_INDEX_FLAVOUR] +
                   k % m->desc.ls * stride[LQ_INDEX_S],
                 m->buffer + n * length +
                   (size_t)(m->map.first_block * slices + k) * (length / (size_t)(all_blocks * slices)));
  }
}

/* The indices run in an order that no application has, with a gap after the fastest, which must keep its values. */
static void choose_strides(move *m) {
  static const lq_index order[] = { LQ_INDEX_ROW,     LQ_INDEX_S,      LQ_INDEX_IMAGINARY, LQ_INDEX_SITE,
                                    LQ_INDEX_FLAVOUR, LQ_INDEX_COLUMN, LQ_INDEX_PARITY,    LQ_INDEX_BLOCK };
  const bool clover = m->desc.kind == LQ_BUFFER_CLOVER;
  m->extent[LQ_INDEX_PARITY] = m->map.lexicographic ? 1 : 2;
  m->extent[LQ_INDEX_SITE] = (int)naive_volume(lq_check_size) / m->extent[LQ_INDEX_PARITY];
  m->extent[LQ_INDEX_BLOCK] = m->map.blocks;
  m->extent[LQ_INDEX_FLAVOUR] = m->desc.flavours;
  m->extent[LQ_INDEX_S] = m->desc.ls;
  m->extent[LQ_INDEX_ROW] = clover ? 6 : m->desc.kind == LQ_BUFFER_GAUGE ? 3 : m->desc.spins;
  m->extent[LQ_INDEX_COLUMN] = clover ? 15 : 3;
  m->extent[LQ_INDEX_IMAGINARY] = 2;
  m->length = 1;
  for (int i = 0; i < LQ_INDICES; i++) {
    m->map.stride[order[i]] = m->extent[order[i]] > 1 ? (int64_t)m->length : 0;
    m->length *= (size_t)m->extent[order[i]] + (i == 0);
  }
  m->length *= clover ? 2 : 1;
}

static lq_status check_one_way(lq_checker *c, move m, int all_blocks) {
  const size_t length = lq_buffer_site_count(&m.desc) * lq_buffer_site_length(&m.desc);
  const bool narrow = m.map.precision == 32;
  const size_t bytes = m.length * (narrow ? sizeof(float) : sizeof(double));
  m.buffer = lq_check_random(c, length, 1);
  m.array = lq_check_random(c, m.length, 2);
  double *got = lq_check_keep(c, g_new0(double, m.length));
  float *floats = lq_check_keep(c, g_new(float, m.length));
  for (size_t i = 0; i < m.length && narrow; i++) floats[i] = (float)m.array[i];
  lq_array *array = NULL;
  LQ_TRY(lq_check_array(c, &m.desc, m.buffer, &array));
  LQ_TRY(upload(c, narrow ? (void *)floats : m.array, bytes, &m.map.array));
  if (m.desc.kind == LQ_BUFFER_CLOVER) m.map.diagonal = (char *)m.map.array + bytes / 2;
  LQ_TRY(layout_ops(c)->move(c->device, array->buffer, &m.map));
  naive_move(&m, all_blocks);
  LQ_TRY(layout_ops(c)->download(c->device, narrow ? (void *)floats : got, m.map.array, bytes));
  for (size_t i = 0; i < m.length && narrow; i++) got[i] = floats[i];
  LQ_TRY(lq_check_values(got, m.array, m.length, m.map.precision, "the array"));
  LQ_TRY(lq_check_read(c, array, &got));
  return lq_check_values(got, m.buffer, length, m.map.precision, "the buffer");
}

static lq_status check_map(lq_checker *c, const char *name, lq_buffer_kind kind, naive_shape shape, lq_layout_map map) {
  const bool gauge = kind == LQ_BUFFER_GAUGE;
  for (int to_buffer = 0; to_buffer < 2; to_buffer++) {
    lq_check_case(c, "%s, %s an array of %d bits", name, to_buffer ? "from" : "to", map.precision);
    move m = { .map = map,
               .desc = lq_check_spinor_desc(lq_check_lattice(c, 0), shape, gauge ? LQ_SITES_ALL : LQ_SITES_ODD, 64) };
    m.desc.kind = kind;
    m.map.struct_size = sizeof m.map;
    m.map.to_buffer = to_buffer;
    choose_strides(&m);
    LQ_TRY(check_one_way(c, m, gauge ? 4 : kind == LQ_BUFFER_CLOVER ? 2 : shape.batch));
  }
  return LQ_OK;
}

static lq_status check_move(lq_checker *c) {
  const naive_shape plain = { 1, 1, 1, 1, 3 };
  const bool rich = lq_check_can(c, LQ_CAN_GPARITY | LQ_CAN_FIFTH_DIMENSION);
  lq_layout_map map = { .precision = 64, .first_block = 1, .blocks = 1, .factor = { -0.5 } };
  memcpy(map.spin, lq_check_random(c, 16, 3), sizeof map.spin);
  LQ_TRY(check_map(c, "spinors", LQ_BUFFER_SPINOR, (naive_shape){ 2, 1 + rich, 1 + rich, 4, 3 }, map));
  map = (lq_layout_map){ .precision = 32, .blocks = 2, .lexicographic = true, .factor = { 2 }, .milc_sign = true };
  if (lq_check_can(c, LQ_CAN_STAGGERED))
    LQ_TRY(check_map(c, "staggered spinors", LQ_BUFFER_SPINOR, (naive_shape){ 2, 1, 1, 1, 3 }, map));
  map = (lq_layout_map){ .precision = 64,
                         .first_block = 1,
                         .blocks = 3,
                         .factor = { 1, 2, -1, 0.5 },
                         .sign_mask = { 8, 9, 11, 4 },
                         .time_sign = true };
  if (lq_backend_table(c->backend, LQ_TABLE_GAUGE)) LQ_TRY(check_map(c, "links", LQ_BUFFER_GAUGE, plain, map));
  map = (lq_layout_map){ .precision = 32, .blocks = 2, .factor = { 0.5 }, .negate = { 0x1234, 0x4321 } };
  for (int i = 0; i < 21; i++) map.position[i] = i < 6 ? 5 - i : 7 * i % 15;
  return check_map(c, "a clover term", LQ_BUFFER_CLOVER, plain, map);
}

const lq_check lq_layout_checks[] = {
  { "layout.allocate layout.release layout.upload layout.download", "", check_memory },
  { "layout.move", LQ_NEEDS_BUFFERS " layout.upload", check_move },
  { NULL, NULL, NULL },
};
