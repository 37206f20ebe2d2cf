/* The arguments of each family of tuned kernels. lq_fixed_NAME has what a backend with a compiler writes into the
 * source, and is nothing but ints. lq_varying_NAME has what may change from launch to launch. A field has the same name
 * in both: its format is fixed, with `pairs` 0 if it is absent, and its memory varies. */
#ifndef LQ_SOLVER_FAMILIES_H
#define LQ_SOLVER_FAMILIES_H

#include "kernels/site/real.h"

#include <lattiq/plugin/call.h>
#include <lattiq/plugin/instruction.h>

typedef struct lq_bound_field {
  LQ_GLOBAL char *data;
  int parity; /* of a one-parity field, in local coordinates */
} lq_bound_field;

/* ---- An lq_site_term, and the kernel that only applies one ---- */

typedef struct lq_fixed_term {
  lq_format clover, then;
  int has_diagonal, has_twist;
} lq_fixed_term;

typedef struct lq_varying_term {
  lq_bound_field clover, then;
  double diagonal, twist;
} lq_varying_term;

typedef struct lq_fixed_on_site {
  lq_format out, in;
  lq_fixed_term term;
} lq_fixed_on_site;

typedef struct lq_varying_on_site {
  lq_bound_field out, in;
  lq_varying_term term;
} lq_varying_on_site;

/* ---- lq_hop and lq_epilogue. The sums are |out|^2 and 0 with `norm`, then conj(y) out if there is a y. ---- */

enum { HOP_NO_PHASE, HOP_REAL_PHASE, HOP_COMPLEX_PHASE };
enum { HOP_ALL, HOP_INTERIOR, HOP_BOUNDARY }; /* an lq_region */

typedef struct lq_fixed_hop {
  lq_format out, in, links, long_links, ghost, x, y;
  lq_format
    last_in; /* if present, `in` with another hint, for the leg back in time, after which a site is not read again */
  lq_fixed_term term, x_term;
  int dagger, region;
  int gparity;  /* a bit for each direction */
  int phase[4]; /* HOP_NO_PHASE and so on */
  int plain;    /* there is no epilogue */
  int norm;
  /* On a GPU a warp has the sites of one block of the fields. With one slice, that is all. With more, a thread block
   * takes a `tile` of neighbouring blocks, so that they find each other's spinors in L1, and `turns` times
   * `slice_warps` times `together` of the slices, the last in one thread. With no tile it may unpack `staged_pairs`
   * complex numbers of each link into shared memory, with `staged_term` the clover blocks of `term`, and with
   * `staged_spots` keep there where the neighbours are. */
  int tile, slice_warps, turns, together, staged_pairs, staged_term, staged_spots;
  int ordered; /* the blocks are taken from `order` */
  int sided;   /* the thread blocks choose their work by `sides` */
} lq_fixed_hop;

/* How the two sides of a GPU's cache share a launch. In each `run` of thread blocks, one side takes the work from the
 * front and the other from the back. */
typedef struct lq_sides {
  LQ_GLOBAL unsigned *taken; /* for each run, in the two halves of a word; zero between launches */
  unsigned run;              /* 0 for no sharing */
  unsigned far[8];           /* a bit for each multiprocessor */
} lq_sides;

typedef struct lq_varying_hop {
  lq_bound_field out, in, links, long_links, x, y;
  lq_varying_term term, x_term;
  LQ_GLOBAL const char *ghosts[8];
  double scale;
  double phase[4][2];
  /* On a GPU: */
  LQ_GLOBAL double *warp_sums; /* [vector][sum][slice of the vector][block] */
  LQ_GLOBAL const int *order;  /* the blocks in the order of the launch, where -1 is none */
  int blocks;
  lq_sides sides;
} lq_varying_hop;

/* Adding up a hop's `warp_sums`. */
typedef struct lq_fixed_hop_sums {
  int norm;
} lq_fixed_hop_sums;

typedef struct lq_varying_hop_sums {
  LQ_GLOBAL const double *warp_sums;
} lq_varying_hop_sums;

/* ---- Adding up the `count` totals that threads have left of each sum, to `left` ---- */

typedef struct lq_varying_fold {
  LQ_GLOBAL const double *in; /* [bin][sum][count] */
  LQ_GLOBAL double *out;      /* [bin][sum][left]; a single one is delivered instead */
  int sums, maxima, count, left;
} lq_varying_fold;

/* ---- lq_fifth ---- */

typedef struct lq_fixed_fifth {
  lq_format out, in, x;
  int real; /* the matrix is */
  int rows; /* the values of s that one item computes */
} lq_fixed_fifth;

typedef struct lq_varying_fifth {
  lq_bound_field out, in, x;
  LQ_GLOBAL const double *matrix;
  LQ_GLOBAL const double *recurrence; /* may be NULL */
  double x_scale;
  int reversed;
} lq_varying_fifth;

