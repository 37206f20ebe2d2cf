/* The source that a driver's compiler gets for a kernel, and where its arguments hold addresses. */
#ifndef LQ_CORE_DRIVER_SOURCE_H
#define LQ_CORE_DRIVER_SOURCE_H

#include "core/driver/program.h"
#include "kernels/solver/thread.h"

/* The lq_arguments of kernels/solver/thread.h, for both kinds of kernel. */
typedef struct lq_packet {
  lq_share share;
  union {
    lq_varying solver;
    struct {
      lq_call_values values;
      void *address[LQ_MAX_KERNEL_ADDRESSES];
    };
  };
} lq_packet;

typedef struct lq_packet_shape {
  int words; /* so many of the packet's first are used */
  int addresses;
  int address_word[1 + LQ_MAX_KERNEL_ADDRESSES];
} lq_packet_shape;

lq_packet_shape lq_packet_shape_of(const lq_variant *variant);

char *lq_source_write(lq_device *device, const lq_variant *variant);

#endif
