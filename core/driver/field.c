/* The field table. */
#include "core/driver/launch.h"
#include "core/driver/memory.h"
#include "core/driver/tables.h"

#include "kernels/solver/coarse_move.h"
#include "kernels/solver/scalars.h"
#include "kernels/solver/transfer.h"

enum { STAGING_BYTES = 64 << 20 };

G_STATIC_ASSERT((int)ALGEBRA_OPERANDS == LQ_MAX_OPERANDS && (int)ALGEBRA_UPDATES == LQ_MAX_UPDATES &&
                (int)ALGEBRA_TERMS == LQ_MAX_TERMS && (int)ALGEBRA_DOTS == LQ_MAX_DOTS &&
                (int)PROGRAM_STEPS == LQ_MAX_INSTRUCTIONS);

static lq_status transfer_part(lq_device *device, const lq_buffer *buffer, size_t first, size_t count, double *values,
                               bool write) {
  const lq_buffer_desc *desc = &buffer->desc;
  const size_t bytes = count * lq_buffer_site_length(desc) * sizeof(double);
  lq_launch launch;
  lq_launch_init(&launch, &transfer_kernel, buffer, 1, (int)count * buffer->format.slices);
  LQ_BIND(&launch, transfer.field, buffer);
  launch.bits = 64;
  launch.bytes = (double)bytes * (1 + desc->precision / 64.0);
  launch.fixed.transfer.write = write;
  launch.fixed.transfer.su3 = desc->kind == LQ_BUFFER_HOP_LINKS && desc->colours == 3;
  if (desc->kind == LQ_BUFFER_COARSE) {
    launch.kernel = &coarse_transfer_kernel;
    launch.args.bins = desc->batch;
    launch.args.items = (int)count * desc->colours;
  }
  launch.args.transfer.first_site = (int)first;
  launch.args.transfer.canonical = values;
  if (device->on_host) return lq_launch_run(device, &launch);

  LQ_TRY(lq_memory_reserve(device, &device->staging, bytes));
  launch.args.transfer.canonical = (double *)device->staging.data;
  if (write) LQ_TRY(lq_device_upload(device, device->staging.data, values, bytes));
  LQ_TRY(lq_launch_run(device, &launch));
  return write ? LQ_OK : lq_device_download(device, values, device->staging.data, bytes);
}

static lq_status transfer_sites(lq_device *device, const lq_buffer *buffer, size_t first, size_t count, double *values,
                                bool write) {
  const size_t length = lq_buffer_site_length(&buffer->desc);
  const size_t step = MAX(1, STAGING_BYTES / (length * sizeof(double)));
  for (size_t done = 0; done < count; done += step)
    LQ_TRY(transfer_part(device, buffer, first + done, MIN(step, count - done), values + done * length, write));
  return LQ_OK;
}

static lq_status write_sites(lq_device *device, lq_buffer *buffer, size_t first, size_t count, const double *values) {
  return transfer_sites(device, buffer, first, count, (double *)values, true);
}

static lq_status read_sites(lq_device *device, const lq_buffer *buffer, size_t first, size_t count, double *values) {
  return transfer_sites(device, buffer, first, count, values, false);
}

static lq_status copy_vectors(lq_device *device, lq_buffer *to, int first_to, const lq_buffer *from, int first_from,
                              int count) {
  const int slices = to->desc.flavours * to->desc.ls;
  lq_launch launch;
  lq_launch_init(&launch, &copy_slices_kernel, to, count * slices, lq_buffer_slots(to));
  LQ_BIND(&launch, copy.to, to);
  LQ_BIND(&launch, copy.from, from);
  launch.bytes = count * ((double)to->memory.bytes / to->desc.batch + (double)from->memory.bytes / from->desc.batch);
  launch.args.copy.first_to = first_to * slices;
  launch.args.copy.first_from = first_from * slices;
  return lq_launch_run(device, &launch);
}

/* Which operand a buffer is. It is bound when it first appears. */
static int operand(lq_launch *launch, const lq_buffer *buffer) {
  int *count = &launch->fixed.algebra.operands;
  for (int i = 0; i < *count; i++)
    if (launch->args.algebra.operand[i].data == buffer->memory.data) return i;
  LQ_BIND(launch, algebra.operand[*count], buffer);
  return (*count)++;
}

static void describe_update(lq_launch *launch, int index, const lq_update *update) {
  lq_fixed_update *fixed = &launch->fixed.algebra.update[index];
  fixed->out = operand(launch, update->out);
  fixed->terms = update->terms;
  for (int t = 0; t < update->terms; t++) {
    const lq_term *term = &update->term[t];
    fixed->x[t] = operand(launch, term->x);
    launch->args.algebra.factor[index][t][0] = term->re;
    launch->args.algebra.factor[index][t][1] = term->im;
    launch->args.algebra.reg[index][t] = term->reg;
    if (term->x == update->out) launch->bytes += (double)update->out->memory.bytes;
  }
}

