/* What every kernel is given. The arguments come in two parts, so that one source serves both backends: the CUDA plugin
 * compiles a kernel for the exact lq_fixed, whose members are then constants, and the CPU reads them at run time. */
#ifndef LQ_SITE_CALL_H
#define LQ_SITE_CALL_H

#include <lattiq/plugin/call.h>

enum {
  LQ_CALL_FIELDS = 11,
  LQ_CALL_OPTIONS = 48,
  LQ_CALL_POINTERS = 12,
  LQ_CALL_VALUES = 36,
  LQ_CALL_WORDS = 32,
  LQ_CALL_SUMS = 64,
  LQ_CALL_TARGETS = 8
};

/* Nothing but ints. */
typedef struct lq_fixed {
  int local[4];
  int split[4];
  int sums;    /* how many of `sums` the kernel uses */
  int maximum; /* so many of the first are combined by taking the largest, starting from 0 */
  lq_format field[LQ_CALL_FIELDS];
  int option[LQ_CALL_OPTIONS];
} lq_fixed;

typedef struct lq_varying {
  char *field[LQ_CALL_FIELDS];
  void *pointer[LQ_CALL_POINTERS];
  double value[LQ_CALL_VALUES];
  int word[LQ_CALL_WORDS];
  int parity[LQ_CALL_FIELDS]; /* of a one-parity field, in local coordinates */
  int global[4], origin[4];
  int bins, items;
  /* One-parity fields may hold their sites in another order than that of their numbers. NULL if not. */
  const int *slot_of_site, *site_of_slot;
  /* Where the sums go: to result[bin * sums + k], or if target[0] is not 0, sums 2 j and 2 j + 1 go to the register
   * target[j] of the scalars at `result`, with the bin as the vector. */
  double *result;
  int target[LQ_CALL_TARGETS];
  int accumulate;
  int block_items; /* this and the next belong to the backend's launcher */
  void *backend[2];
} lq_varying;

typedef struct lq_call {
  const lq_fixed *fixed;
  const lq_varying *args;
} lq_call;

#endif
