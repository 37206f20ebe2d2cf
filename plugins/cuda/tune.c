/* Choosing among a kernel's launch shapes by timing them, within a small budget. */
#include "cuda/gpu.h"

enum { TIMED_RUNS = 3 };
static const double budget_seconds = 2;

/* The least time of a few runs. */
static lq_status least_time(cuda_device *gpu, cuda_trial run, void *data, int candidate, double *seconds) {
  LQ_TRY(run(gpu, data, candidate));
  *seconds = G_MAXDOUBLE;
  for (int i = 0; i < TIMED_RUNS; i++) {
    float milliseconds = 0;
    CUDA_TRY(gpu, cuEventRecord, gpu->timer[0], gpu->stream);
    LQ_TRY(run(gpu, data, candidate));
    CUDA_TRY(gpu, cuEventRecord, gpu->timer[1], gpu->stream);
    CUDA_TRY(gpu, cuEventSynchronize, gpu->timer[1]);
    CUDA_TRY(gpu, cuEventElapsedTime, &milliseconds, gpu->timer[0], gpu->timer[1]);
    *seconds = MIN(*seconds, 1e-3 * milliseconds);
  }
  return LQ_OK;
}

static lq_status try_all(cuda_device *gpu, int count, cuda_trial run, void *data, int *chosen) {
  const double start = lq_seconds();
  double best = G_MAXDOUBLE;
  for (int candidate = 0; candidate < count; candidate++) {
    double seconds = 0;
    LQ_TRY(least_time(gpu, run, data, candidate, &seconds));
    if (seconds >= best) continue;
    best = seconds;
    *chosen = candidate;
  }
  const double spent = lq_seconds() - start;
  gpu->tuning_seconds += spent;
  gpu->base.preparing_seconds += spent;
  gpu->base.host->log(gpu->base.host, LQ_LOG_VERBOSE, "tuned a kernel in %.3f s: shape %d of %d takes %.1f us", spent,
                      *chosen + 1, count, 1e6 * best);
  return LQ_OK;
}

lq_status cuda_tune(cuda_device *gpu, cuda_kernel *kernel, int count, bool repeatable, cuda_trial run, void *data,
                    int *chosen) {
  *chosen = MAX(0, kernel->tuned - 1);
  if (kernel->tuned || !gpu->base.options.tune || gpu->base.rehearsal) return LQ_OK;
  g_autofree char *text = g_strdup_printf("%s %s %d", kernel->key, gpu->name, count);
  g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
  g_autoptr(GBytes) cached = gpu->base.core->cache_read(gpu->base.cache_folder, key, "tuning");
  const guint8 *stored = cached && g_bytes_get_size(cached) == 1 ? g_bytes_get_data(cached, NULL) : NULL;
  if (stored && *stored < count) {
    *chosen = *stored;
  } else if (repeatable && !gpu->recording && gpu->tuning_seconds < budget_seconds) {
    LQ_TRY(try_all(gpu, count, run, data, chosen));
    gpu->base.core->cache_write(gpu->base.cache_folder, key, "tuning", &(guint8){ (guint8)*chosen }, 1);
  }
  kernel->tuned = *chosen + 1;
  return LQ_OK;
}
