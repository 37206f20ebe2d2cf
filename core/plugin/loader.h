/* Finding, loading and checking plugins. A plugin stays loaded: threads that it started may outlive its devices. */
#ifndef LQ_CORE_LOADER_H
#define LQ_CORE_LOADER_H

#include "core/error.h"

#include <lattiq/plugin.h>

typedef struct lq_plugin_file {
  char *name, *path;
} lq_plugin_file;

/* The lq_plugin_file of every name on the search path, in the order of the path and then of the names. */
GPtrArray *lq_plugin_files(void);

lq_status lq_plugin_load(const char *path, const lq_plugin **out);

/* Load the backend, or the communicator, of this name. A name with a slash is a path. */
lq_status lq_plugin_find(const char *name, bool backend, const lq_plugin **out);

/* The same for a plugin of either kind. */
lq_status lq_plugin_find_any(const char *name, const lq_plugin **out);

/* Refuse a file that dlopen() would hang or crash on. */
lq_status lq_plugin_check_file(const char *path);

/* Refuse a description with the wrong ABI, a table of the wrong size or an empty required slot. */
lq_status lq_plugin_check(const lq_plugin *plugin);

/* The name of each optional table that this lattiq knows, then NULL. */
const char *lq_plugin_table_name(size_t index);

typedef struct lq_plugin_slot {
  char name[64]; /* "table.slot" */
  const void *table;
  size_t offset; /* in the table */
  bool filled;
} lq_plugin_slot;

/* The lq_plugin_slot of every slot in a checked plugin's tables: a backend's, or else a communicator's. */
GPtrArray *lq_plugin_slots(const lq_plugin *plugin);

extern const lq_comm_ops lq_single_comm_ops;

#endif
