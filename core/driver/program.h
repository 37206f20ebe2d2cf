/* Finding the compiled form of a kernel: among those that are loaded, in the cache, or from the driver's compiler. */
#ifndef LQ_CORE_DRIVER_PROGRAM_H
#define LQ_CORE_DRIVER_PROGRAM_H

#include "core/driver/launch.h"

/* All that selects a program. It is zeroed before it is filled, so that it can be hashed and compared as bytes. */
typedef struct lq_variant {
  const char *name;
  const char *file, *family;    /* of a solver's kernel */
  const char *prelude, *source; /* of a portable one */
  int addresses;                /* of the same */
  int bits, stored_bits, threads, blocks;
  int own_entry; /* its file defines the entry point */
  int general;   /* the constants are data, and only whether there are sums is left of `fixed` */
  union {
    lq_fixed tuned;
    lq_call_constants portable;
  } fixed;
} lq_variant;

typedef struct lq_compiled {
  lq_program *program; /* NULL until it is built */
  char *key;           /* a digest of all that goes into it */
  /* While the general program stands in for it: */
  lq_program *general;
  void *constants; /* `fixed`, on the device */
  double heat;     /* at 1, the time that this has lost would have paid for compiling */
} lq_compiled;

static inline void lq_variant_of_launch(lq_variant *v, const lq_launch *launch) {
  memset(v, 0, sizeof *v);
  v->name = launch->kernel->name;
  v->file = launch->kernel->file;
  v->family = launch->kernel->family;
  v->bits = launch->bits;
  v->stored_bits = launch->stored_bits;
  v->fixed.tuned = launch->fixed;
}

static inline void lq_variant_of_call(lq_variant *v, const lq_kernel_call *call) {
  memset(v, 0, sizeof *v);
  v->name = call->kernel->name;
  v->prelude = call->prelude;
  v->source = call->kernel->source;
  v->addresses = call->addresses;
  v->bits = call->constants.bits;
  v->stored_bits = call->constants.format[0].precision;
  v->fixed.portable = call->constants;
}

static inline int lq_variant_sums(const lq_variant *v) {
  return v->source ? v->fixed.portable.sums : v->fixed.tuned.sums;
}

static inline int lq_variant_maxima(const lq_variant *v) {
  return v->source ? v->fixed.portable.maxima : v->fixed.tuned.maximum;
}

/* An initialiser. Zeros at the end are left out, so @p bytes may be those of a union with larger members. */
static inline void lq_write_ints(GString *source, const void *constants, size_t bytes) {
  const int *ints = constants;
  size_t count = bytes / sizeof(int);
  while (count > 1 && ints[count - 1] == 0) count--;
  g_string_append(source, " = {");
  for (size_t i = 0; i < count; i++) g_string_append_printf(source, "%d,", ints[i]);
  g_string_append(source, "};\n");
}

/* The variant's record, which has a program only if it was built before or the cache has one. */
lq_compiled *lq_program_find(lq_device *device, const lq_variant *variant);

/* The same, compiled if need be. */
lq_status lq_program_for(lq_device *device, const lq_variant *variant, lq_compiled **out);

void lq_programs_clear(lq_device *device);

#endif