/* ---- Packing the faces of a spinor or a coarse field ---- */

typedef struct lq_fixed_pack {
  lq_format in, ghost;
  int dagger;
} lq_fixed_pack;

typedef struct lq_varying_pack {
  lq_bound_field in;
  LQ_GLOBAL char *faces[8];
} lq_varying_pack;

/* ---- Between a field and doubles in the canonical order ---- */

typedef struct lq_fixed_transfer {
  lq_format field;
  int write; /* to the field */
  int su3;   /* it holds links, which may be compressed */
} lq_fixed_transfer;

typedef struct lq_varying_transfer {
  lq_bound_field field;
  LQ_GLOBAL double *canonical;
  int first_site;
} lq_varying_transfer;

/* ---- From slices of one field to those of another ---- */

typedef struct lq_fixed_copy {
  lq_format to, from;
} lq_fixed_copy;

typedef struct lq_varying_copy {
  lq_bound_field to, from;
  int first_to, first_from;
} lq_varying_copy;

/* ---- lq_algebra, and a program on the scalars. The limits are those of <lattiq/plugin/field.h>. ---- */

enum { ALGEBRA_OPERANDS = 10, ALGEBRA_UPDATES = 3, ALGEBRA_TERMS = 6, ALGEBRA_DOTS = 8, PROGRAM_STEPS = 16 };

/* `out`, `x`, `left` and `right` count operands. */
typedef struct lq_fixed_update {
  int out, terms;
  int x[ALGEBRA_TERMS];
} lq_fixed_update;

typedef struct lq_fixed_dot {
  int left, right;
} lq_fixed_dot;

typedef struct lq_fixed_algebra {
  int operands, updates, dots;
  int any_batch; /* the formats say 1 for their slices, of which there is one for each bin */
  lq_fixed_update update[ALGEBRA_UPDATES];
  lq_fixed_dot dot[ALGEBRA_DOTS];
  lq_format operand[ALGEBRA_OPERANDS];
} lq_fixed_algebra;

typedef struct lq_varying_algebra {
  lq_bound_field operand[ALGEBRA_OPERANDS];
  double factor[ALGEBRA_UPDATES][ALGEBRA_TERMS][2];
  int reg[ALGEBRA_UPDATES][ALGEBRA_TERMS]; /* the register that multiplies a factor, or 0 */
  LQ_GLOBAL const double *scalars;
} lq_varying_algebra;

typedef struct lq_fixed_program {
  int none; /* every program runs the same kernel */
} lq_fixed_program;

typedef struct lq_varying_program {
  LQ_GLOBAL double *scalars;
  int steps;
  lq_instruction step[PROGRAM_STEPS];
} lq_varying_program;

/* ---- lq_aggregation ---- */

enum { AGGREGATE_TILE = 4 }; /* the most of `vectors` and of `colours` */

typedef struct lq_fixed_aggregate {
  lq_format fine, basis, coarse[2];
  int block[4];
  /* On a GPU: a thread's vectors of the batch and its null vectors, the threads that share a block, and for a
   * restrictor the extents of the layers that count. */
  int vectors, colours, parts, layers[4];
} lq_fixed_aggregate;

typedef struct lq_varying_aggregate {
  lq_bound_field fine, basis, coarse[2];
  int spin;                              /* the coarse spin of a staggered field */
  int direction, first_layer, end_layer; /* the layers of a block that count */
} lq_varying_aggregate;

/* ---- lq_coarse_hop ---- */

enum { COARSE_ROW_VECTORS = 4 }; /* the most for a thread that does not meet others */

typedef struct lq_fixed_coarse {
  lq_format out, in, x, matrices, ghost;
  int faces;
  int vectors, groups; /* on a GPU: a thread's vectors of the batch, and the faces that are worked on at once */
} lq_fixed_coarse;

typedef struct lq_varying_coarse {
  lq_bound_field out, in, x, matrices;
  LQ_GLOBAL const char *ghosts[8]; /* where threads have one site, in the format of the input */
  double scale;
  int first_face;
} lq_varying_coarse;

/* ---- The small steps of a multigrid set-up, which work on `field` ---- */

typedef struct lq_fixed_setup {
  lq_format field, before;
} lq_fixed_setup;

typedef struct lq_varying_setup {
  lq_bound_field field, before;
  unsigned long seed;
  double diagonal, threshold;
  int pivot_column;
} lq_varying_setup;

/* ---- Measuring a device's ceilings ---- */

enum { CEILING_READS = 8, CEILING_CHAINS = 16 }; /* reads for each write, as in a hop; independent multiply-adds */

typedef struct lq_fixed_ceiling {
  int none;
} lq_fixed_ceiling;

typedef struct lq_varying_ceiling {
  LQ_GLOBAL double *data;
  double factor;
  int turns;
} lq_varying_ceiling;

#endif
