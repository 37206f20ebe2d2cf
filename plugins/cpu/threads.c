/* Starting the threads. */
#include "cpu/cpu.h"

#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

/* A launcher may have bound this rank to some cores, or left all ranks of the node to share them. */
static int default_threads(const lq_device_options *options) {
  if (g_getenv("OMP_NUM_THREADS")) return omp_get_max_threads();
  cpu_set_t mask;
  const int online = (int)sysconf(_SC_NPROCESSORS_ONLN);
  const int allowed = sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : online;
  return MAX(1, MIN(allowed, online / MAX(1, options->node_size)));
}

static void *pass_gate(void *gate) {
  pthread_mutex_lock(gate);
  pthread_mutex_unlock(gate);
  return NULL;
}

/* OpenMP ends the process if it cannot start a thread, so find out first whether so many can live at once. */
static lq_status try_threads(const cpu_device *cpu) {
  g_autofree pthread_t *thread = NULL;
  LQ_TRY(LQ_HOST_NEW(&cpu->base, thread, (size_t)cpu->threads));
  pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&gate);
  int started = 1;
  while (started < cpu->threads && pthread_create(&thread[started], NULL, pass_gate, &gate) == 0) started++;
  pthread_mutex_unlock(&gate);
  for (int i = 1; i < started; i++) pthread_join(thread[i], NULL);
  if (started == cpu->threads) return LQ_OK;
  return cpu->base.host->fail(LQ_ERR_MEMORY,
                              "only %d of %d threads can be started, for lack of memory or by a limit on processes; "
                              "ask for fewer threads",
                              started, cpu->threads);
}

/* A forked child has none of the threads that OpenMP keeps, and would wait for them for ever. */
static void work_alone(void) { omp_set_max_active_levels(0); }

static lq_status watch_forks(const cpu_device *cpu) {
  static atomic_bool watching;
  if (cpu->threads == 1 || watching) return LQ_OK;
  if (pthread_atfork(NULL, NULL, work_alone) != 0)
    return cpu->base.host->fail(LQ_ERR_MEMORY, "out of memory: starting the threads needs a few more bytes");
  watching = true;
  return LQ_OK;
}

lq_status cpu_start_threads(cpu_device *cpu) {
  const lq_device_options *options = &cpu->base.options;
  cpu->threads = options->threads > 0 ? options->threads : default_threads(options);
  if (omp_get_max_active_levels() == 0) cpu->threads = 1;
  LQ_TRY(try_threads(cpu));
  LQ_TRY(watch_forks(cpu));
  /* OpenMP keeps these, so fields cannot take the memory for their stacks. */
#pragma omp parallel num_threads(cpu->threads)
  sched_yield();
  return LQ_OK;
}
