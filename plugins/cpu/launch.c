/* Running kernels on the threads. */
#include "cpu/cpu.h"
#include "kernels/solver/kernel.h"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

enum { MOST_PARTS = 512, LEAST_ITEMS = 16 };
enum { FLUSH_TO_ZERO = 1 << 15, DENORMALS_ARE_ZERO = 1 << 6 }; /* bits of MXCSR */

static void run_part(const lq_launch *launch, cpu_range range, const void *data, int first, int end, double *sums) {
#ifdef __x86_64__
  /* The far tails of a point source underflow, and denormal arithmetic is a hundred times slower. */
  const unsigned control = _mm_getcsr();
  if (launch->kernel && !launch->kernel->loop) _mm_setcsr(control | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
  range(launch, data, first, end, sums);
  _mm_sfence(); /* for streaming stores */
  _mm_setcsr(control);
#else
  range(launch, data, first, end, sums);
#endif
}

static void deliver_sums(const lq_launch *launch, double *partial, int parts, size_t width) {
  for (size_t part = 1; part < (size_t)parts; part++)
    for (size_t i = 0; i < width; i++) {
      const double value = partial[part * width + i];
      partial[i] = (int)i % launch->fixed.sums < launch->fixed.maximum ? MAX(partial[i], value) : partial[i] + value;
    }
  const int count = launch->fixed.sums;
  for (int i = 0; i < (int)width; i++) lq_deliver(&launch->args, count, i / count, i % count, partial[i]);
}

static int take_part(cpu_queue *queue, int end) {
  if (__atomic_load_n(&queue->next, __ATOMIC_RELAXED) >= end) return end;
  return __atomic_fetch_add(&queue->next, 1, __ATOMIC_RELAXED);
}

/* A launch of `count` items, cut into `parts` of `length`, each with `width` sums. */
typedef struct job {
  const cpu_device *cpu;
  const lq_launch *launch;
  cpu_range range;
  const void *data;
  int count, length, parts, owners;
  size_t width;
} job;

/* A thread starts on a stretch of its own, and then helps the others: cores are seldom equally fast. */
static void run_stretches(const void *data, int thread, G_GNUC_UNUSED int threads) {
  const job self = *(const job *)data;
  for (int i = 0; i < self.owners && thread < self.owners; i++) {
    const int owner = (thread + i) % self.owners;
    cpu_queue *queue = &self.cpu->queues[owner];
    const int end = (int)((long)self.parts * (owner + 1) / self.owners);
    for (int part = take_part(queue, end); part < end; part = take_part(queue, end)) {
      double *sums = self.cpu->partial + self.width * (size_t)part;
      memset(sums, 0, self.width * sizeof *sums);
      run_part(self.launch, self.range, self.data, part * self.length, MIN(self.count, (part + 1) * self.length), sums);
    }
  }
}

lq_status cpu_run_parts(cpu_device *cpu, const lq_launch *launch, cpu_range range, const void *data, int count,
                        int grain) {
  const int length = MAX(grain, (count + MOST_PARTS - 1) / MOST_PARTS);
  const int parts = MAX(1, (count + length - 1) / length);
  const size_t width = (size_t)launch->args.bins * (size_t)launch->fixed.sums;
  const size_t needed = MAX(1, width * (size_t)parts);
  if (cpu->partial_count < needed) {
    g_free(cpu->partial);
    cpu->partial_count = 0;
    LQ_TRY(LQ_HOST_NEW(&cpu->base, cpu->partial, needed));
    cpu->partial_count = needed;
  }
  const int owners = MIN(cpu->threads, parts);
  for (int owner = 0; owner < owners; owner++) cpu->queues[owner].next = (int)((long)parts * owner / owners);
  cpu_on_threads(cpu, owners > 1, run_stretches,
                 &(job){ cpu, launch, range, data, count, length, parts, owners, width });
  deliver_sums(launch, cpu->partial, parts, width);
  return LQ_OK;
}

static void run_sites(const lq_launch *launch, G_GNUC_UNUSED const void *data, int first, int end, double *sums) {
  const size_t count = (size_t)launch->fixed.sums;
  for (int bin = 0; bin < launch->args.bins; bin++) {
    double mine[LQ_CALL_SUMS] = { 0 }; /* not in a cache line that another thread writes */
    launch->kernel->loop(lq_call_of(launch), bin, first, end, mine);
    memcpy(sums + (size_t)bin * count, mine, count * sizeof *mine);
  }
}

lq_status cpu_run_lanes(cpu_device *cpu, const lq_launch *launch, const void *data, int count, int grain) {
  for (const cpu_lane_kernel *kernel = cpu_lanes_for(cpu, launch)->kernels; kernel->name; kernel++)
    if (strcmp(kernel->name, launch->kernel->name) == 0)
      return cpu_run_parts(cpu, launch, kernel->run, data, count, grain);
  return cpu->base.host->fail(LQ_ERR_UNSUPPORTED, "the cpu plugin has no kernel '%s'", launch->kernel->name);
}

lq_status cpu_launch(lq_device *device, const lq_launch *launch) {
  cpu_device *cpu = (cpu_device *)device;
  const int bins = launch->args.bins;
  if (launch->kernel->loop)
    return cpu_run_parts(cpu, launch, run_sites, NULL, launch->args.items, MAX(LEAST_ITEMS, CPU_SITE_GRAIN / bins));

  const int lanes = launch->bits == 64 ? device->lanes64 : device->lanes;
  return cpu_run_lanes(cpu, launch, NULL, (launch->args.items + lanes - 1) / lanes, MAX(1, CPU_LANE_GRAIN / bins));
}
