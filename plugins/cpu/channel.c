/* Halo channels in host memory. A rank that is its own neighbour packs straight into its ghost zone. */
#include "cpu/cpu.h"

typedef struct cpu_channel {
  lq_channel base;
  lq_memory memory;
  size_t travelling[8];
} cpu_channel;

lq_status lq_backend_channel_create(lq_device *device, const lq_channel_desc *desc, lq_channel **out) {
  size_t offset[9] = { 0 };
  for (int face = 0; face < 8; face++) offset[face + 1] = offset[face] + (desc->bytes[face] + 63) / 64 * 64;
  g_autofree cpu_channel *channel = NULL;
  LQ_TRY(LQ_HOST_NEW(device, channel, 1));
  LQ_TRY(lq_memory_new(device, 2 * offset[8], &channel->memory));
  memset(channel->memory.data, 0, channel->memory.bytes);
  for (int face = 0; face < 8; face++) {
    const bool to_self = desc->neighbour[face] == device->options.rank;
    channel->base.receive[face] = channel->memory.data + offset[face];
    channel->base.send[face] = channel->memory.data + (to_self ? offset[face ^ 1] : offset[8] + offset[face]);
    channel->travelling[face] = to_self ? 0 : desc->bytes[face];
  }
  *out = (lq_channel *)g_steal_pointer(&channel);
  return LQ_OK;
}

lq_status lq_backend_channel_connect(G_GNUC_UNUSED lq_device *device, lq_channel *channel, lq_face_message message[8]) {
  for (int face = 0; face < 8; face++)
    message[face] =
      (lq_face_message){ channel->send[face], channel->receive[face], ((cpu_channel *)channel)->travelling[face] };
  return LQ_OK;
}

void lq_backend_channel_destroy(lq_device *device, lq_channel *channel) {
  lq_memory_free(device, &((cpu_channel *)channel)->memory);
  g_free(channel);
}

/* Kernels have finished when they return, so there is nothing to order. */
void lq_backend_pack_begin(G_GNUC_UNUSED lq_device *device, G_GNUC_UNUSED lq_channel *channel) {}
lq_status lq_backend_pack_end(G_GNUC_UNUSED lq_device *device, G_GNUC_UNUSED lq_channel *channel) { return LQ_OK; }
lq_status lq_backend_channel_send(G_GNUC_UNUSED lq_device *device, G_GNUC_UNUSED lq_channel *channel) { return LQ_OK; }
lq_status lq_backend_channel_receive(G_GNUC_UNUSED lq_device *device, G_GNUC_UNUSED lq_channel *channel) {
  return LQ_OK;
}
