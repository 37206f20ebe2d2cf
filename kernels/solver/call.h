/* What every kernel of this folder is given. The arguments come in two parts, so that one source serves all backends:
 * one with a compiler may compile a kernel for the exact lq_fixed, whose members are then constants, and the others
 * read them at run time. Each part ends with the arguments of the kernel's own family. */
#ifndef LQ_SOLVER_CALL_H
#define LQ_SOLVER_CALL_H

#include "kernels/solver/families.h"

enum { LQ_CALL_TARGETS = ALGEBRA_DOTS, LQ_CALL_SUMS = 2 * LQ_CALL_TARGETS };

/* Nothing but ints. */
typedef struct lq_fixed {
  int extent[4];
  int split[4];
  int depth;   /* how far a hop reaches: 1 or 3 */
  int whole;   /* the multigrid field that the items run over covers all sites, and not one parity */
  int sums;    /* how many of `sums` the kernel uses */
  int maximum; /* so many of the first are combined by taking the largest, starting from 0 */
/* For NVRTC the families lie side by side, because a constant of C++17 can only be a union's first member. */
#ifndef LQ_FAMILIES_APART
  union {
#endif
    lq_fixed_hop hop;
    lq_fixed_hop_sums hop_sums;
    lq_fixed_on_site on_site;
    lq_fixed_fifth fifth;
    lq_fixed_pack pack;
    lq_fixed_transfer transfer;
    lq_fixed_copy copy;
    lq_fixed_algebra algebra;
    lq_fixed_program program;
    lq_fixed_aggregate aggregate;
    lq_fixed_coarse coarse;
    lq_fixed_setup setup;
    lq_fixed_ceiling ceiling;
#ifndef LQ_FAMILIES_APART
  };
#endif
} lq_fixed;

typedef struct lq_varying {
  int size[4], origin[4];
  /* One-parity fields may hold their sites in another order than that of their numbers. NULL if not. */
  LQ_GLOBAL const int *slot_of_site, *site_of_slot;
  /* Where the sums go: to result[bin * sums + k], or if target[0] is not 0, sums 2 j and 2 j + 1 go to the register
   * target[j] of the scalars at `result`, with the bin as the vector. */
  LQ_GLOBAL double *result;
  int target[LQ_CALL_TARGETS];
  int accumulate;
  /* After an odd number of ints: if NVRTC can load these two at once, it loads `bins` twice, and a pass of algebra goes
   * from 76 registers to 124. */
  int bins, items;
  union {
    lq_varying_hop hop;
    lq_varying_hop_sums hop_sums;
    lq_varying_fold fold;
    lq_varying_on_site on_site;
    lq_varying_fifth fifth;
    lq_varying_pack pack;
    lq_varying_transfer transfer;
    lq_varying_copy copy;
    lq_varying_algebra algebra;
    lq_varying_program program;
    lq_varying_aggregate aggregate;
    lq_varying_coarse coarse;
    lq_varying_setup setup;
    lq_varying_ceiling ceiling;
  };
} lq_varying;

typedef struct lq_call {
  LQ_CONSTANT lq_fixed *fixed;
  const lq_varying *args;
} lq_call;

#endif
