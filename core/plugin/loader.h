/* Finding, loading and checking plugins. A plugin stays loaded: threads that it started may outlive its devices. */
#ifndef LQ_CORE_LOADER_H
#define LQ_CORE_LOADER_H

#include "core/runtime/error.h"

#include <lattiq/plugin.h>
#include <limits.h>

/* Visit the first file of every name on the search path, in the order of the path and then of the names. */
typedef void (*lq_plugin_file_fn)(void *user, const char *name, const char *path);
lq_status lq_plugin_visit_files(lq_plugin_file_fn visit, void *user);

/* Whether the search path has a plugin of this name, and its first file. */
bool lq_plugin_locate(const char *name, char path[PATH_MAX]);

lq_status lq_plugin_load(const char *path, const lq_plugin **out);

typedef enum lq_plugin_kind { LQ_COMM_PLUGIN, LQ_BACKEND_PLUGIN, LQ_ANY_PLUGIN } lq_plugin_kind;

/* Load the plugin of this name. A name with a slash is a path. */
lq_status lq_plugin_find(const char *name, lq_plugin_kind kind, const lq_plugin **out);

/* Refuse a file that dlopen() would hang or crash on. */
lq_status lq_plugin_check_file(const char *path);

/* Refuse a description with the wrong ABI, a table of the wrong size or an empty required slot. @p out gets the
 * plugin, or for a driver its copy with the core's tables. */
lq_status lq_plugin_check(const lq_plugin *plugin, const lq_plugin **out);

/* An optional table, or NULL. A driver has the core's. */
const void *lq_plugin_table(const lq_plugin *plugin, const char *name);

/* The name of each optional table that this lattiq knows, then NULL. */
const char *lq_plugin_table_name(size_t index);

typedef struct lq_plugin_slot {
  char name[64]; /* "table.slot" */
  const void *table;
  size_t offset; /* in the table */
  bool optional, filled;
} lq_plugin_slot;

/* The slot number @p index in a checked plugin's tables: a backend's, or else a communicator's. False past the last. */
bool lq_plugin_slot_at(const lq_plugin *plugin, size_t index, lq_plugin_slot *slot);

extern const lq_comm_ops lq_single_comm_ops;

#endif
