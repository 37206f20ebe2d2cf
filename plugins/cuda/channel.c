/* Halo channels between GPUs. Each face takes one of four paths:
 *
 *   self    The packing kernel writes this rank's own ghost zone, and the host never waits.
 *   ipc     It writes the ghost zone of a rank on this machine, and a one-byte message says when that is done.
 *   staged  Through pinned host memory, with a stream for the forward faces and one for the backward. Always works.
 *   direct  The communicator gets device pointers. Only with LATTIQ_CUDA_HALO=direct and a CUDA-aware MPI.
 *
 * Under ipc a rank may pack while its neighbour still reads the last ghosts, so there are two zones, used in turn. It
 * cannot get two ahead, because the neighbour's message for an exchange follows its work on the one before. */
#include "cuda/export.h"

typedef enum path { UNUSED, SELF, IPC, STAGED, DIRECT } path;

enum { IPC_GRANULE = 2 << 20 }; /* the driver shares whole ones */

typedef struct cuda_channel {
  lq_channel base;
  lq_channel_desc desc;
  path wanted, path[8];
  size_t offset[9];
  lq_memory memory;      /* two ghost zones, then the faces to send */
  char *pinned;          /* the faces to send, then those received */
  char *peer[8];         /* the neighbour's `memory` */
  cuda_import opened[8]; /* by the first face that has that neighbour */
  cuda_export *shared;   /* if `memory` has been offered */
  cuda_visit travelling; /* while the communicator has device pointers, it needs their context */
  CUevent packed, arrived[2];
  size_t turn;
  char token[2][8];
} cuda_channel;

static bool uses(const cuda_channel *channel, path wanted) {
  for (int face = 0; face < 8; face++)
    if (channel->path[face] == wanted) return true;
  return false;
}

static lq_status lay_out(lq_device *device, cuda_channel *channel) {
  CUDA_ENTER(gpu, device);
  const char *name = g_getenv("LATTIQ_CUDA_HALO");
  channel->wanted = !name || !*name || strcmp(name, "ipc") == 0 ? IPC
                    : strcmp(name, "staged") == 0               ? STAGED
                    : strcmp(name, "direct") == 0               ? DIRECT
                                                                : UNUSED;
  if (channel->wanted == UNUSED)
    return gpu->base.host->fail(LQ_ERR_ARGUMENT, "LATTIQ_CUDA_HALO is '%s'; give ipc, staged or direct", name);
  for (int face = 0; face < 8; face++) {
    const size_t bytes = channel->desc.bytes[face];
    const bool own = channel->desc.neighbour[face] == gpu->base.options.rank && channel->wanted != STAGED;
    channel->offset[face + 1] = channel->offset[face] + (bytes ? lq_memory_rounded(bytes) : 0);
    if (bytes) channel->path[face] = own || gpu->base.rehearsal ? SELF : channel->wanted;
  }
  const size_t granule = uses(channel, IPC) ? IPC_GRANULE : 1;
  LQ_TRY(gpu->base.core->memory_new(&gpu->base, (3 * channel->offset[8] + granule - 1) / granule * granule,
                                    &channel->memory));
  CUDA_TRY(gpu, cuEventCreate, &channel->packed, CU_EVENT_DISABLE_TIMING);
  CUDA_TRY(gpu, cuEventCreate, &channel->arrived[0], CU_EVENT_DISABLE_TIMING);
  CUDA_TRY(gpu, cuEventCreate, &channel->arrived[1], CU_EVENT_DISABLE_TIMING);
  /* Memory from the pool may still be in use by enqueued work, which a neighbour's writes would not wait for. */
  return cuda_synchronize(&gpu->base);
}

static void channel_destroy(lq_device *device, lq_channel *channel) {
  cuda_channel *self = (cuda_channel *)channel;
  cuda_leave(&self->travelling);
  CUDA_ENTER(gpu, device);
  if (gpu->stream) gpu->api.cuStreamSynchronize(gpu->stream);
  for (int face = 0; face < 8; face++) cuda_import_close(gpu, &self->opened[face]);
  if (self->packed) gpu->api.cuEventDestroy(self->packed);
  for (int i = 0; i < 2; i++)
    if (self->arrived[i]) gpu->api.cuEventDestroy(self->arrived[i]);
  if (self->pinned) gpu->api.cuMemFreeHost(self->pinned);
  if (self->shared)
    cuda_export_retire(gpu, self->shared);
  else
    device->core->memory_free(device, &self->memory);
  g_free(self);
}

static lq_status channel_create(lq_device *device, const lq_channel_desc *desc, lq_channel **out) {
  cuda_channel *channel = NULL;
  LQ_TRY(LQ_HOST_NEW(device, channel, 1));
  channel->desc = *desc;
  const lq_status status = lay_out(device, channel);
  if (status == LQ_OK)
    *out = &channel->base;
  else
    channel_destroy(device, &channel->base);
  return status;
}

static void open_peer(const cuda_device *gpu, cuda_channel *channel, int face, const cuda_offer *mine,
                      const cuda_offer *theirs) {
  for (int other = 0; other < face; other++)
    if (channel->desc.neighbour[other] == channel->desc.neighbour[face] && channel->peer[other])
      channel->peer[face] = channel->peer[other];
  if (channel->peer[face]) return;
  channel->opened[face] = cuda_import_open(gpu, mine, theirs);
  channel->peer[face] = channel->opened[face].data;
}

