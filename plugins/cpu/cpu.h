/* The cpu plugin: OpenMP threads, and SIMD lanes over sites. */
#ifndef LQ_CPU_H
#define LQ_CPU_H

#include "core/driver/tuned.h"

/* Calls of a kernel that are worth handing to a thread: for one site, and for a vector of them. */
enum { CPU_SITE_GRAIN = 128, CPU_LANE_GRAIN = 64 };

enum { CPU_APART_BYTES = 128 }; /* two cache lines, which a core fetches together */

/* Does part of a launch's work, first to end, and adds to sums[bin * fixed.sums + k]. */
typedef void (*cpu_range)(const lq_launch *launch, const void *data, int first, int end, double *sums);

typedef struct cpu_lane_kernel {
  const char *name;
  cpu_range run; /* over vectors of items, each for every bin */
} cpu_lane_kernel;

/* The SIMD code for one instruction set and one precision of arithmetic. */
typedef struct cpu_lanes {
  const cpu_lane_kernel *kernels; /* up to a NULL name */
  cpu_range hop, pack;            /* over the `order` of a cpu_walk */
  double (*spin)(long turns);     /* does independent multiply-adds, and returns how many flops */
} cpu_lanes;

typedef struct cpu_isa {
  const char *name;
  int bytes;
  const cpu_lanes *single, *twice;
} cpu_isa;

/* The next part of one thread's stretch of a launch, in a cache line of its own. */
typedef struct cpu_queue {
  int next;
  char apart[CPU_APART_BYTES - sizeof(int)];
} cpu_queue;

typedef struct cpu_device {
  lq_device base;
  const cpu_isa *isa;
  int threads;
  cpu_queue *queues;
  double *partial; /* the sums of each part of a launch */
  size_t partial_count;
} cpu_device;

/* Choose how many threads there are, and start them. */
lq_status cpu_start_threads(cpu_device *cpu);

/* Call @p work on every thread, or on the caller's alone if there is too little of it to be @p shared. */
typedef void (*cpu_work)(const void *data, int thread, int threads);
void cpu_on_threads(const cpu_device *cpu, bool shared, cpu_work work, const void *data);

/* Cut 0 to @p count into parts of at least @p grain, in a way that does not depend on the threads. Run them, and
 * deliver the launch's sums. */
lq_status cpu_run_parts(cpu_device *cpu, const lq_launch *launch, cpu_range range, const void *data, int count,
                        int grain);

/* The same with the launch's own SIMD kernel. */
lq_status cpu_run_lanes(cpu_device *cpu, const lq_launch *launch, const void *data, int count, int grain);

static inline const cpu_lanes *cpu_lanes_for(const cpu_device *cpu, const lq_launch *launch) {
  return launch->bits == 64 ? cpu->isa->twice : cpu->isa->single;
}

/* The slots of the driver table, and of lq_tuned_ops. */
void *cpu_allocate(lq_device *device, size_t bytes);
void cpu_free(lq_device *device, void *data, size_t bytes);
size_t cpu_available(lq_device *device);
lq_status cpu_zero(lq_device *device, void *data, size_t bytes);
lq_status cpu_upload(lq_device *device, void *data, const void *host, size_t bytes);
lq_status cpu_download(lq_device *device, void *host, const void *data, size_t bytes);
lq_status cpu_grid_init(lq_device *device, lq_grid *grid);
void cpu_grid_clear(lq_device *device, lq_grid *grid);
lq_status cpu_run(lq_device *device, const lq_kernel_call *call, double *sums);
lq_status cpu_launch(lq_device *device, const lq_launch *launch);
lq_status cpu_hop(lq_device *device, const lq_launch *launch);
lq_status cpu_spinor_pack(lq_device *device, const lq_launch *launch);
lq_status cpu_fifth(lq_device *device, const lq_launch *launch);
lq_status cpu_transfer(lq_device *device, const lq_launch *launch);
lq_status cpu_coarse_hop(lq_device *device, const lq_launch *launch);
lq_status cpu_measure_limits(lq_device *device, double *bandwidth, double *flops);

#endif
