#include "core/exchange.h"

enum { MOST_EXCHANGES = 48 };

void lq_exchange_destroy(void *exchange) {
  lq_exchange *self = exchange;
  const lq_context *context = self->backend->context;
  if (self->plan) context->comm_ops->plan_destroy(context->comm, self->plan);
  if (self->channel) self->ops->channel_destroy(self->backend->device, self->channel);
  g_free(self);
}

static lq_status connect_faces(lq_exchange *exchange, const lq_lattice *lattice) {
  lq_context *context = lattice->context;
  lq_channel_desc desc = LQ_INIT(lq_channel_desc);
  memcpy(desc.bytes, exchange->bytes, sizeof desc.bytes);
  memcpy(desc.neighbour, lattice->neighbour, sizeof desc.neighbour);
  lq_face_message faces[8] = { { NULL, NULL, 0 } };
  LQ_TRY(lq_agree(context, exchange->ops->channel_create(exchange->backend->device, &desc, &exchange->channel)));
  LQ_TRY(lq_agree(context, exchange->ops->channel_connect(exchange->backend->device, exchange->channel, faces)));

  lq_message messages[8];
  int count = 0;
  for (int face = 0; face < 8; face++) {
    const lq_face_message *back = &faces[face ^ 1];
    if (faces[face].bytes == 0 && back->bytes == 0) continue;
    messages[count++] = (lq_message){ .send = faces[face].send,
                                      .send_bytes = faces[face].bytes,
                                      .to = lattice->neighbour[face],
                                      .receive = back->receive,
                                      .receive_bytes = back->bytes,
                                      .from = lattice->neighbour[face ^ 1],
                                      .tag = face };
  }
  return lq_agree(context,
                  count ? context->comm_ops->plan_create(context->comm, messages, count, &exchange->plan) : LQ_OK);
}

lq_status lq_exchange_find(lq_lattice *lattice, lq_backend *backend, const size_t bytes[8], lq_exchange **out) {
  GPtrArray *exchanges = lattice->exchanges;
  for (guint i = exchanges->len; i-- > 0;) {
    *out = g_ptr_array_index(exchanges, i);
    if ((*out)->backend == backend && memcmp((*out)->bytes, bytes, sizeof(*out)->bytes) == 0) return LQ_OK;
  }
  const void *ops = NULL;
  LQ_TRY(lq_backend_need_table(backend, LQ_TABLE_HALO, "a run on several ranks", &ops));
  if (exchanges->len == MOST_EXCHANGES) {
    LQ_TRY(lq_context_synchronize(lattice->context)); /* no neighbour is still writing to the oldest */
    g_ptr_array_remove_index(exchanges, 0);
  }
  lq_exchange *exchange = g_new0(lq_exchange, 1);
  exchange->backend = backend;
  exchange->ops = ops;
  memcpy(exchange->bytes, bytes, sizeof exchange->bytes);
  const lq_status status = connect_faces(exchange, lattice);
  if (status == LQ_OK)
    g_ptr_array_add(exchanges, *out = exchange);
  else
    lq_exchange_destroy(exchange);
  return status;
}

lq_status lq_exchange_start(const lq_exchange *exchange) {
  lq_context *context = exchange->backend->context;
  LQ_TRY(lq_defer(context, exchange->ops->channel_send(exchange->backend->device, exchange->channel)));
  return exchange->plan ? context->comm_ops->plan_start(context->comm, exchange->plan) : LQ_OK;
}

lq_status lq_exchange_finish(const lq_exchange *exchange) {
  lq_context *context = exchange->backend->context;
  if (exchange->plan) LQ_TRY(context->comm_ops->plan_wait(context->comm, exchange->plan));
  return lq_defer(context, exchange->ops->channel_receive(exchange->backend->device, exchange->channel));
}
