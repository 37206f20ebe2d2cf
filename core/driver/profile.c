#include "core/driver/profile.h"

typedef struct lq_totals {
  struct lq_totals *next;
  char name[48];
  long calls;
  double seconds, flops, bytes;
} lq_totals;

/* A clock that stands still while kernels are compiled and tuned. */
static double running_seconds(const lq_device *device) { return lq_seconds() - device->preparing_seconds; }

lq_status lq_timing_start(lq_device *device, lq_timing *timing) {
  if (!device->options.profile) return LQ_OK;
  LQ_TRY(lq_device_synchronize(device));
  timing->start = running_seconds(device);
  return LQ_OK;
}

lq_status lq_timing_end(lq_device *device, const lq_timing *timing) {
  if (!device->options.profile) return LQ_OK;
  LQ_TRY(lq_device_synchronize(device));
  const double seconds = running_seconds(device) - timing->start;
  char name[sizeof device->profile->name];
  g_snprintf(name, sizeof name, "%s/%d", timing->name, timing->bits);
  lq_totals **link = &device->profile;
  while (*link && strcmp((*link)->name, name) != 0) link = &(*link)->next;
  if (!*link) LQ_TRY(LQ_HOST_NEW(device, *link, 1));
  lq_totals *total = *link;
  g_strlcpy(total->name, name, sizeof total->name);
  total->calls++;
  total->seconds += seconds;
  total->flops += timing->flops;
  total->bytes += timing->bytes;
  return LQ_OK;
}

static lq_totals *take_longest(lq_totals **list) {
  lq_totals **longest = list;
  for (lq_totals **link = list; *link; link = &(*link)->next)
    if ((*link)->seconds > (*longest)->seconds) longest = link;
  lq_totals *taken = *longest;
  *longest = taken->next;
  return taken;
}

void lq_profile_finish(lq_device *device) {
  const lq_host *host = device->host;
  while (device->profile) {
    g_autofree lq_totals *total = take_longest(&device->profile);
    const double seconds = MAX(total->seconds, 1e-9);
    host->log(host, LQ_LOG_VERBOSE, "kernel %-24s %8ld calls %10.6f s %9.1f GFLOP/s %8.1f GB/s", total->name,
              total->calls, total->seconds, 1e-9 * total->flops / seconds, 1e-9 * total->bytes / seconds);
  }
  if (device->options.profile && device->preparing_seconds > 0)
    host->log(host, LQ_LOG_VERBOSE, "compiling, loading and tuning kernels took %.3f s", device->preparing_seconds);
}
