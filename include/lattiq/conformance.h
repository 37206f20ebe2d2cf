/* The conformance suite: every slot that a plugin offers, against a naive oracle. */
#ifndef LATTIQ_CONFORMANCE_H
#define LATTIQ_CONFORMANCE_H

#include <lattiq/context.h>

LQ_BEGIN_DECLS

typedef enum lq_verdict { LQ_VERDICT_PASSED = 0, LQ_VERDICT_FAILED = 1, LQ_VERDICT_SKIPPED = 2 } lq_verdict;

/** Only the library makes these, so the struct can grow. */
typedef struct lq_slot_report {
  const char *slot; /**< As "table.slot". */
  lq_verdict verdict;
  const char *reason; /**< The case that failed and how, or why the slot was skipped; NULL if it passed. */
} lq_slot_report;

typedef struct lq_conformance_options {
  size_t struct_size;
  const char *only; /**< Tables or slots, as in "field,stencil.hop", and what their checks rely on. By default all. */
  /** Gets each verdict as soon as it is known. The report lasts for that call only. */
  void (*report)(void *user, const lq_slot_report *report);
  void *user;
  const lq_context_options *context; /**< For its threads, tuning, memory limit and callbacks. */
} lq_conformance_options;

/** Check the plugin of this name, or with a slash in it, of this path. A slot that is wrong gives LQ_ERR_PLUGIN, with
 *  the names of all such slots. A backend is checked by the calling rank alone, and a communicator by all together. */
LQ_API lq_status lq_plugin_conformance(const char *name, const lq_conformance_options *options);

LQ_END_DECLS
#endif
