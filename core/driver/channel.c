/* Halo channels through host memory. A rank that is its own neighbour packs straight into its ghost zone. */
#include "core/driver/memory.h"
#include "core/driver/tables.h"

typedef struct staged_channel {
  lq_channel base;
  lq_memory memory;
  char *staging; /* the host's copy of `memory`, or NULL where that is the host's own */
  lq_face_message message[8];
} staged_channel;

static void destroy(lq_device *device, lq_channel *channel) {
  staged_channel *self = (staged_channel *)channel;
  lq_memory_free(device, &self->memory);
  g_free(self->staging);
  g_free(self);
}

static lq_status lay_out(lq_device *device, staged_channel *self, const lq_channel_desc *desc) {
  size_t offset[9] = { 0 };
  for (int face = 0; face < 8; face++)
    offset[face + 1] = offset[face] + (desc->bytes[face] ? lq_memory_rounded(desc->bytes[face]) : 0);
  LQ_TRY(lq_memory_new(device, 2 * offset[8], &self->memory));
  if (!device->on_host) LQ_TRY(LQ_HOST_NEW(device, self->staging, 2 * offset[8]));
  char *host = device->on_host ? self->memory.data : self->staging;
  for (int face = 0; face < 8; face++) {
    const bool to_self = desc->neighbour[face] == device->options.rank;
    const size_t outgoing = to_self ? offset[face ^ 1] : offset[8] + offset[face];
    if (!desc->bytes[face]) continue;
    self->base.receive[face] = self->memory.data + offset[face];
    self->base.send[face] = self->memory.data + outgoing;
    self->message[face] = (lq_face_message){ host + outgoing, host + offset[face], to_self ? 0 : desc->bytes[face] };
  }
  return lq_device_zero(device, self->memory.data, self->memory.bytes);
}

static lq_status create(lq_device *device, const lq_channel_desc *desc, lq_channel **out) {
  staged_channel *self = NULL;
  LQ_TRY(LQ_HOST_NEW(device, self, 1));
  const lq_status status = lay_out(device, self, desc);
  if (status == LQ_OK)
    *out = &self->base;
  else
    destroy(device, &self->base);
  return status;
}

static lq_status give_messages(G_GNUC_UNUSED lq_device *device, lq_channel *channel, lq_face_message message[8]) {
  memcpy(message, ((const staged_channel *)channel)->message, sizeof(lq_face_message[8]));
  return LQ_OK;
}

static void pack_begin(G_GNUC_UNUSED lq_device *device, G_GNUC_UNUSED lq_channel *channel) {}

/* Now, and not in `send`: a copy waits for all the work before it, and the interior is enqueued between the two. */
static lq_status pack_end(lq_device *device, lq_channel *channel) {
  const staged_channel *self = (const staged_channel *)channel;
  for (int face = 0; face < 8 && self->staging; face++)
    if (self->message[face].bytes)
      LQ_TRY(lq_device_download(device, self->message[face].send, channel->send[face], self->message[face].bytes));
  return LQ_OK;
}

static lq_status send_faces(G_GNUC_UNUSED lq_device *device, G_GNUC_UNUSED lq_channel *channel) { return LQ_OK; }

static lq_status receive_faces(lq_device *device, lq_channel *channel) {
  const staged_channel *self = (const staged_channel *)channel;
  for (int face = 0; face < 8 && self->staging; face++)
    if (self->message[face].bytes)
      LQ_TRY(lq_device_upload(device, channel->receive[face], self->message[face].receive, self->message[face].bytes));
  return LQ_OK;
}

const lq_channel_ops lq_driver_channel_ops = { create,        give_messages, destroy, send_faces,
                                               receive_faces, pack_begin,    pack_end };
