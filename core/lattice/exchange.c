#include "core/lattice/exchange.h"

void lq_exchange_destroy(lq_exchange *exchange) {
  const lq_context *context = exchange->backend->context;
  if (exchange->plan) context->comm_ops->plan_destroy(context->comm, exchange->plan);
  if (exchange->channel) exchange->ops->channel_destroy(exchange->backend->device, exchange->channel);
  g_free(exchange);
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
  lq_exchange **kept = lattice->exchanges;
  for (int i = lattice->exchange_count; i-- > 0;)
    if (kept[i]->backend == backend && memcmp(kept[i]->bytes, bytes, sizeof kept[i]->bytes) == 0) {
      *out = kept[i];
      return LQ_OK;
    }
  const void *ops = NULL;
  LQ_TRY(lq_backend_need_table(backend, LQ_TABLE_HALO, "a run on several ranks", &ops));
  if (lattice->exchange_count == G_N_ELEMENTS(lattice->exchanges)) {
    LQ_TRY(lq_context_synchronize(lattice->context)); /* no neighbour is still writing to the oldest */
    lq_exchange_destroy(kept[0]);
    memmove(kept, kept + 1, (size_t)--lattice->exchange_count * sizeof *kept);
  }
  g_autofree lq_exchange *exchange = NULL;
  LQ_TRY(LQ_NEW(lattice->context, exchange, 1));
  exchange->backend = backend;
  exchange->ops = ops;
  memcpy(exchange->bytes, bytes, sizeof exchange->bytes);
  const lq_status status = connect_faces(exchange, lattice);
  if (status == LQ_OK)
    *out = kept[lattice->exchange_count++] = g_steal_pointer(&exchange);
  else
    lq_exchange_destroy(g_steal_pointer(&exchange));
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
