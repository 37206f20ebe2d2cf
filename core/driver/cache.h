/* Compiled kernels and tunings on disk. A damaged, missing or unwritable entry is only a miss, as is a NULL folder. */
#ifndef LQ_CORE_DRIVER_CACHE_H
#define LQ_CORE_DRIVER_CACHE_H

#include <glib.h>
#include <lattiq/plugin/host.h>

/* NULL, with a warning, if there is none that can be trusted. */
char *lq_cache_folder(const lq_host *host);

/* The kind is a file name's extension. */
GBytes *lq_cache_read(const char *folder, const char *key, const char *kind);
bool lq_cache_write(const char *folder, const char *key, const char *kind, const void *data, size_t bytes);

#endif
