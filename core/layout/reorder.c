/* The kernels that move a field to and from an application's order. */
#include "core/field/launch.h"
#include "core/layout/layout.h"

G_STATIC_ASSERT(sizeof(long) == sizeof(int64_t));

/* Whether layout_packed can do the move: no norm ties a block together, and the array is aligned for wide accesses. */
static bool is_packed(const lq_array *part, const lq_layout_map *map, const char *array, const char *diagonal) {
  const int64_t *stride = map->stride;
  const long real = map->precision / 8;
  if (part->desc.kind != LQ_BUFFER_CLOVER || part->desc.precision == 16) return false;
  for (int i = 0; i < 21; i++)
    if (map->position[i] != (i < 6 ? i : i - 6)) return false;
  return array == diagonal + 6 * real && stride[LQ_INDEX_BLOCK] == 36 && stride[LQ_INDEX_ROW] == 1 &&
         stride[LQ_INDEX_COLUMN] == 2 && stride[LQ_INDEX_IMAGINARY] == 1 && !map->negate[0] && !map->negate[1] &&
         map->factor[0] == 1 && (uintptr_t)diagonal % 16 == 0 && stride[LQ_INDEX_SITE] * real % 16 == 0 &&
         stride[LQ_INDEX_PARITY] * real % 16 == 0 && part->placement.format.chunk <= 4;
}

static lq_status move_packed(const lq_array *part, const lq_layout_map *map, char *array) {
  lq_array pieces = *part;
  lq_format *format = &pieces.placement.format;
  const int in_slice = format->pairs / MAX(1, format->chunk / 2);
  format->pairs /= in_slice;
  format->record /= in_slice;
  format->slices *= in_slice;
  return LQ_LAUNCH(layout_packed, .pieces = &pieces, .array = array, .to_field = map->to_buffer, .bits = map->precision,
                   .site_order = map->site_order, .stride = (const long *)map->stride,
                   .over = { .count = format->slices / LAYOUT_TURNS, .run = 1 });
}

lq_status lq_layout_reorder(const lq_array *part, const lq_layout_map *map, int first_block, int blocks, char *array,
                            char *diagonal) {
  if (is_packed(part, map, array, diagonal)) return move_packed(part, map, diagonal);
  const lq_buffer_desc *desc = &part->desc;
  const int slices = desc->flavours * desc->ls; /* of a block */
  const int kind = map->anti_hermitian              ? LAYOUT_OF_MOMENTA
                   : desc->kind == LQ_BUFFER_GAUGE  ? LAYOUT_OF_LINKS
                   : desc->kind == LQ_BUFFER_CLOVER ? LAYOUT_OF_CLOVER
                                                    : LAYOUT_OF_SPINORS;
  return LQ_LAUNCH(layout_move, .field = (lq_array *)part, .array = array, .diagonal = diagonal, .kind = kind,
                   .to_field = map->to_buffer, .bits = map->precision, .first_slice = first_block * slices,
                   .site_order = map->site_order, .stride = (const long *)map->stride, .factor = map->factor,
                   .sign_mask = map->sign_mask, .time_sign = map->time_sign, .spin = &map->spin[0][0],
                   .milc_sign = map->milc_sign, .position = map->position, .negate = map->negate,
                   .over.count = blocks * slices);
}