/* A face keeps ipc only if both of its ends could open the other's memory. */
static lq_status negotiate(cuda_device *gpu, cuda_channel *channel) {
  const lq_host *host = gpu->base.host;
  const int *neighbour = channel->desc.neighbour;
  cuda_offer mine;
  memset(&mine, 0, sizeof mine);
  if (uses(channel, IPC)) mine = cuda_export_offer(gpu, &channel->memory, &channel->shared);
  for (int face = 0; face < 8; face++) {
    cuda_offer theirs;
    if (!channel->desc.bytes[face]) continue;
    LQ_TRY(host->swap(host, neighbour[face ^ 1], &mine, neighbour[face], &theirs, sizeof mine));
    if (channel->path[face] == IPC) open_peer(gpu, channel, face, &mine, &theirs);
  }
  for (int face = 0; face < 8; face++) {
    const bool have = channel->peer[face ^ 1] != NULL;
    bool has = false;
    if (!channel->desc.bytes[face]) continue;
    LQ_TRY(host->swap(host, neighbour[face ^ 1], &have, neighbour[face], &has, sizeof have));
    if (channel->path[face] == IPC && !(has && channel->peer[face])) channel->path[face] = STAGED;
  }
  return LQ_OK;
}

static lq_status channel_connect(lq_device *device, lq_channel *channel, lq_face_message message[8]) {
  CUDA_ENTER(gpu, device);
  cuda_channel *self = (cuda_channel *)channel;
  const size_t zone = self->offset[8];
  LQ_TRY(negotiate(gpu, self));
  if (uses(self, STAGED)) LQ_TRY(cuda_pin(gpu, 2 * zone, (void **)&self->pinned));
  for (int face = 0; face < 8; face++) {
    const size_t offset = self->offset[face];
    const size_t bytes = self->desc.bytes[face];
    if (self->path[face] == IPC) message[face] = (lq_face_message){ &self->token[0][face], &self->token[1][face], 1 };
    if (self->path[face] == STAGED)
      message[face] = (lq_face_message){ self->pinned + offset, self->pinned + zone + offset, bytes };
    if (self->path[face] == DIRECT)
      message[face] = (lq_face_message){ self->memory.data + 2 * zone + offset, self->memory.data + offset, bytes };
  }
  device->host->log(device->host, LQ_LOG_VERBOSE, "a halo of %zu bytes goes by:%s%s%s%s", zone,
                    uses(self, SELF) ? " self" : "", uses(self, IPC) ? " ipc" : "", uses(self, STAGED) ? " staged" : "",
                    uses(self, DIRECT) ? " direct" : "");
  return LQ_OK;
}

static void pack_begin(G_GNUC_UNUSED lq_device *device, lq_channel *channel) {
  cuda_channel *self = (cuda_channel *)channel;
  const size_t zone = self->offset[8];
  char *own = self->memory.data;
  self->turn ^= 1;
  for (int face = 0; face < 8; face++) {
    const path way = self->path[face];
    const size_t turn = way == IPC ? self->turn * zone : 0;
    channel->receive[face] = own + turn + self->offset[face];
    channel->send[face] = way == IPC    ? self->peer[face] + turn + self->offset[face ^ 1]
                          : way == SELF ? own + self->offset[face ^ 1]
                                        : own + 2 * zone + self->offset[face];
  }
}

static bool travels(const cuda_channel *channel) {
  return uses(channel, IPC) || uses(channel, STAGED) || uses(channel, DIRECT);
}

static lq_status pack_end(lq_device *device, lq_channel *channel) {
  CUDA_ENTER(gpu, device);
  const cuda_channel *self = (const cuda_channel *)channel;
  if (travels(self)) CUDA_TRY(gpu, cuEventRecord, self->packed, gpu->stream);
  for (int face = 0; face < 8; face++) {
    if (self->path[face] != STAGED) continue;
    CUDA_TRY(gpu, cuStreamWaitEvent, gpu->copy_stream[face & 1], self->packed, 0);
    CUDA_TRY(gpu, cuMemcpyDtoHAsync, self->pinned + self->offset[face], cuda_address(channel->send[face]),
             self->desc.bytes[face], gpu->copy_stream[face & 1]);
  }
  return LQ_OK;
}

static lq_status channel_send(lq_device *device, lq_channel *channel) {
  cuda_channel *self = (cuda_channel *)channel;
  if (uses(self, DIRECT) && !self->travelling.gpu) self->travelling = cuda_enter((const cuda_device *)device);
  CUDA_ENTER(gpu, device);
  if (travels(self)) CUDA_TRY(gpu, cuEventSynchronize, self->packed);
  for (int i = 0; i < 2 && uses(self, STAGED); i++) CUDA_TRY(gpu, cuStreamSynchronize, gpu->copy_stream[i]);
  return LQ_OK;
}

static lq_status channel_receive(lq_device *device, lq_channel *channel) {
  cuda_channel *self = (cuda_channel *)channel;
  cuda_leave(&self->travelling);
  CUDA_ENTER(gpu, device);
  for (int face = 0; face < 8; face++)
    if (self->path[face] == STAGED)
      CUDA_TRY(gpu, cuMemcpyHtoDAsync, cuda_address(channel->receive[face]),
               self->pinned + self->offset[8] + self->offset[face], self->desc.bytes[face], gpu->copy_stream[face & 1]);
  for (int i = 0; i < 2 && uses(self, STAGED); i++) {
    CUDA_TRY(gpu, cuEventRecord, self->arrived[i], gpu->copy_stream[i]);
    CUDA_TRY(gpu, cuStreamWaitEvent, gpu->stream, self->arrived[i], 0);
  }
  return LQ_OK;
}

const lq_channel_ops cuda_channel_ops = { channel_create,  channel_connect, channel_destroy, channel_send,
                                          channel_receive, pack_begin,      pack_end };