/* Coarse fields of any size and batch share one compiled kernel for each pass, which multigrid has many of. */
static void forget_shape(lq_launch *launch) {
  launch->fixed.algebra.any_batch = true;
  memset(launch->fixed.extent, 0, sizeof launch->fixed.extent);
  for (int i = 0; i < launch->fixed.algebra.operands; i++) {
    lq_format *format = &launch->fixed.algebra.operand[i];
    format->slices = 1;
    format->slots = format->batch = format->colours = format->site_slots = 0;
  }
}

static lq_status run_algebra(lq_device *device, const lq_algebra *pass) {
  static const lq_tuned_kernel kernel = { .name = "algebra", .family = "algebra", .file = "kernels/solver/algebra.h" };
  const lq_buffer *model = pass->updates ? pass->update[0].out : pass->dot[0].left;
  const size_t sites = lq_buffer_site_count(&model->desc);
  int products = pass->dots;
  lq_launch launch;
  lq_launch_init(&launch, &kernel, model, model->desc.batch, lq_buffer_slots(model));
  launch.fixed.algebra.updates = pass->updates;
  launch.fixed.algebra.dots = pass->dots;
  for (int u = 0; u < pass->updates; u++) {
    describe_update(&launch, u, &pass->update[u]);
    products += pass->update[u].terms;
  }
  for (int d = 0; d < pass->dots; d++) {
    launch.fixed.algebra.dot[d].left = operand(&launch, pass->dot[d].left);
    launch.fixed.algebra.dot[d].right = operand(&launch, pass->dot[d].right);
    launch.args.target[d] = pass->dot[d].reg;
  }
  if (model->desc.kind == LQ_BUFFER_COARSE && !device->on_host) forget_shape(&launch);
  launch.fixed.sums = 2 * pass->dots;
  launch.args.accumulate = pass->accumulate;
  if (pass->scalars) launch.args.algebra.scalars = launch.args.result = (double *)pass->scalars->memory.data;
  launch.flops = 4.0 * products * (double)(sites * lq_buffer_site_length(&model->desc));
  return lq_launch_run(device, &launch);
}

static void scalars_destroy(lq_device *device, lq_scalars *scalars) {
  lq_memory_free(device, &scalars->memory);
  g_free(scalars);
}

static lq_status scalars_create(lq_device *device, size_t count, lq_scalars **out) {
  lq_scalars *scalars = NULL;
  LQ_TRY(LQ_HOST_NEW(device, scalars, 1));
  lq_status status = lq_memory_new(device, 2 * sizeof(double) * count, &scalars->memory);
  if (status == LQ_OK) status = lq_device_zero(device, scalars->memory.data, scalars->memory.bytes);
  if (status == LQ_OK)
    *out = scalars;
  else
    scalars_destroy(device, scalars);
  return status;
}

static lq_status scalars_write(lq_device *device, lq_scalars *scalars, size_t first, size_t count,
                               const double *values) {
  return lq_device_upload(device, scalars->memory.data + 2 * sizeof(double) * first, values,
                          2 * sizeof(double) * count);
}

static lq_status scalars_read(lq_device *device, const lq_scalars *scalars, size_t first, size_t count,
                              double *values) {
  return lq_device_download(device, values, scalars->memory.data + 2 * sizeof(double) * first,
                            2 * sizeof(double) * count);
}

static lq_status scalars_run(lq_device *device, lq_scalars *scalars, int batch, const lq_instruction *program,
                             int count) {
  lq_launch launch;
  lq_launch_init(&launch, &run_program_kernel, NULL, 1, batch);
  launch.bits = 64;
  launch.threads = LQ_FEW_THREADS;
  launch.args.program.scalars = (double *)scalars->memory.data;
  launch.args.program.steps = count;
  for (int i = 0; i < count; i++) launch.args.program.step[i] = program[i];
  return lq_launch_run(device, &launch);
}

const lq_field_ops lq_driver_field_ops = {
  LQ_TABLE_HEAD(lq_field_ops),
  .create = lq_buffer_create,
  .destroy = lq_buffer_destroy,
  .write = write_sites,
  .read = read_sites,
  .algebra = run_algebra,
  .scalars_create = scalars_create,
  .scalars_destroy = scalars_destroy,
  .scalars_write = scalars_write,
  .scalars_read = scalars_read,
  .scalars_run = scalars_run,
  .copy_vectors = copy_vectors,
};
