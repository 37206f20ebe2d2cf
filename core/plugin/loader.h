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

/* Refuse a description with the wrong ABI, a table of the wrong size or an empty required slot. */
lq_status lq_plugin_check(const lq_plugin *plugin);

/* The name of each optional table that this lattiq knows, then NULL. */
const char *lq_plugin_table_name(size_t index);

extern const lq_comm_ops lq_single_comm_ops;

#endif
