#include "site/host/profile.h"

typedef struct lq_totals {
  struct lq_totals *next;
  char name[48];
  long calls;
  double seconds, flops, bytes;
} lq_totals;

lq_status lq_profile_add(lq_device *device, const lq_launch *launch, double seconds) {
  const int stored = launch->fixed.field[0].precision;
  char name[sizeof device->profile->name];
  g_snprintf(name, sizeof name, "%s/%d", launch->kernel->name, stored ? stored : launch->bits);
  lq_totals **link = &device->profile;
  while (*link && strcmp((*link)->name, name) != 0) link = &(*link)->next;
  if (!*link) LQ_TRY(LQ_HOST_NEW(device, *link, 1));
  lq_totals *total = *link;
  g_strlcpy(total->name, name, sizeof total->name);
  total->calls++;
  total->seconds += seconds;
  total->flops += launch->flops;
  total->bytes += launch->bytes;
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
