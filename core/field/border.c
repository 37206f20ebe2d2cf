/* The directions are exchanged one after another, each with the borders of those before it, which carries the corners
 * along. */
#include "core/field/border.h"

#include "core/field/launch.h"
#include "core/lattice/exchange.h"

#include "kernels/border.h"

/* Kernels number the links of a block with its border in 32 bits. */
enum { MOST_EXTENDED_SITES = 1 << 28 };

/* The sites that cross the two faces of one direction in one exchange. The four boxes have the same extents. */
typedef struct layers {
  int direction;
  lq_box send[2], receive[2]; /* through the faces 2 direction and 2 direction + 1 */
} layers;

lq_box lq_extended_block(const lq_geometry *geometry, const int radius[4]) {
  lq_box box;
  for (int mu = 0; mu < 4; mu++) {
    box.first[mu] = -radius[mu];
    box.extent[mu] = geometry->local[mu] + 2 * radius[mu];
  }
  return box;
}

lq_status lq_border_check(const lq_geometry *geometry, const int radius[4]) {
  for (int mu = 0; mu < 4; mu++)
    if (radius[mu] < 0 || radius[mu] > LQ_MAX_EXTENT)
      return lq_fail(LQ_ERR_ARGUMENT, "the border's radius in %c is %d; give 0 to %d", "xyzt"[mu], radius[mu],
                     LQ_MAX_EXTENT);
  const lq_box box = lq_extended_block(geometry, radius);
  if (lq_box_volume(&box) <= MOST_EXTENDED_SITES) return LQ_OK;
  return lq_fail(LQ_ERR_GEOMETRY,
                 "a block with its border has %.0f sites, and the limit is %d; use a smaller radius or more ranks",
                 lq_box_volume(&box), MOST_EXTENDED_SITES);
}

/* Those that lie beyond the first @p done. Any further than a block away come from the neighbour's own border. */
static layers choose_layers(const lq_buffer_desc *desc, int direction, int done) {
  const int local = desc->geometry.local[direction];
  const int count = MIN(local, desc->border[direction] - done);
  int filled[4] = { 0 };
  memcpy(filled, desc->border, (size_t)direction * sizeof *filled);
  lq_box box = lq_extended_block(&desc->geometry, filled);
  box.extent[direction] = count;
  layers chosen = { direction, { box, box }, { box, box } };
  chosen.send[0].first[direction] = local - done - count;
  chosen.receive[1].first[direction] = -done - count;
  chosen.send[1].first[direction] = done;
  chosen.receive[0].first[direction] = local + done;
  return chosen;
}

/* A face as an array of one slice, with the slots of one slice and parity of the box. */
static lq_array describe_face(const lq_array *array, const lq_border_part *part, const lq_box *box) {
  const lq_memory_traits *traits = &array->backend->memory;
  const lq_format *own = &array->placement.format;
  lq_array face = { .backend = array->backend, .desc = array->desc };
  face.placement.format =
    lq_format_new(traits->lanes, traits->chunk_bytes, part->precision ? part->precision : own->precision,
                  part->link_reals ? part->link_reals / 2 : own->pairs, false, 1, ((int)lq_box_volume(box) + 1) / 2);
  return face;
}

static lq_status move_faces(lq_array *array, const lq_border_part *part, lq_array face, void *const memory[2],
                            const lq_box box[2], bool to_face) {
  const int slots = face.placement.format.slots;
  face.placement.format.slots = 0; /* or each box would be compiled for */
  for (int side = 0; side < 2; side++) {
    face.placement.memory = memory[side];
    LQ_TRY(LQ_LAUNCH(
      move_face, .field = array, .face = &face, .to_face = to_face, .face_slots = slots,
      .first_slice = part->first_slice, .parity_slices = part->sites == LQ_SITES_ALL ? part->slices : 0,
      .over = {
        .count = part->slices, .one_parity = part->sites != LQ_SITES_ALL, .parity = part->sites, .box = &box[side] }));
  }
  return LQ_OK;
}

static lq_status exchange_layers(lq_lattice *lattice, lq_array *array, const lq_border_part *part,
                                 const layers *chosen) {
  lq_backend *backend = array->backend;
  const long first_face = 2L * chosen->direction;
  const lq_array face = describe_face(array, part, chosen->send);
  size_t bytes[8] = { 0 };
  bytes[first_face] = bytes[first_face + 1] =
    lq_format_bytes(&face.placement.format) * (size_t)part->slices * (part->sites == LQ_SITES_ALL ? 2 : 1);
  lq_exchange *exchange = NULL;
  void *send[8];
  void *receive[8];
  LQ_TRY(lq_exchange_find(lattice, backend, bytes, &exchange));
  backend->kernels->open_faces(backend->device, exchange->channel, send, receive);
  LQ_TRY(lq_defer(backend->context, move_faces(array, part, face, send + first_face, chosen->send, true)));
  LQ_TRY(lq_defer(backend->context, backend->kernels->close_faces(backend->device, exchange->channel)));
  LQ_TRY(lq_exchange_start(exchange));
  LQ_TRY(lq_exchange_finish(exchange));
  return lq_defer(backend->context, move_faces(array, part, face, receive + first_face, chosen->receive, false));
}

lq_status lq_array_fetch_border(lq_lattice *lattice, lq_array *array, const lq_border_part *part) {
  const lq_buffer_desc *desc = &array->desc;
  for (int direction = 0; direction < 4; direction++)
    for (int done = 0; done < desc->border[direction]; done += desc->geometry.local[direction]) {
      const layers chosen = choose_layers(desc, direction, done);
      LQ_TRY(exchange_layers(lattice, array, part, &chosen));
    }
  return LQ_OK;
}
