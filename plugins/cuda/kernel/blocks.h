/* What the host and the entry points agree on. */
#ifndef LQ_CUDA_BLOCKS_H
#define LQ_CUDA_BLOCKS_H

#include <lattiq/plugin/call.h>

enum { CUDA_WARP = 32 }; /* threads, and so the sites in a block of a field */

/* Of so many complex numbers at each site of a block, in shared memory. They are moved 16 bytes at a time. */
#define CUDA_STAGED_BYTES(pairs, bits) (CUDA_WARP * (((pairs) * (bits) / 4 + 15) / 16 * 16))

enum {
  CUDA_SPREAD_PAIRS = 64,               /* that the legs of a spread hop leave there */
  CUDA_SPOTS_BYTES = 8 * CUDA_WARP * 8, /* of an lq_spot for each face and site */
};

/* The probe of sides.c. Each multiprocessor times atomic operations on so many words, this far apart. */
enum { CUDA_PROBED_WORDS = 32, CUDA_PROBED_STRIDE = 1056, CUDA_MOST_MULTIPROCESSORS = 256 };

typedef struct cuda_probe {
  unsigned *words;
  unsigned *cycles; /* [multiprocessor][word] */
} cuda_probe;

/* How the thread blocks of a kernel with sums share a bin. */
typedef struct cuda_blocks {
  double *partial;    /* [bin][sum][block] */
  unsigned *finished; /* [bin]: zero between launches */
  int items;          /* of one block */
} cuda_blocks;

typedef struct cuda_portable_arguments {
  lq_call_values values;
  char *address[LQ_MAX_KERNEL_ADDRESSES];
  cuda_blocks blocks;
  double *sums;
} cuda_portable_arguments;

#endif
