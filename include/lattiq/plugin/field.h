/* The field table: buffers of site data, scalars that stay on the backend, and linear algebra. */
#ifndef LATTIQ_PLUGIN_FIELD_H
#define LATTIQ_PLUGIN_FIELD_H

#include <lattiq/plugin/device.h>
#include <lattiq/plugin/instruction.h>

LQ_BEGIN_DECLS

typedef struct lq_buffer lq_buffer; /* the plugin defines these */
typedef struct lq_scalars lq_scalars;

/** What a site holds, in the canonical order of `write` and `read`. A complex number is re, im. */
typedef enum lq_buffer_kind {
  /** One parity of [batch][flavour][s][spin][colour], in the DeGrand-Rossi basis. */
  LQ_BUFFER_SPINOR = 0,
  /** One parity of [face][row][column]. Face 2 mu multiplies the neighbour at x + mu, and face 2 mu + 1 the one at
   *  x - mu, so it holds U_mu(x - mu)^+. With 8 colours the entries are real. */
  LQ_BUFFER_HOP_LINKS = 1,
  /** One parity of two Hermitian 6x6 blocks, for spins 0, 1 and spins 2, 3, indexed by 3 (spin mod 2) + colour. A block
   *  is its 6 diagonal reals, then the 15 entries below the diagonal, column by column. */
  LQ_BUFFER_CLOVER = 2,
  /** All sites of [mu][row][column]. The core lays these out itself, and never asks for one. */
  LQ_BUFFER_GAUGE = 3,
  /** One parity, or all sites, of [batch][spin][colour], with two spins. It starts as zero. In 16 bits it is only given
   *  reals from -1 to 1. Only asked of a backend that has the multigrid table. */
  LQ_BUFFER_COARSE = 4
} lq_buffer_kind;

typedef struct lq_buffer_desc {
  size_t struct_size;
  lq_geometry geometry; /**< local[0] is even wherever `sites` is one parity. */
  lq_buffer_kind kind;
  lq_sites sites;
  int precision;
  int spins, colours, flavours, ls, batch; /**< Those that the kind lacks are 1. */
  int link_reals;                          /**< 18, 12 or 8: storage only, for links of 3 colours. */
  int border[4];                           /**< Gauge: layers of neighbours' links around a split direction. */
} lq_buffer_desc;

/** The doubles of one site in the canonical order. */
static inline size_t lq_buffer_site_length(const lq_buffer_desc *desc) {
  const size_t colours = (size_t)desc->colours;
  switch (desc->kind) {
  case LQ_BUFFER_HOP_LINKS:
    return 8 * colours * colours * (colours == 8 ? 1 : 2);
  case LQ_BUFFER_CLOVER:
  case LQ_BUFFER_GAUGE:
    return 72;
  default:
    return 2 * colours * (size_t)desc->spins * (size_t)desc->flavours * (size_t)desc->ls * (size_t)desc->batch;
  }
}

/** The sites of a buffer, without its border. They are numbered with x fastest and t slowest, so that in a buffer of
 *  one parity the local site (x, y, z, t) has the number (x + Lx (y + Ly (z + Lz t))) / 2. */
static inline size_t lq_buffer_site_count(const lq_buffer_desc *desc) {
  const int *local = desc->geometry.local;
  const size_t volume = (size_t)local[0] * (size_t)local[1] * (size_t)local[2] * (size_t)local[3];
  return desc->sites == LQ_SITES_ALL ? volume : volume / 2;
}

enum { LQ_MAX_UPDATES = 3, LQ_MAX_TERMS = 6, LQ_MAX_DOTS = 8, LQ_MAX_OPERANDS = 10, LQ_MAX_INSTRUCTIONS = 16 };

/** (re + i im) times `x`, and times each vector's value of the register `reg` unless that is 0. */
typedef struct lq_term {
  const lq_buffer *x;
  double re, im;
  int reg;
} lq_term;

/** out = the sum of the terms, which may read `out`; with no terms, zero. */
typedef struct lq_update {
  lq_buffer *out;
  int terms;
  lq_term term[LQ_MAX_TERMS];
} lq_update;

/** The register `reg` gets each vector's sum of conj(left) right. */
typedef struct lq_dot {
  const lq_buffer *left, *right;
  int reg;
} lq_dot;

/** One pass over at most LQ_MAX_OPERANDS spinor buffers that differ in precision only: the updates in order, each
 *  seeing the ones before, then the inner products. */
typedef struct lq_algebra {
  size_t struct_size;
  int updates, dots;
  lq_update update[LQ_MAX_UPDATES];
  lq_dot dot[LQ_MAX_DOTS];
  lq_scalars *scalars; /**< NULL if no register is named. No register is both read and written. */
  bool accumulate;     /**< Add the inner products to their registers. */
} lq_algebra;

typedef struct lq_field_ops {
  uint32_t abi, size;
  /** Required. A spinor buffer starts as zero; the core fills the other kinds before it uses them. */
  lq_status (*create)(lq_device *device, const lq_buffer_desc *desc, lq_buffer **out);
  /** Required. Work that was enqueued on the buffer may still be running, and must finish unharmed. */
  void (*destroy)(lq_device *device, lq_buffer *buffer);
  /** Required. Move @p count sites, from the site number @p first on, in the canonical order.
   *  Storing may round to the precision, and with 12 or 8 reals need only hold SU(3) matrices. */
  lq_status (*write)(lq_device *device, lq_buffer *buffer, size_t first, size_t count, const double *values);
  lq_status (*read)(lq_device *device, const lq_buffer *buffer, size_t first, size_t count, double *values);
  /** Required. What `out` held matters only where a term reads it. */
  lq_status (*algebra)(lq_device *device, const lq_algebra *algebra);

  /** Required, all four. Scalars are @p count complex doubles, zero at first. For a batch of n, register r of vector v
   * is the number r n + v. Register 0 is never used, and there are fewer than 32,768. */
  lq_status (*scalars_create)(lq_device *device, size_t count, lq_scalars **out);
  void (*scalars_destroy)(lq_device *device, lq_scalars *scalars);
  /** Move @p count scalars, from the number @p first on, as pairs of re, im. */
  lq_status (*scalars_write)(lq_device *device, lq_scalars *scalars, size_t first, size_t count, const double *values);
  lq_status (*scalars_read)(lq_device *device, const lq_scalars *scalars, size_t first, size_t count, double *values);
  /** Optional: else the core reads the scalars, computes and writes them. For each vector of the batch, do what
   *  lq_instruction_run() does for at most LQ_MAX_INSTRUCTIONS instructions in order. */
  lq_status (*scalars_run)(lq_device *device, lq_scalars *scalars, int batch, const lq_instruction *program, int count);

  /** Optional: else the core goes through `read` and `write`. Copy @p count vectors between two spinor buffers that
   *  differ in batch and precision only. */
  lq_status (*copy_vectors)(lq_device *device, lq_buffer *to, int first_to, const lq_buffer *from, int first_from,
                            int count);
} lq_field_ops;

LQ_END_DECLS
#endif
