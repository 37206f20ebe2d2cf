/* Fields as other codes hold them. A layout is data: get a known code's from lq_gauge_layout(), lq_field_layout() or
 * lq_clover_layout() and change what differs, or fill one in. docs/api.md has the index formulas. */
#ifndef LATTIQ_LAYOUT_H
#define LATTIQ_LAYOUT_H

#include <lattiq/field.h>
#include <lattiq/gauge.h>

LQ_BEGIN_DECLS

/** On the cpu backend the device is the host. */
typedef enum lq_place { LQ_PLACE_DEFAULT = 0, LQ_ON_HOST = 1, LQ_ON_DEVICE = 2 } lq_place;

typedef enum lq_basis { LQ_BASIS_DEGRAND_ROSSI = 0, LQ_BASIS_UKQCD = 1, LQ_BASIS_CHIRAL = 2 } lq_basis;

/** Staggered signs for the directions x, y, z, t. */
typedef enum lq_phases {
  LQ_PHASES_NONE = 0,
  LQ_PHASES_STANDARD = 1, /**< 1, (-1)^x, (-1)^(x+y), (-1)^(x+y+z), which lattiq's operators use. */
  LQ_PHASES_MILC = 2      /**< (-1)^t, (-1)^(t+x), (-1)^(t+x+y), 1. */
} lq_phases;

/** How a clover block's 15 entries off the diagonal are numbered. */
typedef enum lq_triangle {
  LQ_TRIANGLE_BY_COLUMNS = 0, /**< Those below the diagonal. */
  LQ_TRIANGLE_BY_ROWS = 1,
  LQ_TRIANGLE_BQCD = 2 /**< BQCD's places and signs: 36 reals in a run, with equal row, column and imaginary strides. */
} lq_triangle;

/** One rank's array. Offsets and strides count reals, and a real lies at `offset` plus each index times its stride.
 *  A site has a parity p, from its global coordinates, and the number h = (x + Lx (y + Ly (z + Lz t))) / 2, from its
 *  local ones. The strides nest: each passes all that the shorter ones reach. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): a public struct grows only at its end */
typedef struct lq_layout {
  size_t struct_size;
  int precision;    /**< 64 (default) for doubles, or 32 for floats. */
  lq_place memory;  /**< Where the array is. By default on the host. */
  lq_place reorder; /**< Which processor reorders it. By default the device. */

  /** `data` is then the address of pointers in host memory: one for each direction or vector, or for a clover field
   *  the entries off the diagonal and then those on it. */
  bool separate_arrays;
  bool lexicographic; /**< `site_stride` multiplies x + Lx (y + Ly (z + Lz t)), not h. */
  int64_t offset;
  int64_t parity_stride, site_stride;
  int64_t block_stride;             /**< A link's direction, a vector of the batch, or a clover block's chirality. */
  int64_t flavour_stride, s_stride; /**< Spinors with G-parity, or with a fifth dimension. */
  int64_t row_stride;               /**< A link's row, a spin, or the number of a clover block's diagonal entry. */
  int64_t column_stride;            /**< A link's column, a colour, or the number of any other clover entry. */
  int64_t imaginary_stride;
  int64_t triangle_offset; /**< Clover: added for the entries off the diagonal. */
  lq_triangle triangle;

  /* The rest says what is folded into the array's values. Importing takes it out, and exporting puts it in. */
  lq_basis basis; /**< Spinors of four spins. */
  /** Links: they are multiplied by these signs. Spinors of one spin: they belong to an operator with these signs. */
  lq_phases staggered_phases;
  bool time_sign;        /**< Links: those in t that leave the last global time slice are negated. */
  bool times_anisotropy; /**< Links: all four directions are also multiplied by `anisotropy`, as in CPS. */
  double anisotropy;     /**< Links: the spatial ones are divided by it. Default 1. */
  /** Spinors: unless this is 0, the array is a solution in the kappa normalisation, which is ours over 2 kappa. A
   * source is the same in both normalisations. */
  double kappa;
  double scale; /**< Any further factor. Default 1. */

  /** Spinors on all sites: the parity that multiplies `parity_stride` is that of x + y + z + t + s, as in QUDA's arrays
   *  for QUDA_DOMAIN_WALL_DSLASH. */
  bool five_dimensional_parity;
  /** Links: the matrices are anti-Hermitian, as momenta are, and the array has one row of five complex numbers for
   * each: P01, P02, P12, (Im P00, Im P11), and Im P22 with a pad that is written as 0. */
  bool anti_hermitian;
} lq_layout;

