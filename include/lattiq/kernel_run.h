/* Running a portable kernel. Programs reach this through the macros of <lattiq/kernel.h>. */
#ifndef LATTIQ_KERNEL_RUN_H
#define LATTIQ_KERNEL_RUN_H

#include <lattiq/field.h>
#include <lattiq/gauge.h>
#include <lattiq/plugin/kernel.h>

LQ_BEGIN_DECLS

/** What a kernel runs over. By default: once at each site that all its fields have. */
typedef struct lq_range {
  size_t struct_size;
  int count;       /**< Run this often at each site, with `index` from 0 on. Each index has its own sums. */
  bool by_slice;   /**< Each time slice has its own sums too. They come as [t][index][sum]. */
  bool one_parity; /**< Only the sites of `parity`. */
  lq_sites parity;
  const lq_box *box;        /**< Only these sites of each rank. */
  size_t first_site, sites; /**< Unless `sites` is 0, only so many of the box or the block, counted with x fastest. */

  /* Hints, which change no result beyond rounding. */
  bool narrow;         /**< 32-bit arithmetic is enough if no field has 64 bits. */
  int threads, blocks; /**< On a GPU: threads in a block, and the blocks that should fit a multiprocessor. */
  int run;             /**< On a GPU, with no sums: take all indices in turn for runs of this many sites. */
  int tile_sites;      /**< On a GPU: visit the sites in tiles of about this many, which share their neighbours. */
  double flops;        /**< Of one call of the kernel, for the verbose log. */
} lq_range;

/** Doubles on the host that a kernel reads, and that it writes. */
typedef struct lq_input {
  const double *values;
  size_t count;
} lq_input;

typedef struct lq_output {
  double *values;
  size_t count;
} lq_output;

typedef enum lq_argument_role {
  LQ_ROLE_READS = 0,
  LQ_ROLE_WRITES = 1,
  LQ_ROLE_UPDATES = 2,
  LQ_ROLE_CONSTANT = 3,
  LQ_ROLE_VALUES = 4,
  LQ_ROLE_INPUT = 5,
  LQ_ROLE_OUTPUT = 6,
  LQ_ROLE_ADDRESS = 7,
  LQ_ROLE_SUMS = 8,
  LQ_ROLE_EXACT_SUMS = 9,
  LQ_ROLE_MAXIMA = 10
} lq_argument_role;

typedef enum lq_argument_type {
  LQ_OF_LINKS = 0,
  LQ_OF_FERMIONS = 1,
  LQ_OF_ARRAY = 2, /**< The library's own. */
  LQ_OF_INT = 3,
  LQ_OF_LONG = 4,
  LQ_OF_DOUBLE = 5
} lq_argument_type;

typedef struct lq_argument {
  const char *name;
  lq_argument_role role;
  lq_argument_type type;
  const void *pointer;
  size_t count; /**< Of numbers; for a field, how many steps from its site the kernel reaches. */
} lq_argument;

typedef lq_status (*lq_kernel_runner)(const lq_kernel *kernel, const lq_argument *arguments, size_t count,
                                      const lq_range *range);

/** Fetch the neighbours that the kernel reaches from other ranks, run it, and combine its sums over the ranks.
 *  Operators follow links that it writes. */
LQ_API lq_status lq_kernel_run(const lq_kernel *kernel, const lq_argument *arguments, size_t count,
                               const lq_range *range);

LQ_END_DECLS
#endif
