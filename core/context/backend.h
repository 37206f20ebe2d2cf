/* A started backend. */
#ifndef LQ_CORE_BACKEND_H
#define LQ_CORE_BACKEND_H

#include "core/plugin/loader.h"

typedef struct lq_backend {
  lq_context *context;
  const lq_plugin *plugin;
  lq_device *device;
  lq_device_info info;
  const lq_kernel_ops *kernels; /* NULL if it runs no portable kernels */
  lq_memory_traits memory;      /* if it does */
} lq_backend;

/* Local to this rank. */
lq_status lq_backend_open(lq_context *context, const lq_plugin *plugin, lq_backend *backend);
lq_status lq_backend_open_named(lq_context *context, const char *name, lq_backend *backend);
void lq_backend_close(lq_backend *backend);

/* An optional table, or NULL. */
const void *lq_backend_table(const lq_backend *backend, const char *name);

/* The same, failing with a message that names the table and @p purpose, such as "multigrid". */
lq_status lq_backend_need_table(const lq_backend *backend, const char *name, const char *purpose, const void **out);

/* Refuse the first of these LQ_CAN_ bits that the backend lacks, by name. */
lq_status lq_backend_need(const lq_backend *backend, uint64_t capabilities);
uint64_t lq_precision_capability(int precision);

/* The capabilities and optional tables in words. */
void lq_backend_describe(const lq_backend *backend, char *text, size_t size);

#endif
