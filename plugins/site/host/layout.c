/* The layout table. */
#include "site/kernel/layout.h"
#include "site/host/tables.h"

G_STATIC_ASSERT((int)LAYOUT_FACTOR == (int)LQ_INDICES && LAYOUT_POSITION + 21 <= LQ_CALL_WORDS);

/* Whether layout_packed can do the move: no norm ties a block together, and the array is aligned for wide accesses. */
static bool is_packed(const lq_buffer *buffer, const lq_layout_map *map) {
  const int64_t *stride = map->stride;
  const long real = map->precision / 8;
  if (buffer->desc.kind != LQ_BUFFER_CLOVER || buffer->desc.precision == 16 || map->blocks != 2) return false;
  for (int i = 0; i < 21; i++)
    if (map->position[i] != (i < 6 ? i : i - 6)) return false;
  return map->array == (char *)map->diagonal + 6 * real && stride[LQ_INDEX_BLOCK] == 36 && stride[LQ_INDEX_ROW] == 1 &&
         stride[LQ_INDEX_COLUMN] == 2 && stride[LQ_INDEX_IMAGINARY] == 1 && !map->negate[0] && !map->negate[1] &&
         map->factor[0] == 1 && (uintptr_t)map->diagonal % 16 == 0 && stride[LQ_INDEX_SITE] * real % 16 == 0 &&
         stride[LQ_INDEX_PARITY] * real % 16 == 0;
}

static void cut_into_pieces(lq_launch *launch, const lq_device *device, const lq_layout_map *map) {
  lq_format *ours = &launch->fixed.field[0];
  const int pairs = MAX(1, ours->chunk / 2);
  const int pieces = ours->pairs / pairs;
  ours->pairs = pairs;
  ours->slices *= pieces;
  ours->record /= pieces;
  launch->fixed.field[1] = lq_format_new(device, 1, map->precision, pairs, false, ours->slices, 1);
  launch->kernel = &layout_packed_kernel;
  launch->args.bins = 1;
  launch->args.items *= ours->slices / LAYOUT_TURNS;
  launch->args.pointer[0] = map->diagonal;
}

static void describe_map(lq_varying *args, const lq_layout_map *map) {
  args->pointer[0] = map->array;
  args->pointer[1] = map->diagonal;
  for (int i = 0; i < LQ_INDICES; i++) args->value[i] = (double)map->stride[i];
  memcpy(args->value + LAYOUT_FACTOR, map->factor, sizeof map->factor);
  memcpy(args->value + LAYOUT_SPIN, map->spin, sizeof map->spin);
  args->word[LAYOUT_LEXICOGRAPHIC] = map->lexicographic;
  for (int mu = 0; mu < 4; mu++) args->word[LAYOUT_SIGN_MASKS] |= (int)map->sign_mask[mu] << 4 * mu;
  args->word[LAYOUT_TIME_SIGN] = map->time_sign;
  args->word[LAYOUT_MILC_SIGN] = map->milc_sign;
  memcpy(args->word + LAYOUT_NEGATE, map->negate, sizeof map->negate);
  memcpy(args->word + LAYOUT_POSITION, map->position, sizeof map->position);
}

static lq_status move(lq_device *device, lq_buffer *buffer, const lq_layout_map *map) {
  const lq_buffer_desc *desc = &buffer->desc;
  const int parities = desc->kind == LQ_BUFFER_GAUGE ? 2 : 1;
  const int slices = desc->flavours * desc->ls; /* of a block */
  lq_launch launch;
  lq_launch_init(&launch, &layout_move_kernel, buffer, parities * map->blocks * slices,
                 (int)lq_buffer_site_count(desc) / parities);
  lq_launch_bind(&launch, 0, buffer);
  launch.bits = 64;
  launch.bytes *= (1 + (double)map->precision / desc->precision) * map->blocks * slices / buffer->format.slices;
  launch.fixed.option[LAYOUT_TO_BUFFER] = map->to_buffer;
  launch.fixed.option[LAYOUT_BITS] = map->precision;
  launch.fixed.option[LAYOUT_LINKS] = desc->kind == LQ_BUFFER_GAUGE;
  launch.fixed.option[LAYOUT_CLOVER] = desc->kind == LQ_BUFFER_CLOVER;
  launch.args.word[LAYOUT_FIRST_SLICE] = map->first_block * slices;
  describe_map(&launch.args, map);
  if (is_packed(buffer, map)) cut_into_pieces(&launch, device, map);
  return lq_launch_run(device, &launch);
}

static lq_status allocate(lq_device *device, size_t bytes, void **out) {
  lq_memory memory;
  LQ_TRY(lq_memory_new(device, bytes, &memory));
  *out = memory.data;
  return LQ_OK;
}

static void release(lq_device *device, void *data, size_t bytes) {
  lq_memory_free(device, &(lq_memory){ data, lq_memory_rounded(bytes) });
}

const lq_layout_ops lq_site_layout_ops = {
  LQ_TABLE_HEAD(lq_layout_ops),    .move = move, .allocate = allocate, .release = release, .upload = lq_backend_upload,
  .download = lq_backend_download,
};
