/* The communicator table: messages, reductions and shared files. It knows ranks, not lattices. */
#ifndef LATTIQ_PLUGIN_COMM_H
#define LATTIQ_PLUGIN_COMM_H

#include <lattiq/plugin/host.h>

LQ_BEGIN_DECLS

typedef struct lq_comm lq_comm; /* the plugin defines these */
typedef struct lq_plan lq_plan;
typedef struct lq_file lq_file;

typedef struct lq_comm_info {
  size_t struct_size;
  int rank, size;
  int node_rank, node_size; /**< Among the ranks that share this machine. */
} lq_comm_info;

typedef enum lq_reduction { LQ_REDUCE_SUM = 0, LQ_REDUCE_MAX = 1 } lq_reduction;

/** Send to rank `to`, and receive what rank `from` sends under the same tag. Either may be this rank. */
typedef struct lq_message {
  const void *send;
  void *receive;
  size_t send_bytes, receive_bytes;
  int to, from;
  int tag; /**< From 0 to 63. */
} lq_message;

/** A stretch of a file. */
typedef struct lq_span {
  uint64_t offset;
  size_t bytes;
} lq_span;

/** Every slot is required, and collective unless it says otherwise. */
typedef struct lq_comm_ops {
  uint32_t abi, size;
  /** @p adopt is lq_context_options.mpi_comm, or NULL. */
  lq_status (*open)(const lq_host *host, const void *adopt, lq_comm_info *info, lq_comm **out);
  void (*close)(lq_comm *comm);
  /** In place. Every rank gets the same bits, and so does every run with the same number of ranks. Where a
   *  rank gives NaN, a maximum is NaN or infinite. */
  lq_status (*reduce)(lq_comm *comm, double *values, size_t count, lq_reduction reduction);
  lq_status (*broadcast)(lq_comm *comm, void *data, size_t bytes, int root);

  /** A plan is a set of messages that is started and awaited many times. Creating and destroying it are local. */
  lq_status (*plan_create)(lq_comm *comm, const lq_message *messages, int count, lq_plan **out);
  lq_status (*plan_start)(lq_comm *comm, lq_plan *plan);
  lq_status (*plan_wait)(lq_comm *comm, lq_plan *plan);
  void (*plan_destroy)(lq_comm *comm, lq_plan *plan);

  /** Open an existing file on every rank or on none, and give its length. Nothing is created or truncated. */
  lq_status (*file_open)(lq_comm *comm, const char *path, bool write, uint64_t *length, lq_file **out);
  /** Each rank moves its own spans, perhaps none, to or from consecutive bytes of @p data. The spans ascend and do not
   *  overlap. A short read is an error. One rank may fail alone. */
  lq_status (*file_read)(lq_comm *comm, lq_file *file, const lq_span *spans, size_t count, void *data);
  lq_status (*file_write)(lq_comm *comm, lq_file *file, const lq_span *spans, size_t count, const void *data);
  /** Bring what was written to the disk, and free @p file even on failure. */
  lq_status (*file_close)(lq_comm *comm, lq_file *file);
} lq_comm_ops;

/** A communicator's optional table for programs in Fortran. */
#define LQ_TABLE_FORTRAN "fortran"

typedef struct lq_fortran_ops {
  uint32_t abi, size;
  /** As lq_comm_ops.open, to adopt the communicator that has this handle in Fortran. */
  lq_status (*open)(const lq_host *host, int handle, lq_comm_info *info, lq_comm **out);
} lq_fortran_ops;

LQ_END_DECLS
#endif
