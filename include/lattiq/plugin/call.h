/* How fields lie in memory, and what one run of a portable kernel is given. This header includes nothing and holds no
 * pointer, so that device code can use it. Neither a kernel nor a backend reads the lists: <lattiq/kernel.h> fills
 * them from named arguments, and gives the kernel those names again. */
#ifndef LATTIQ_PLUGIN_CALL_H
#define LATTIQ_PLUGIN_CALL_H

/** Hints: the data is used once, and may bypass the caches; or nothing writes it during this launch. */
enum { LQ_STREAMING = 1, LQ_READ_ONLY = 2 };

/** A site has `slices` short vectors of `pairs` complex numbers, and a slot. Slots are grouped in blocks of `lanes`,
 *  and a record is one slice of one block: [block][slice][chunk of reals][lane].
 *  In 16 bits a real is round(32767 v / m) + 32768, where m is 1 or, if `normed`, the vector's largest real; the floats
 *  m / 32767 of the lanes then end the record. */
typedef struct lq_format {
  int precision;
  int pairs; /**< 0 for a field that is absent. */
  int slices;
  int site_slots; /**< 1, but for a coarse field. */
  int lanes;
  int chunk; /**< Reals that lie together in a lane. */
  int normed;
  int record;                              /**< Bytes. */
  int spins, colours, flavours, ls, batch; /**< A spinor's slice is (vector * flavours + flavour) * ls + s. */
  int slots;                               /**< Of one parity: a multiple of `lanes`. */
  /** A site's slot is half its number, with x fastest, in the block with its border. Then with `both_parities` those of
   *  odd local parity follow the even ones, and with `ordered` the slot is looked up in the backend's table. */
  int border[4];
  int both_parities, ordered;
  int streaming; /**< In one launch: 0, LQ_STREAMING or LQ_READ_ONLY. */
} lq_format;

enum {
  LQ_MAX_KERNEL_FIELDS = 8,
  LQ_MAX_KERNEL_CONSTANTS = 12,
  LQ_MAX_KERNEL_ADDRESSES = 24,
  LQ_MAX_KERNEL_INTS = 48,
  LQ_MAX_KERNEL_LONGS = 12,
  LQ_MAX_KERNEL_DOUBLES = 40,
  LQ_MAX_KERNEL_SUMS = 128
};

/** What a backend with a compiler writes into the source as a constant. Nothing but ints. */
typedef struct lq_call_constants {
  int extent[4], split[4]; /**< Of this rank's block. */
  int bits;                /**< The arithmetic that is enough: 64 or 32. */
  int sums;                /**< How many doubles each item adds to. */
  int maxima;              /**< So many of the first of them combine by taking the larger, from 0. */
  /* How items map to sites: see kernels/site/range.h. */
  int parities, boxed, by_slice, run, folded;
  int tile_rows, tile_planes, column_planes;
  lq_format format[LQ_MAX_KERNEL_FIELDS];
  int given[LQ_MAX_KERNEL_CONSTANTS];
} lq_call_constants;

/** What may change from run to run of one compiled kernel. */
typedef struct lq_call_values {
  double of_double[LQ_MAX_KERNEL_DOUBLES];
  long of_long[LQ_MAX_KERNEL_LONGS];
  int of_int[LQ_MAX_KERNEL_INTS];
  int origin[4], size[4];          /**< The block's first site, and the whole lattice. */
  int box_first[4], box_extent[4]; /**< In local coordinates. */
  int first_site, end_site;        /**< The numbers within the box that are visited. */
  int first_parity;                /**< In local coordinates. */
  int positions;                   /**< Pairs of consecutive sites, of which each parity has one. */
  int count;                       /**< Values of the kernel's `index`. */
  int bins, items;                 /**< A backend runs each item of each bin, and each bin has its own sums. */
} lq_call_values;

#endif
