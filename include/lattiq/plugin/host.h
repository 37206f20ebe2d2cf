/* What the core offers to a plugin. */
#ifndef LATTIQ_PLUGIN_HOST_H
#define LATTIQ_PLUGIN_HOST_H

#include <lattiq/base.h>

LQ_BEGIN_DECLS

#define LQ_PLUGIN_ABI 1U

/** The first two members of a table: `static const lq_field_ops ops = { LQ_TABLE_HEAD(lq_field_ops), ... };` */
#define LQ_TABLE_HEAD(type) .abi = LQ_PLUGIN_ABI, .size = sizeof(type)

/** Valid from `open` until `close` has returned. */
typedef struct lq_host lq_host;
struct lq_host {
  uint32_t abi, size;
  /** Store the text for lq_last_error(), and return @p status. */
  lq_status (*fail)(lq_status status, const char *format, ...) __attribute__((format(printf, 2, 3)));
  void (*log)(const lq_host *host, lq_log_level level, const char *format, ...) __attribute__((format(printf, 3, 4)));
  /** Send to rank @p to while receiving from rank @p from. Only for the slots that say they are collective: every
   *  rank calls it equally often, and a lack of memory fails it on all. */
  lq_status (*swap)(const lq_host *host, int to, const void *send, int from, void *receive, size_t bytes);
  /** Zeroed host memory, for free(). NULL means LQ_ERR_MEMORY, whose text is then stored as by `fail`. */
  void *(*allocate)(size_t count, size_t size);
};

LQ_END_DECLS
#endif
