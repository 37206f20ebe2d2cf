/* Passing a failure on. It needs nothing else of the core, so lattiq's own plugins use it too. */
#ifndef LQ_CORE_TRY_H
#define LQ_CORE_TRY_H

#include <lattiq/base.h>

#define LQ_TRY(call)                                                                                                   \
  do {                                                                                                                 \
    const lq_status lq_tried = (call);                                                                                 \
    if (lq_tried != LQ_OK) return lq_tried;                                                                            \
  } while (0)

#endif
