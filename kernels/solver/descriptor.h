/* How the host names a kernel of this folder. */
#ifndef LQ_SOLVER_DESCRIPTOR_H
#define LQ_SOLVER_DESCRIPTOR_H

#include "kernels/solver/call.h"

typedef struct lq_tuned_kernel {
  const char *name;
  const char *family; /* the member of lq_fixed that has its constants, or NULL if it has none */
  const char *file;   /* the header that defines it */
  /* One site at a time on the host. NULL if the cpu plugin has it in SIMD lanes, or never runs it. */
  void (*loop)(lq_call c, int bin, int first, int end, double *sums);
} lq_tuned_kernel;

#endif
