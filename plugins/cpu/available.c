#include "cpu/available.h"

#include "core/runtime/system.h"

#include <glib.h>
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

enum { TEXT_BYTES = 8192 };
static const size_t unlimited = SIZE_MAX / 2;

/* The two versions of the kernel's interface. */
typedef struct controller {
  const char *marker; /* what comes before the group's path in /proc/self/cgroup */
  const char *mount, *limit, *usage;
  const char *cache[2]; /* in memory.stat: the part of the usage that the kernel would give up */
} controller;

static const controller controllers[] = {
  { "0::", "", "memory.max", "memory.current", { "\nactive_file", "\ninactive_file" } },
  { ":memory:",
    "/memory",
    "memory.limit_in_bytes",
    "memory.usage_in_bytes",
    { "\ntotal_active_file", "\ntotal_inactive_file" } },
};

/* The number that follows @p label in a file, or @p otherwise. */
static size_t number_in(const char *folder, const char *name, const char *label, size_t otherwise) {
  char path[PATH_MAX];
  char text[TEXT_BYTES];
  g_snprintf(path, sizeof path, "%s/%s", folder, name);
  const char *found = strstr(lq_system_file(path, text, sizeof text), label);
  if (!found) return otherwise;
  char *end = NULL;
  const size_t number = g_ascii_strtoull(found + strlen(label), &end, 10);
  return end == found + strlen(label) ? otherwise : number;
}

static size_t left_in_group(const controller *c, const char *folder) {
  size_t limit = number_in(folder, c->limit, "", unlimited);
  if (limit >= unlimited / 2) return unlimited;
  for (int i = 0; i < 2; i++) limit += number_in(folder, "memory.stat", c->cache[i], 0);
  const size_t usage = number_in(folder, c->usage, "", 0);
  return limit - MIN(limit, usage);
}

/* A group is also bound by the limits of those above it. */
static size_t left_in_groups(const controller *c, const char *root, const char *memberships) {
  const char *line = strstr(memberships, c->marker);
  if (!line) return unlimited;
  const char *group = line + strlen(c->marker);
  char folder[PATH_MAX];
  const size_t top = (size_t)g_snprintf(folder, sizeof folder, "%s/sys/fs/cgroup%s", root, c->mount);
  if (top >= sizeof folder) return unlimited;
  g_snprintf(folder + top, sizeof folder - top, "%.*s/", (int)strcspn(group, "\n"), group);
  size_t least = unlimited;
  for (char *slash = strrchr(folder + top, '/'); slash; slash = strrchr(folder + top, '/')) {
    *slash = '\0';
    const size_t left = left_in_group(c, folder);
    least = MIN(least, left);
  }
  return least;
}

size_t cpu_available_memory(const char *root) {
  char path[PATH_MAX];
  char memberships[TEXT_BYTES];
  g_snprintf(path, sizeof path, "%s/proc/self/cgroup", root);
  lq_system_file(path, memberships, sizeof memberships);
  size_t least = 1024 * number_in(root, "proc/meminfo", "MemAvailable:", unlimited / 1024);
  for (size_t i = 0; i < G_N_ELEMENTS(controllers); i++) {
    const size_t left = left_in_groups(&controllers[i], root, memberships);
    least = MIN(least, left);
  }
  return least;
}
