#include "core/context/crew.h"

#include "core/plugin/config.h"

#include <sched.h>
#include <unistd.h>

enum { STACK_BYTES = 512 << 10, COMPILER_STACK_BYTES = 16 << 20 };

static cpu_set_t first_processors;

/* Where OpenMP binds threads, loading it confines the caller's to a single place. That comes later, with a plugin. */
__attribute__((constructor)) static void note_processors(void) {
  (void)sched_getaffinity(0, sizeof first_processors, &first_processors);
}

/* Empty if they are unknown. */
static cpu_set_t allowed_processors(void) {
  cpu_set_t mask = first_processors;
  const bool bound = lq_environment("OMP_PROC_BIND") || lq_environment("OMP_PLACES");
  if (!bound && sched_getaffinity(0, sizeof mask, &mask) != 0) CPU_ZERO(&mask);
  return mask;
}

/* As the cpu plugin counts them, which may not be loaded. */
int lq_crew_threads(const lq_context *context) {
  if (context->options.threads > 0) return context->options.threads;
  const char *asked = lq_environment("OMP_NUM_THREADS");
  const gint64 number = asked ? g_ascii_strtoll(asked, NULL, 10) : 0;
  if (number > 0) return (int)MIN(number, INT_MAX);
  const cpu_set_t allowed = allowed_processors();
  const int processors = CPU_COUNT(&allowed);
  const int online = (int)sysconf(_SC_NPROCESSORS_ONLN);
  return MIN(processors ? processors : online, online / MAX(1, context->ranks.node_size));
}

/* The caller holds the lock. */
static void work(lq_crew *crew) {
  while (crew->taken < crew->count) {
    const int number = crew->taken++;
    pthread_mutex_unlock(&crew->lock);
    const lq_status status = crew->task(crew->data, number);
    pthread_mutex_lock(&crew->lock);
    if (status != LQ_OK && number < crew->failed) {
      crew->failed = number;
      crew->status = status;
      g_strlcpy(crew->message, lq_last_error(), sizeof crew->message);
    }
    if (++crew->finished == crew->count) pthread_cond_signal(&crew->done);
  }
}

static void *help(void *data) {
  lq_crew *crew = data;
  pthread_mutex_lock(&crew->lock);
  for (work(crew); !crew->ending; work(crew)) pthread_cond_wait(&crew->offered, &crew->lock);
  pthread_mutex_unlock(&crew->lock);
  return NULL;
}

static void hire(lq_crew *crew, int helpers, size_t stack_bytes) {
  *crew = (lq_crew){ .begun = true,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .offered = PTHREAD_COND_INITIALIZER,
                     .done = PTHREAD_COND_INITIALIZER };
  const int wanted = MIN(helpers, LQ_MOST_HELPERS);
  pthread_attr_t attributes;
  if (wanted < 1 || pthread_attr_init(&attributes) != 0) return;
  const cpu_set_t processors = allowed_processors();
  (void)pthread_attr_setstacksize(&attributes, stack_bytes);
  if (CPU_COUNT(&processors) > 0) (void)pthread_attr_setaffinity_np(&attributes, sizeof processors, &processors);
  while (crew->helpers < wanted && pthread_create(&crew->helper[crew->helpers], &attributes, help, crew) == 0)
    crew->helpers++;
  pthread_attr_destroy(&attributes);
}

void lq_crew_init(lq_crew *crew, const lq_context *context, int most) {
  hire(crew, most < 2 ? 0 : MIN(most, lq_crew_threads(context)) - 1, STACK_BYTES);
}

void lq_crew_init_apart(lq_crew *crew, const lq_context *context, int most) {
  hire(crew, MIN(most, lq_crew_threads(context)), COMPILER_STACK_BYTES);
}

void lq_crew_clear(lq_crew *crew) {
  if (!crew->begun) return;
  pthread_mutex_lock(&crew->lock);
  crew->ending = true;
  pthread_mutex_unlock(&crew->lock);
  pthread_cond_broadcast(&crew->offered);
  for (int i = 0; i < crew->helpers; i++) pthread_join(crew->helper[i], NULL);
  crew->begun = false;
}

void lq_crew_start(lq_crew *crew, lq_crew_task task, void *data, int count) {
  pthread_mutex_lock(&crew->lock);
  crew->task = task;
  crew->data = data;
  crew->count = crew->failed = count;
  crew->taken = crew->finished = 0;
  pthread_mutex_unlock(&crew->lock);
  pthread_cond_broadcast(&crew->offered);
}

lq_status lq_crew_finish(lq_crew *crew, lq_status status) {
  char message[LQ_MESSAGE_BYTES] = "";
  if (status != LQ_OK) g_strlcpy(message, lq_last_error(), sizeof message);
  pthread_mutex_lock(&crew->lock);
  work(crew);
  while (crew->finished < crew->count) pthread_cond_wait(&crew->done, &crew->lock);
  pthread_mutex_unlock(&crew->lock);
  if (status != LQ_OK) return lq_fail(status, "%s", message);
  return crew->failed < crew->count ? lq_fail(crew->status, "%s", crew->message) : LQ_OK;
}
