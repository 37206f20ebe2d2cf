#include "core/driver/threads.h"

#include "core/driver/memory.h"
#include "core/driver/source.h"

/* Enough threads to fill the device. Each thread of a kernel with sums takes several items, and leaves its totals. */
enum { ACCELERATOR_THREADS = 1 << 17, PROCESSOR_THREADS = 1 << 11, MOST_PARTIAL_SUMS = 1 << 22 };
/* How many of those one thread of an accelerator then adds. A processor's adds them all. */
enum { ACCELERATOR_FOLD = 64 };

/* Compiling takes about a second, and a general program loses that much: on an accelerator in so many small launches,
 * and on a processor in so many items. One large launch on an accelerator shows that the job is large. */
enum { SMALL_LAUNCHES = 1 << 14, LARGE_LAUNCH = 1 << 17, PROCESSOR_ITEMS = 1 << 21 };

static double heat_of(const lq_device *device, double items) {
  if (device->exactness != LQ_EXACT_WHEN_BUSY) return device->exactness == LQ_EXACT_ALWAYS;
  if (!device->info.accelerator) return items / PROCESSOR_ITEMS;
  return items >= LARGE_LAUNCH ? 1 : 1.0 / SMALL_LAUNCHES;
}

static lq_status stand_in(lq_device *device, const lq_variant *exact, lq_compiled *compiled) {
  lq_variant general;
  memcpy(&general, exact, sizeof general);
  memset(&general.fixed, 0, sizeof general.fixed);
  general.general = true;
  general.stored_bits = 0;
  if (lq_variant_sums(exact) && exact->source) general.fixed.portable.sums = LQ_MAX_KERNEL_SUMS;
  if (lq_variant_sums(exact) && !exact->source) general.fixed.tuned.sums = LQ_CALL_SUMS;
  lq_compiled *found = NULL;
  LQ_TRY(lq_program_for(device, &general, &found));
  if (!compiled->constants) compiled->constants = device->driver->allocate(device->own, sizeof *exact);
  if (!compiled->constants)
    return device->host->fail(LQ_ERR_MEMORY, "out of memory: a kernel needs %zu more bytes on the backend",
                              sizeof *exact);
  LQ_TRY(lq_device_upload(device, compiled->constants, &exact->fixed, sizeof exact->fixed));
  compiled->general = found->program;
  return LQ_OK;
}

/* A job has a few dozen kernels in hundreds of shapes, and most shapes run too briefly to be worth compiling. So a
 * kernel's general program stands in for a shape until that is busy. Both give the same bits. */
static lq_status choose_program(lq_device *device, const lq_variant *exact, double items, lq_program **program,
                                const void **constants) {
  lq_compiled *compiled = lq_program_find(device, exact);
  compiled->heat += heat_of(device, items);
  if (!compiled->program && compiled->heat >= 1) LQ_TRY(lq_program_for(device, exact, &compiled));
  *program = compiled->program;
  *constants = NULL;
  if (compiled->program && device->exactness != LQ_EXACT_NEVER) return LQ_OK;
  if (!compiled->general) LQ_TRY(stand_in(device, exact, compiled));
  *program = compiled->general;
  *constants = compiled->constants;
  return LQ_OK;
}

/* Fills packet->share. */
static lq_status enqueue(lq_device *device, const lq_variant *variant, lq_packet *packet, int bins, int items) {
  const int sums = lq_variant_sums(variant);
  const int group = device->info.group;
  packet->share.threads = items;
  if (sums) {
    const int busy = MIN(device->info.accelerator ? ACCELERATOR_THREADS : PROCESSOR_THREADS, MOST_PARTIAL_SUMS / sums);
    packet->share.threads = CLAMP(items, 1, MAX(1, busy / bins / group) * group);
    LQ_TRY(lq_memory_reserve(device, &device->partial[0],
                             sizeof(double) * (size_t)bins * (size_t)sums * (size_t)packet->share.threads));
    packet->share.partial = (double *)device->partial[0].data;
  }
  const lq_packet_shape shape = lq_packet_shape_of(variant);
  uint64_t words[sizeof *packet / sizeof(uint64_t)];
  lq_driver_launch launch = { .struct_size = sizeof launch,
                              .name = variant->name,
                              .groups = (size_t)bins * (size_t)((packet->share.threads + group - 1) / group),
                              .arguments = memcpy(words, packet, sizeof words),
                              .words = shape.words,
                              .address_words = shape.address_word,
                              .addresses = shape.addresses };
  if (launch.groups > INT32_MAX)
    return device->host->fail(LQ_ERR_UNSUPPORTED,
                              "a kernel needs %zu groups of threads; use more ranks or a smaller batch", launch.groups);
  lq_program *program = NULL;
  LQ_TRY(choose_program(device, variant, (double)bins * items, &program, &launch.constants));
  return launch.groups ? device->driver->launch(device->own, program, &launch) : LQ_OK;
}

/* Combine the @p count totals that each sum has in partial[0], and deliver them as @p to says. */
static lq_status fold(lq_device *device, const lq_variant *of, const lq_varying *to, int count) {
  static const lq_tuned_kernel kernel = { .name = "fold_sums", .family = "fold" };
  lq_launch launch;
  lq_launch_init(&launch, &kernel, NULL, to->bins, 0);
  launch.bits = 64;
  launch.args = *to;
  lq_varying_fold *args = &launch.args.fold;
  *args = (lq_varying_fold){ .sums = lq_variant_sums(of), .maxima = lq_variant_maxima(of), .left = count };
  for (int turn = 0; turn == 0 || args->left > 1; turn++) {
    lq_memory *out = &device->partial[(turn + 1) % 2];
    args->count = args->left;
    args->left = device->info.accelerator ? (args->count + ACCELERATOR_FOLD - 1) / ACCELERATOR_FOLD : 1;
    launch.args.items = args->sums * args->left;
    LQ_TRY(lq_memory_reserve(device, out, sizeof(double) * (size_t)to->bins * (size_t)launch.args.items));
    args->in = (const double *)device->partial[turn % 2].data;
    args->out = (double *)out->data;
    LQ_TRY(lq_threads_launch(device, &launch));
  }
  return LQ_OK;
}

lq_status lq_threads_launch(lq_device *device, const lq_launch *launch) {
  lq_variant variant;
  lq_packet packet = { .solver = launch->args };
  lq_variant_of_launch(&variant, launch);
  LQ_TRY(enqueue(device, &variant, &packet, launch->args.bins, launch->args.items));
  return launch->fixed.sums ? fold(device, &variant, &launch->args, packet.share.threads) : LQ_OK;
}

lq_status lq_threads_run(lq_device *device, const lq_kernel_call *call, double *sums) {
  const size_t bytes = sizeof *sums * (size_t)call->values.bins * (size_t)call->constants.sums;
  lq_variant variant;
  lq_packet packet = { .values = call->values };
  memcpy((void *)packet.address, (const void *)call->address, sizeof packet.address);
  lq_variant_of_call(&variant, call);
  LQ_TRY(enqueue(device, &variant, &packet, call->values.bins, call->values.items));
  if (!bytes) return LQ_OK;
  LQ_TRY(lq_memory_reserve(device, &device->results, bytes));
  const lq_varying to = { .result = (double *)device->results.data, .bins = call->values.bins };
  LQ_TRY(fold(device, &variant, &to, packet.share.threads));
  return lq_device_download(device, sums, device->results.data, bytes);
}
