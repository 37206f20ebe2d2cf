/* The machine's ceilings, for the benchmark. */
#include "cpu/cpu.h"

enum { SPIN_TURNS = 4000000, TRIAD_FLOATS = 32 << 20, RUNS = 7 };

static double peak_flops(const cpu_device *cpu) {
  double flops = 0;
  const double start = lq_seconds();
#pragma omp parallel num_threads(cpu->threads) reduction(+ : flops)
  flops += cpu->isa->single->spin(SPIN_TURNS);
  return flops / (lq_seconds() - start);
}

static double triad_bandwidth(const cpu_device *cpu, float *a, long count) {
  const double start = lq_seconds();
#pragma omp parallel for simd schedule(static) num_threads(cpu->threads)
  for (long i = 0; i < count; i++) a[i] = a[count + i] + 3 * a[2 * count + i];
  return 3 * sizeof(float) * (double)count / (lq_seconds() - start);
}

lq_status cpu_measure_limits(lq_device *device, double *bandwidth, double *flops) {
  const cpu_device *cpu = (const cpu_device *)device;
  const long count = TRIAD_FLOATS;
  lq_memory memory;
  LQ_TRY(device->core->memory_new(device, 3 * sizeof(float) * (size_t)count, &memory));
  cpu_zero(device, memory.data, memory.bytes);
  *bandwidth = *flops = 0;
  for (int run = 0; run < RUNS; run++) {
    const double moved = triad_bandwidth(cpu, (float *)memory.data, count);
    const double computed = peak_flops(cpu);
    *bandwidth = MAX(*bandwidth, moved);
    *flops = MAX(*flops, computed);
  }
  device->core->memory_free(device, &memory);
  return LQ_OK;
}
