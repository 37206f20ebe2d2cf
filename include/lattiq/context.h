/* A context: one backend, one communicator, and the callbacks. Everything else hangs off it. */
#ifndef LATTIQ_CONTEXT_H
#define LATTIQ_CONTEXT_H

#include <lattiq/base.h>

LQ_BEGIN_DECLS

typedef struct lq_context lq_context;

/** Gets one line, with no line feed, on rank 0. Without this callback the library says nothing. */
typedef void (*lq_log_fn)(void *user, lq_log_level level, const char *message);

/** Called on every rank during long work, with @p done from 0 to 1. Returning false on any rank cancels the work.
 *  A colon ends the name of the task, and what follows it changes, as in "solving: residual 3.1e-07". */
typedef bool (*lq_progress_fn)(void *user, const char *task, double done);

/** The rank, within the context's communicator, that holds the block at these rank-grid coordinates. */
typedef int (*lq_rank_map_fn)(void *user, const int coordinates[4]);

typedef struct lq_context_options {
  size_t struct_size;
  const char *backend; /**< Else LATTIQ_BACKEND, the configuration file, or the best one that works here. */
  const char *comm;    /**< "single" or "mpi". Else LATTIQ_COMM, the file, or "mpi" under an MPI launcher. */
  int ranks[4];        /**< The rank grid. By default the one with the least surface. */
  int halo_depth;      /**< The default grid keeps split directions at least this long: 3 for asqtad and HISQ. */
  unsigned self_halo;  /**< Bit mu sends direction mu through the halo path even on one rank. Else LATTIQ_SELF_HALO. */
  int threads;         /**< CPU threads per rank. By default the cores that this rank may use. */
  bool no_tune;        /**< Default launch shapes, with no tuning. Also LATTIQ_TUNE=0. */
  size_t memory_limit; /**< The most bytes that the backend may hold per rank, its pool included. */
  lq_log_level log_level;
  lq_log_fn log;
  lq_progress_fn progress;
  void *user;              /**< Passed to the three callbacks. */
  const void *mpi_comm;    /**< The address of the caller's MPI_Comm, which is duplicated. Implies comm = "mpi". */
  lq_rank_map_fn rank_map; /**< Needs `ranks`. By default t runs fastest. */
  /** An architecture, such as "sm_90". The backend then needs no device and computes nothing: calls only fill its cache
   *  of kernels, and their results are meaningless. */
  const char *compile_for;
  const int *mpi_fortran_comm; /**< In place of mpi_comm: the address of a communicator's Fortran handle. */
  /** With `device_given`, the number of the GPU, from 0. Else LATTIQ_DEVICE, the device of this thread's current CUDA
   *  context, or one for each rank of the node in turn. */
  int device;
  bool device_given;
} lq_context_options;

/** Load and start a backend. One that was asked for by name and cannot run is an error, never a change to another. */
LQ_API lq_status lq_context_new(const lq_context_options *options, lq_context **out);
LQ_API void lq_context_free(lq_context *context);

LQ_API const char *lq_context_backend(const lq_context *context); /**< The plugin's name. */
LQ_API const char *lq_context_device(const lq_context *context);  /**< The hardware, in words. */
LQ_API bool lq_context_is_accelerated(const lq_context *context); /**< Whether that needs large lattices to be busy. */
LQ_API int lq_context_rank(const lq_context *context);
LQ_API int lq_context_rank_count(const lq_context *context);

/** The block that this rank holds of a lattice of @p size. */
LQ_API lq_status lq_context_geometry(lq_context *context, const int size[4], lq_geometry *out);

/** Calls only enqueue work. This waits for all of it, and reports a failure that any rank has met in it. */
LQ_API lq_status lq_context_synchronize(lq_context *context);

/** Return LQ_OK on every rank if @p status is LQ_OK on all; else the first failing rank's status, with its
 *  @p message as lq_last_error(). This keeps ranks together after an application's own step that one can fail alone. */
LQ_API lq_status lq_context_agree(lq_context *context, lq_status status, const char *message);

LQ_API lq_status lq_context_memory(lq_context *context, lq_memory_usage *out);

/** Measure this rank's memory bandwidth in bytes/s, and its peak of 32-bit arithmetic in flop/s. */
LQ_API lq_status lq_context_measure_limits(lq_context *context, double *bandwidth, double *flops);

/** Give the pooled memory back to the system. */
LQ_API lq_status lq_context_release_memory(lq_context *context);

/** What was found out about one plugin file. Only the library makes these, so the struct can grow. */
typedef struct lq_plugin_report {
  const char *name;
  const char *path;
  const char *kind; /**< "backend", "communicator", or "unknown" where the file did not load. */
  bool usable;
  const char *reason;       /**< Why it is not usable, else NULL. */
  const char *device;       /**< A usable backend's hardware, else NULL. */
  const char *capabilities; /**< A usable backend's capabilities, separated by blanks, else NULL. */
} lq_plugin_report;

/** Try every plugin on the search path, and pass each report to @p visit. The report lasts for that call only.
 *  A plugin that cannot run is no failure. This is local to the calling rank. */
LQ_API lq_status lq_plugins_survey(void (*visit)(void *user, const lq_plugin_report *report), void *user);

LQ_END_DECLS
#endif
