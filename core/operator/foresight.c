#include "core/operator/foresight.h"

#include "core/driver/memory.h"
#include "core/driver/tables.h"

/* The stand-in gets as much memory as the device has, and so chooses the same batch. */
static lq_status start_stand_in(const lq_foresight *f, lq_context **out) {
  lq_device *device = f->backlog.device;
  lq_memory_usage memory = LQ_INIT(lq_memory_usage);
  LQ_TRY(lq_memory_report(device, false, &memory));
  lq_context_options options = { .struct_size = sizeof options,
                                 .backend = f->op->backend->plugin->name,
                                 .comm = "single",
                                 .compile_for = device->target,
                                 .memory_limit = memory.used + memory.available };
  for (int mu = 0; mu < 4; mu++) options.self_halo |= (unsigned)f->op->lattice->geometry.split[mu] << mu;
  return lq_context_new(&options, out);
}

static lq_status place_orders(lq_foresight *f) {
  const lq_buffer_desc *links = &f->op->gauge->links.desc;
  const lq_gauge_options format = { sizeof format, links->precision, links->link_reals };
  g_autoptr(lq_context) context = NULL;
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_operator) stand_in = NULL;
  LQ_TRY(start_stand_in(f, &context));
  context->backend.device->backlog = &f->backlog;
  LQ_TRY(lq_gauge_new(context, f->op->lattice->geometry.local, &format, &gauge));
  LQ_TRY(lq_operator_new(gauge, &f->op->options, &stand_in));
  stand_in->thrift = f->op->thrift;
  return f->rehearse(stand_in, f->data);
}

static lq_status build(void *backlog, int number) {
  lq_backlog_build(backlog, number);
  return LQ_OK;
}

static void fill(lq_backlog *backlog) {
  lq_foresight *f = (lq_foresight *)backlog;
  const lq_context *context = f->op->lattice->context;
  if (lq_crew_threads(context) < 2) return;
  g_autofree char *earlier = g_strdup(lq_last_error());
  const lq_status status = place_orders(f);
  if (status != LQ_OK) lq_log(context, LQ_LOG_VERBOSE, "some kernels cannot be foreseen: %s", lq_last_error());
  (void)lq_fail(status, "%s", earlier); /* the call may be on its way out with that message */
  lq_crew_init_apart(&f->crew, context, (int)backlog->orders->len);
  lq_log(context, LQ_LOG_VERBOSE, "%u kernels are foreseen, for %d threads to compile", backlog->orders->len,
         f->crew.helpers);
  lq_crew_start(&f->crew, build, backlog, (int)backlog->orders->len);
}

void lq_foresee(lq_foresight *foresight, const lq_operator *op, lq_rehearsal rehearse, const void *data) {
  foresight->op = op;
  foresight->rehearse = rehearse;
  foresight->data = data;
  if (op->backend->kernels == &lq_driver_kernel_ops) lq_backlog_open(&foresight->backlog, op->backend->device, fill);
}

void lq_foresight_clear(lq_foresight *foresight) {
  if (!foresight->backlog.device) return;
  lq_backlog_withdraw(&foresight->backlog);
  if (foresight->crew.begun) (void)lq_crew_finish(&foresight->crew, LQ_OK);
  lq_crew_clear(&foresight->crew);
  lq_backlog_close(&foresight->backlog);
}
