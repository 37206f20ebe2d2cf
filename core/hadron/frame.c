#include "core/hadron/frame.h"

#include "core/gauge/run.h"
#include "core/hadron/hadron.h"

#include "kernels/momenta.h"

enum { MOMENTA_IN_A_LAUNCH = 64 }; /* which bounds the memory of the sums */

static lq_status check_line(lq_line line, lq_line first, const char *caller) {
  if (!line.op || !line.propagator) {
    lq_fail(LQ_ERR_ARGUMENT, "%s: a line's operator or propagator is NULL", caller);
    return LQ_ERR_ARGUMENT;
  }
  LQ_TRY(lq_propagator_is_whole(line.op, line.propagator, caller));
  return lq_fields_match(first.propagator, line.propagator, 0, caller);
}

lq_status lq_frame_init(lq_frame *frame, const lq_projection *projection, const lq_line *lines, int count,
                        const char *caller) {
  static const int at_rest[3] = { 0, 0, 0 };
  lq_projection *p = &frame->projection;
  for (int i = 0; i < count; i++) LQ_TRY(check_line(lines[i], lines[0], caller));
  frame->lattice = lines->op->lattice;
  LQ_TRY(lq_struct_read(p, sizeof *p, projection, caller));
  LQ_TRY(lq_place_check(p->source_at, frame->lattice->geometry.global));
  LQ_TRY(lq_momenta_check(p->momenta, p->momentum_count));
  if (p->momentum_count == 0) {
    p->momenta = at_rest;
    p->momentum_count = 1;
  }
  for (int mu = 0; mu < 4; mu++) {
    frame->behind[mu] = 1;
    for (int i = 0; i < count; i++)
      frame->behind[mu] *= lines[i].op->phase[mu][0] + (count == 2 && i == 1 ? -I : I) * lines[i].op->phase[mu][1];
  }
  return LQ_OK;
}

lq_status lq_frame_new_array(const lq_frame *frame, int slices, lq_array *out) {
  lq_backend *backend = NULL;
  lq_buffer_desc desc = lq_array_describe(frame->lattice, LQ_BUFFER_SPINOR, LQ_SITES_ALL, 64);
  desc.colours = 1;
  desc.batch = slices;
  LQ_TRY(lq_context_worker(frame->lattice->context, "kernels on copies of fermion fields", &backend));
  return lq_array_init(out, backend, &desc);
}

static size_t table_length(const lq_frame *frame) {
  const int *size = frame->lattice->geometry.global;
  return (size_t)size[0] + (size_t)size[1] + (size_t)size[2];
}

static void fill_table(const lq_frame *frame, long momentum, double complex *table) {
  const int *size = frame->lattice->geometry.global;
  const int *at = frame->projection.source_at;
  for (int mu = 0; mu < 3; mu++)
    for (int x = 0; x < size[mu]; x++) {
      const long turns = (long)frame->projection.momenta[3 * momentum + mu] * (x - at[mu]) % size[mu];
      *table++ = cexp(-2 * I * G_PI * (double)turns / size[mu]) * (x < at[mu] ? frame->behind[mu] : 1);
    }
}

/* One launch's sums, for the momenta from @p first on. */
typedef struct projected {
  const double *sums;
  int first, momenta;
  int channel_blocks, blocks;
} projected;

static void deliver(const lq_frame *frame, const projected *from, int channel, double *result) {
  const int length = frame->lattice->geometry.global[3];
  const int start = frame->projection.source_at[3];
  for (int p = 0; p < from->momenta; p++)
    for (int t = 0; t < length; t++) {
      const int slice = (start + t) % length;
      const long block =
        (long)slice * from->blocks + p / MOMENTA_AT_ONCE * from->channel_blocks + channel / CHANNELS_AT_ONCE;
      const double *sum = from->sums + block * PROJECTED_SUMS +
                          2L * (p % MOMENTA_AT_ONCE * CHANNELS_AT_ONCE + channel % CHANNELS_AT_ONCE);
      const double complex value = (sum[0] + I * sum[1]) * (slice < start ? frame->behind[3] : 1);
      double *entry = result + 2 * ((long)(from->first + p) * length + t);
      entry[0] += creal(value);
      entry[1] += cimag(value);
    }
}

static int blocks_of(int count, int block) { return (count + block - 1) / block; }

lq_status lq_frame_project(const lq_frame *frame, const lq_array *values, int parts, int channels,
                           double *const *results) {
  const int all = frame->projection.momentum_count;
  const int most = MIN(all, MOMENTA_IN_A_LAUNCH);
  const int channel_blocks = blocks_of(channels, CHANNELS_AT_ONCE);
  const size_t table_entries = table_length(frame) * (size_t)most;
  const size_t bins = (size_t)frame->lattice->geometry.global[3] * channel_blocks * blocks_of(most, MOMENTA_AT_ONCE);
  g_autofree double complex *tables = NULL;
  LQ_TRY(LQ_NEW(frame->lattice->context, tables, table_entries + bins * PROJECTED_SUMS / 2));
  double *sums = (double *)(tables + table_entries);
  for (int first = 0; first < all; first += most) {
    const int momenta = MIN(most, all - first);
    const projected from = { sums, first, momenta, channel_blocks,
                             channel_blocks * blocks_of(momenta, MOMENTA_AT_ONCE) };
    for (int p = 0; p < momenta; p++) fill_table(frame, first + p, tables + p * table_length(frame));
    LQ_TRY(
      LQ_ENQUEUE(project_momenta, .in = values, .tables = { (double *)tables, 2 * table_entries }, .channels = channels,
                 .parts = parts, .momenta = momenta, .sums = sums,
                 .over = { .count = from.blocks, .by_slice = true, .flops = 44.0 * MIN(momenta, MOMENTA_AT_ONCE) }));
    for (int channel = 0; channel < channels; channel++)
      if (results[channel]) deliver(frame, &from, channel, results[channel]);
  }
  return LQ_OK;
}

lq_status lq_frame_give_momentum(const lq_frame *frame, int time, lq_field *field) {
  const lq_geometry *geometry = &frame->lattice->geometry;
  const int start = frame->projection.source_at[3];
  const int slice = (start + time) % geometry->global[3];
  g_autofree double complex *table = NULL;
  LQ_TRY(LQ_NEW(frame->lattice->context, table, table_length(frame)));
  fill_table(frame, 0, table);
  for (int x = 0; x < geometry->global[0] && slice < start; x++) table[x] *= frame->behind[3];
  return LQ_ENQUEUE(give_momentum, .field = field, .table = { (double *)table, 2 * table_length(frame) }, .time = slice,
                    .over.count = field->shape.batch * field->shape.flavours);
}

lq_status lq_add_slice_norms(const lq_field *field, const int source_at[4], double *row) {
  const int length = field->lattice->geometry.global[3];
  g_autofree double *norms = NULL;
  LQ_TRY(LQ_NEW(field->lattice->context, norms, length));
  LQ_TRY(LQ_ENQUEUE(slice_norms, .field = field, .norms = norms, .over.by_slice = true));
  for (int t = 0; t < length; t++) row[t] += norms[(source_at[3] + t) % length];
  return LQ_OK;
}
