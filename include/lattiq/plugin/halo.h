/* The optional halo table: what a backend needs to run on more than one rank. All its slots are required.
 *
 * Face 2 mu looks toward +mu and face 2 mu + 1 toward -mu. What a rank sends through face f arrives at that neighbour's
 * face f ^ 1. One exchange is: a pack slot, (other work), `channel_send`, the communicator's plan, `channel_receive`,
 * then the slot that reads the ghosts. The contents of a channel are the backend's business. */
#ifndef LATTIQ_PLUGIN_HALO_H
#define LATTIQ_PLUGIN_HALO_H

#include <lattiq/plugin/stencil.h>

LQ_BEGIN_DECLS

#define LQ_TABLE_HALO "halo"

typedef struct lq_channel_desc {
  size_t struct_size;
  size_t bytes[8];  /**< Each way through each face, equal for f and f ^ 1; 0 for a face that is not used. */
  int neighbour[8]; /**< The rank behind each face, which may be this one. */
} lq_channel_desc;

/** What the communicator moves through one face in every exchange, at the same addresses. A backend that carries the
 *  data itself asks for fewer bytes, or none; both ends of a face ask for the same number. */
typedef struct lq_face_message {
  void *send, *receive;
  size_t bytes;
} lq_face_message;

typedef struct lq_halo_ops {
  uint32_t abi, size;
  /** Local to this rank. */
  lq_status (*channel_create)(lq_device *device, const lq_channel_desc *desc, lq_channel **out);
  /** Collective, once every rank has its channel: it may call host->swap, and must make the same calls on every rank
   *  even when it fails. */
  lq_status (*channel_connect)(lq_device *device, lq_channel *channel, lq_face_message message[8]);
  void (*channel_destroy)(lq_device *device, lq_channel *channel);
  /** Wait until the messages hold what was last packed, but not for work enqueued since. */
  lq_status (*channel_send)(lq_device *device, lq_channel *channel);
  /** The messages have arrived: make work that is enqueued from now on see them. */
  lq_status (*channel_receive)(lq_device *device, lq_channel *channel);

  /** The bytes that @p hop sends through each face. Its `ghosts` is not set yet. */
  void (*spinor_bytes)(lq_device *device, const lq_hop *hop, size_t bytes[8]);
  /** Pack the faces of hop->in into hop->ghosts. */
  lq_status (*spinor_pack)(lq_device *device, const lq_hop *hop);
} lq_halo_ops;

LQ_END_DECLS
#endif
