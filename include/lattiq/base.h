/* Status codes and the small types that applications and plugins share. */
#ifndef LATTIQ_BASE_H
#define LATTIQ_BASE_H

#include <lattiq/version.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LQ_API __attribute__((visibility("default")))

#ifdef __cplusplus
#define LQ_BEGIN_DECLS extern "C" {
#define LQ_END_DECLS }
#define LQ_INIT(type)                                                                                                  \
  ([] {                                                                                                                \
    type lq_init_{};                                                                                                   \
    lq_init_.struct_size = sizeof(type);                                                                               \
    return lq_init_;                                                                                                   \
  }())
#else
#define LQ_BEGIN_DECLS
#define LQ_END_DECLS
/** The defaults of an options or result struct: `lq_solve_options options = LQ_INIT(lq_solve_options);` */
#define LQ_INIT(type) ((type){ .struct_size = sizeof(type) })
#endif

LQ_BEGIN_DECLS

typedef enum lq_status {
  LQ_OK = 0,
  LQ_ERR_ARGUMENT = 1,    /**< A bad argument or option. */
  LQ_ERR_INPUT = 2,       /**< A file that is missing, damaged or of no known format. */
  LQ_ERR_GEOMETRY = 3,    /**< Extents, blocks or a rank grid that cannot work. */
  LQ_ERR_UNSUPPORTED = 4, /**< A combination that lattiq or this backend lacks. */
  LQ_ERR_PLUGIN = 5,      /**< A plugin that cannot be loaded. */
  LQ_ERR_DEVICE = 6,      /**< Hardware that is absent or failed. */
  LQ_ERR_MEMORY = 7,
  LQ_ERR_OUTPUT = 8, /**< A failed write. */
  LQ_ERR_COMM = 9,   /**< This rank cannot reach the others, which may not know it: print the message, and exit. */
  LQ_ERR_CONVERGENCE = 10,
  LQ_ERR_CANCELLED = 11 /**< The progress callback asked to stop. */
} lq_status;

/** Which sites a field covers. Parity is that of x + y + z + t in global coordinates. */
typedef enum lq_sites { LQ_SITES_EVEN = 0, LQ_SITES_ODD = 1, LQ_SITES_ALL = 2 } lq_sites;

/** Which sites a hop computes. The interior needs nothing from other ranks, and the boundary is all the rest.
 *  A SIMD backend may count a site as boundary because it shares a vector with one. */
typedef enum lq_region { LQ_REGION_ALL = 0, LQ_REGION_INTERIOR = 1, LQ_REGION_BOUNDARY = 2 } lq_region;

typedef enum lq_log_level {
  LQ_LOG_DEFAULT = 0, /**< In options only: the same as LQ_LOG_INFO. */
  LQ_LOG_WARNING = 1,
  LQ_LOG_INFO = 2,
  LQ_LOG_VERBOSE = 3 /**< Also times every kernel, which makes each one wait for the last. */
} lq_log_level;

/** The colour representation of Wilson fermions. */
typedef enum lq_representation {
  LQ_FUNDAMENTAL = 0,
  LQ_ADJOINT = 1,
  LQ_SYMMETRIC = 2,
  LQ_ANTISYMMETRIC = 3
} lq_representation;

/** One rank's block of the lattice. */
typedef struct lq_geometry {
  int global[4];
  int local[4];
  int origin[4]; /**< Global coordinates of the block's first site. */
  int ranks[4];  /**< The rank grid. */
  int split[4];  /**< 1 where the neighbours across the block's faces come through halos, else 0. */
} lq_geometry;

/** Sites in the coordinates of a rank's block, which are negative or beyond the block in its border. */
typedef struct lq_box {
  int first[4], extent[4];
} lq_box;

/** Memory on the backend of one rank, in bytes. */
typedef struct lq_memory_usage {
  size_t struct_size;
  size_t used;      /**< Held by live objects. */
  size_t pooled;    /**< Freed, and kept for reuse. */
  size_t peak;      /**< The largest `used` so far. */
  size_t available; /**< How much more can be had, the pool included. */
} lq_memory_usage;

enum {
  LQ_MAX_EXTENT = 4096, /**< Sites in one direction. */
  LQ_MAX_BATCH = 1024,
  LQ_MAX_LS = 256,
  LQ_MAX_NULL_VECTORS = 256 /**< On one level of multigrid. */
};

/** The library's version, as "major.minor.patch". */
LQ_API const char *lq_version(void);

/** The message of the calling thread's last failed call. It stays valid until that thread's next failure. */
LQ_API const char *lq_last_error(void);

LQ_END_DECLS
#endif
