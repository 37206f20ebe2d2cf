/* The L2 cache of a large GPU has two sides. Each is the home of half the addresses, serves half the multiprocessors,
 * and keeps a copy of what those read from the other. The link between the two bounds a batched hop, unless each side
 * reads its own part of the lattice. CUDA does not tell a multiprocessor's side, but the time that a word takes does.
 * A wrong answer costs only speed. */
#include "cuda/gpu.h"

typedef unsigned probed_cycles[CUDA_MOST_MULTIPROCESSORS][CUDA_PROBED_WORDS];
G_STATIC_ASSERT(8 * sizeof((lq_sides *)NULL)->far == CUDA_MOST_MULTIPROCESSORS);

static lq_status probe_in(cuda_device *gpu, const lq_memory *memory, probed_cycles cycles) {
  static const lq_tuned_kernel probe = { .name = "probe_sides", .file = "cuda/kernel/probe.cuh" };
  cuda_probe args = { (unsigned *)(memory->data + sizeof(probed_cycles)), (unsigned *)memory->data };
  cuda_kernel *kernel = NULL;
  lq_launch launch;
  lq_launch_init(&launch, &probe, NULL, 1, 1);
  launch.threads = 1;
  LQ_TRY(cuda_kernel_for(gpu, &launch, true, &kernel));
  LQ_TRY(cuda_zero(&gpu->base, memory->data, memory->bytes));
  /* On an idle GPU the blocks go to the multiprocessors in turn. */
  LQ_TRY(cuda_enqueue(gpu, kernel, &args, CUDA_MOST_MULTIPROCESSORS, 1, 0));
  return cuda_download(&gpu->base, cycles, args.cycles, sizeof(probed_cycles));
}

/* What is near to one side is far from the other, so their times are anticorrelated. */
static bool are_opposite(const unsigned *a, const unsigned *b) {
  double sums[3] = { 0 };
  for (int word = 0; word < CUDA_PROBED_WORDS; word++) {
    sums[0] += a[word];
    sums[1] += b[word];
    sums[2] += (double)a[word] * b[word];
  }
  return sums[2] * CUDA_PROBED_WORDS < sums[0] * sums[1];
}

static lq_status find_sides(cuda_device *gpu) {
  probed_cycles cycles;
  lq_memory memory;
  LQ_TRY(gpu->base.core->memory_new(
    &gpu->base, sizeof cycles + sizeof(unsigned) * CUDA_PROBED_WORDS * CUDA_PROBED_STRIDE, &memory));
  const lq_status status = probe_in(gpu, &memory, cycles);
  gpu->base.core->memory_free(&gpu->base, &memory);
  LQ_TRY(status);
  for (unsigned i = 0; i < CUDA_MOST_MULTIPROCESSORS; i++)
    gpu->sides.far[i / 32] |= (unsigned)are_opposite(cycles[0], cycles[i]) << i % 32;
  gpu->knows_sides = true;
  return LQ_OK;
}

lq_status cuda_share_by_sides(cuda_device *gpu, size_t blocks, size_t run, lq_sides *sides) {
  if (!gpu->knows_sides && !gpu->recording) LQ_TRY(find_sides(gpu));
  *sides = gpu->sides;
  sides->run = (unsigned)MIN(run, UINT16_MAX);
  LQ_TRY(cuda_reserve(gpu, &gpu->counters, sizeof *sides->taken * (blocks / sides->run + 1)));
  sides->taken = (unsigned *)gpu->counters.data;
  return LQ_OK;
}
