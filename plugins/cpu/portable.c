/* Portable kernels, whose loops were compiled ahead with the library or the application. */
#include "cpu/cpu.h"

enum {
  PART_MULTIPLE = 8,      /* positions: a whole number of any loop's vectors */
  MOST_PARTIAL = 4 << 20, /* doubles, in the sums of all parts together */
};

typedef struct portable_run {
  const lq_kernel_call *call;
  lq_host_loop loop;
} portable_run;

static void run_positions(G_GNUC_UNUSED const lq_launch *launch, const void *data, int first, int end, double *sums) {
  const portable_run *run = data;
  run->loop(run->call, first * PART_MULTIPLE, MIN(end * PART_MULTIPLE, run->call->values.positions), sums);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the launch writes the sums */
lq_status cpu_run(lq_device *device, const lq_kernel_call *call, double *sums) {
  cpu_device *cpu = (cpu_device *)device;
  const bool avx2 = cpu->isa->bytes >= 32 && call->kernel->loop_avx2;
  const portable_run run = { call, avx2 ? call->kernel->loop_avx2 : call->kernel->loop };
  const lq_launch launch = { .fixed = { .sums = call->constants.sums, .maximum = call->constants.maxima },
                             .args = { .bins = call->values.bins, .result = sums } };
  const int count = (call->values.positions + PART_MULTIPLE - 1) / PART_MULTIPLE;
  const long width = (long)call->values.bins * call->constants.sums;
  const long grain = MAX(CPU_SITE_GRAIN / PART_MULTIPLE / call->values.count, count * width / MOST_PARTIAL);
  return cpu_run_parts(cpu, &launch, run_positions, &run, count, (int)CLAMP(grain, 1, count));
}
