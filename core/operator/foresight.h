/* Compiling a call's kernels on all cores. When the backend first lacks one, the call is rehearsed on a stand-in for
 * the operator, which computes nothing and shows the rest. The call itself goes on while they are compiled. */
#ifndef LQ_CORE_FORESIGHT_H
#define LQ_CORE_FORESIGHT_H

#include "core/context/crew.h"
#include "core/driver/backlog.h"
#include "core/operator/operator.h"

/* The stand-in has a context of its own, with this rank's block as its whole lattice. What a failure or a different
 * course leaves out is compiled when it is needed. */
typedef lq_status (*lq_rehearsal)(lq_operator *stand_in, const void *data);

typedef struct lq_foresight {
  lq_backlog backlog;
  lq_crew crew;
  const lq_operator *op;
  lq_rehearsal rehearse;
  const void *data;
} lq_foresight;

/* @p foresight is zeroed. Within another, this does nothing. */
void lq_foresee(lq_foresight *foresight, const lq_operator *op, lq_rehearsal rehearse, const void *data);
void lq_foresight_clear(lq_foresight *foresight);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_foresight, lq_foresight_clear)

#endif
