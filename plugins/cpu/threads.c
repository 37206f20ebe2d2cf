/* Starting the threads. */
#include "cpu/cpu.h"

#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The kernels with the most locals have 170 kB of them. */
enum { LEAST_STACK_BYTES = 512 << 10, KERNEL_STACK_BYTES = 256 << 10 };

/* More than OpenMP's own records of a thread take. */
enum { TEAM_BYTES = 4 << 10 };

/* Where OpenMP binds threads it has already bound this one to a single place, so only its places tell of the rest. */
static int allowed_processors(int online) {
  cpu_set_t mask;
  const bool bound = omp_get_proc_bind() != omp_proc_bind_false && omp_get_num_places() > 0;
  if (!bound || omp_get_proc_bind() == omp_proc_bind_master)
    return sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : online;
  CPU_ZERO(&mask);
  for (int place = 0; place < omp_get_num_places(); place++) {
    int processors[CPU_SETSIZE];
    const int count = omp_get_place_num_procs(place);
    if (count > CPU_SETSIZE) return online;
    omp_get_place_proc_ids(place, processors);
    for (int i = 0; i < count; i++) CPU_SET((size_t)processors[i], &mask);
  }
  return CPU_COUNT(&mask);
}

/* A launcher may have bound this rank to some cores, or left all ranks of the node to share them. */
static int default_threads(const lq_device_options *options) {
  const char *wanted = g_getenv("OMP_NUM_THREADS");
  if (wanted && *wanted) return omp_get_max_threads();
  const int online = (int)sysconf(_SC_NPROCESSORS_ONLN);
  return MAX(1, MIN(allowed_processors(online), online / MAX(1, options->node_size)));
}

/* The stack that OpenMP will give its threads, for which it has no call. */
typedef struct stack {
  const char *variable; /* NULL for the system's default */
  size_t bytes;
} stack;

/* A number of kilobytes, or of the unit that follows it. OpenMP ignores anything else. */
static stack asked_stack(void) {
  static const char units[] = "bkmg";
  for (const char *const *name = (const char *const[]){ "OMP_STACKSIZE", "GOMP_STACKSIZE", NULL }; *name; name++) {
    char *end = NULL;
    const guint64 number = g_ascii_strtoull(g_getenv(*name) ? g_getenv(*name) : "", &end, 10);
    end += strspn(end, " \t");
    const char *unit = strchr(units, *end ? g_ascii_tolower(*end++) : 'k');
    const int shift = unit ? 10 * (int)(unit - units) : 0;
    if (unit && !end[strspn(end, " \t")] && number > 0 && number <= SIZE_MAX >> shift)
      return (stack){ *name, number << shift };
  }
  return (stack){ NULL, 0 };
}

static void *pass_gate(void *gate) {
  pthread_mutex_lock(gate);
  pthread_mutex_unlock(gate);
  return NULL;
}

/* OpenMP ends the process if it cannot start a thread, so find out first whether so many can live at once. */
static lq_status try_threads(const cpu_device *cpu) {
  const stack asked = asked_stack();
  if (cpu->threads > 1 && asked.variable && asked.bytes < LEAST_STACK_BYTES)
    return cpu->base.host->fail(LQ_ERR_ARGUMENT, "%s gives a thread %zu bytes, which is too few; unset it, or give 8M",
                                asked.variable, asked.bytes);
  g_autofree pthread_t *thread = NULL;
  g_autofree char *team = NULL;
  LQ_TRY(LQ_HOST_NEW(&cpu->base, thread, (size_t)cpu->threads));
  LQ_TRY(LQ_HOST_NEW(&cpu->base, team, (size_t)cpu->threads * TEAM_BYTES));
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  if (asked.variable) pthread_attr_setstacksize(&attributes, asked.bytes);
  pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&gate);
  int started = 1;
  while (started < cpu->threads && pthread_create(&thread[started], &attributes, pass_gate, &gate) == 0) started++;
  pthread_mutex_unlock(&gate);
  for (int i = 1; i < started; i++) pthread_join(thread[i], NULL);
  pthread_attr_destroy(&attributes);
  if (started == cpu->threads) return LQ_OK;
  if (asked.variable)
    return cpu->base.host->fail(LQ_ERR_MEMORY,
                                "only %d of %d threads can be started with the stacks of %zu bytes that %s asks for; "
                                "give 8M, or ask for fewer threads",
                                started, cpu->threads, asked.bytes, asked.variable);
  return cpu->base.host->fail(LQ_ERR_MEMORY,
                              "only %d of %d threads can be started, for lack of memory or by a limit on processes; "
                              "ask for fewer threads",
                              started, cpu->threads);
}

static __attribute__((noinline)) void touch_stack(void) {
  volatile char room[KERNEL_STACK_BYTES];
  for (size_t end = sizeof room; end > 0; end -= 4096) room[end - 1] = 0;
}

/* The first thread's stack grows as it is used, and the process dies if fields have taken the last of its addresses. */
static lq_status grow_stack(const cpu_device *cpu) {
  if (syscall(SYS_gettid) != getpid()) return LQ_OK;
  void *trial = mmap(NULL, KERNEL_STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (trial == MAP_FAILED)
    return cpu->base.host->fail(LQ_ERR_MEMORY, "out of memory: the kernels' stack needs %d more bytes",
                                KERNEL_STACK_BYTES);
  munmap(trial, KERNEL_STACK_BYTES);
  touch_stack();
  return LQ_OK;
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

/* OpenMP keeps a team of the same size from one call to the next. One of a single thread it allocates each time, and
 * ends the process if it cannot. */
void cpu_on_threads(const cpu_device *cpu, bool shared, cpu_work work, const void *data) {
  if (shared && cpu->threads > 1) {
#pragma omp parallel num_threads(cpu->threads)
    work(data, omp_get_thread_num(), omp_get_num_threads());
  } else {
    work(data, 0, 1);
  }
}

static void wake(G_GNUC_UNUSED const void *data, G_GNUC_UNUSED int thread, G_GNUC_UNUSED int threads) { sched_yield(); }

lq_status cpu_start_threads(cpu_device *cpu) {
  const lq_device_options *options = &cpu->base.options;
  cpu->threads = options->threads > 0 ? options->threads : default_threads(options);
  cpu->threads = omp_get_max_active_levels() == 0 ? 1 : MIN(cpu->threads, omp_get_thread_limit());
  LQ_TRY(grow_stack(cpu));
  LQ_TRY(try_threads(cpu));
  LQ_TRY(watch_forks(cpu));
  /* OpenMP keeps these, so fields cannot take the memory for their stacks. */
  cpu_on_threads(cpu, true, wake, NULL);
  return LQ_OK;
}
