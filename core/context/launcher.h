/* What the environment tells of the launcher that started this process. */
#ifndef LQ_CORE_LAUNCHER_H
#define LQ_CORE_LAUNCHER_H

#include <stdbool.h>

typedef struct lq_launcher {
  bool has_mpi;         /* it offers an MPI the means to connect the processes */
  int tasks;            /* it has started at least this many copies of the program */
  const char *variable; /* the one that says so, or NULL */
  int rank;             /* 0 unless an MPI launcher says otherwise */
} lq_launcher;

lq_launcher lq_launcher_find(void);

#endif