typedef enum lq_gauge_order {
  LQ_GAUGE_LEXICOGRAPHIC = 0, /**< That of lq_gauge_import(). */
  LQ_GAUGE_QDP = 1,
  LQ_GAUGE_MILC = 2, /**< For MILC's site structs, follow it with lq_layout_in_structs(). */
  LQ_GAUGE_CPS = 3,
  LQ_GAUGE_BQCD = 4,
  LQ_GAUGE_QDPJIT = 5,
  LQ_GAUGE_MILC_MOMENTA = 6 /**< MILC's order, with `anti_hermitian`. */
} lq_gauge_order;

typedef enum lq_spinor_order {
  LQ_SPINOR_LEXICOGRAPHIC = 0, /**< That of lq_field_import(). */
  LQ_SPINOR_SPIN_COLOUR = 1,   /**< MILC and QDP++. */
  LQ_SPINOR_CPS = 2,           /**< The same with the odd sites first. */
  LQ_SPINOR_COLOUR_SPIN = 3,   /**< QDP/C. */
  LQ_SPINOR_QDPJIT = 4
} lq_spinor_order;

/** Describe an order for this field, in doubles on the host with nothing folded in. @p out was declared with LQ_INIT.
 *  These and lq_layout_in_structs() are local to the calling rank. */
LQ_API lq_status lq_gauge_layout(const lq_gauge *gauge, lq_gauge_order order, lq_layout *out);
LQ_API lq_status lq_field_layout(const lq_field *field, lq_spinor_order order, lq_layout *out);

/** Change a layout that keeps each site's values together, and whose precision is set, to one in which they are a
 *  member of an array of structs: `lq_layout_in_structs(&layout, sizeof(site), offsetof(site, link))`. */
LQ_API lq_status lq_layout_in_structs(lq_layout *layout, size_t struct_bytes, size_t member_offset);

/** Replace this rank's values, or read them. The array is no longer in use when the call returns, and the caller's own
 *  work on a device array has finished before it starts. What lies between the values keeps its contents. */
LQ_API lq_status lq_gauge_import_as(lq_gauge *gauge, const lq_layout *layout, const void *data);
LQ_API lq_status lq_gauge_export_as(const lq_gauge *gauge, const lq_layout *layout, void *data);
LQ_API lq_status lq_field_import_as(lq_field *field, const lq_layout *layout, const void *data);
LQ_API lq_status lq_field_export_as(const lq_field *field, const lq_layout *layout, void *data);

/** Plain memory on the context's device, for a program that has no other way to get it. It starts undefined. */
typedef struct lq_device_memory lq_device_memory;

LQ_API lq_status lq_device_memory_new(lq_context *context, size_t bytes, lq_device_memory **out);
LQ_API void lq_device_memory_free(lq_device_memory *memory);
LQ_API void *lq_device_memory_pointer(const lq_device_memory *memory);
LQ_API lq_status lq_device_memory_write(lq_device_memory *memory, size_t offset, size_t bytes, const void *host);
LQ_API lq_status lq_device_memory_read(const lq_device_memory *memory, size_t offset, size_t bytes, void *host);

/** The number of the context's GPU as CUDA counts them, or -1 if its device memory is not CUDA's. */
LQ_API int lq_context_cuda_device(const lq_context *context);

/** Wait for the application's work on that GPU too, in all streams of the CUDA context, and else for lattiq's alone.
 *  Call it before lattiq takes an array, or frees device memory, that another library may still be working on. Local to
 *  the calling rank. */
LQ_API lq_status lq_context_wait_for_device(lq_context *context);

LQ_END_DECLS
#endif
