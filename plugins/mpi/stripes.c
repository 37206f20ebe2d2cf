/* Turning many short spans of a file into a few long ones. The file is cut into stripes, and each has an owner. Only
 * that rank reads or writes it, and the others send it their pieces or get them from it.
 *
 * MPI's collective reads and writes do the same, but a rank whose disk fails can leave the others waiting in them. Here
 * it takes part in every call, and fails afterwards. */
#include "mpi/comm.h"

/* Spans of LONG_BYTES on average are left to their own ranks. */
enum { STRIPE_BYTES = 4 << 20, LONG_BYTES = 256 << 10 };

/* The bytes for each rank, or from each, and where they begin in `data`. */
typedef struct parcels {
  int *bytes, *at;
  size_t total;
  char *data;
} parcels;

/* What this rank has of all stripes, and what all ranks have of its own stripes. */
typedef struct route {
  parcels asked, owned;
} route;

/* A span within one stripe, and where its bytes are in memory. */
typedef struct piece {
  lq_span span;
  char *data;
} piece;

typedef struct exchange {
  lq_comm *comm;
  const mpi_transfer *transfer;
  route lists, contents;
  int *tables;
  int *next; /* for each rank, a place in its parcel */
  piece *owned_pieces;
  char *stripe;
} exchange;

static void exchange_clear(exchange *e) {
  g_free(e->tables);
  g_free(e->owned_pieces);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(exchange, exchange_clear)

/* Scrambled, since the blocks of a lattice are evenly spaced, and might all meet the same rank in a rotation. */
static int owner_of(const exchange *e, const piece *p) {
  uint64_t hash = p->span.offset / STRIPE_BYTES;
  for (int i = 0; i < 2; i++) hash = (hash ^ hash >> 32) * 0x9E3779B97F4A7C15U;
  return (int)((hash >> 32) * (uint64_t)e->comm->size >> 32);
}

/* Going through this rank's pieces, from zeros. */
typedef struct walk {
  size_t span, within, passed;
  piece piece;
} walk;

static bool step(const mpi_transfer *transfer, walk *w) {
  for (; w->span < transfer->count && w->within == transfer->spans[w->span].bytes; w->span++) w->within = 0;
  if (w->span == transfer->count) return false;
  const uint64_t offset = transfer->spans[w->span].offset + w->within;
  const size_t bytes = MIN(transfer->spans[w->span].bytes - w->within, STRIPE_BYTES - offset % STRIPE_BYTES);
  w->piece = (piece){ { offset, bytes }, transfer->data + w->passed };
  w->within += bytes;
  w->passed += bytes;
  return true;
}

static void line_up(parcels *side, int ranks) {
  for (int rank = 0; rank < ranks; side->total += (size_t)side->bytes[rank++])
    side->at[rank] = (int)MIN(side->total, INT_MAX);
}

static lq_status announce(lq_comm *comm, route *r) {
  const int code = MPI_Alltoall(r->asked.bytes, 1, MPI_INT, r->owned.bytes, 1, MPI_INT, comm->ranks);
  line_up(&r->asked, comm->size);
  line_up(&r->owned, comm->size);
  return mpi_status(comm, code, "sharing a file");
}

static lq_status measure_routes(exchange *e) {
  parcels *const sides[4] = { &e->lists.asked, &e->lists.owned, &e->contents.asked, &e->contents.owned };
  const size_t ranks = (size_t)e->comm->size;
  void *memory = NULL;
  lq_status status = mpi_allocate_together(e->comm, (2 * G_N_ELEMENTS(sides) + 1) * ranks * sizeof(int), &memory);
  if (status != LQ_OK) return status;
  e->tables = e->next = memory;
  for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
    *sides[i] = (parcels){ .bytes = e->tables + (2 * i + 1) * ranks, .at = e->tables + (2 * i + 2) * ranks };
  for (walk w = { 0 }; step(e->transfer, &w);) {
    e->lists.asked.bytes[owner_of(e, &w.piece)] += (int)sizeof w.piece.span;
    e->contents.asked.bytes[owner_of(e, &w.piece)] += (int)w.piece.span.bytes;
  }
  status = announce(e->comm, &e->lists);
  return status == LQ_OK ? announce(e->comm, &e->contents) : status;
}

static size_t owned_count(const exchange *e) { return e->lists.owned.total / sizeof(lq_span); }

static lq_status make_room(exchange *e) {
  parcels *const sides[4] = { &e->lists.asked, &e->lists.owned, &e->contents.asked, &e->contents.owned };
  size_t bytes = owned_count(e) * sizeof(piece) + STRIPE_BYTES;
  for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) bytes += sides[i]->total;
  void *memory = NULL;
  const lq_status status = mpi_allocate_together(e->comm, bytes, &memory);
  if (status != LQ_OK) return status;
  e->owned_pieces = memory;
  char *rest = (char *)(e->owned_pieces + owned_count(e));
  for (size_t i = 0; i < G_N_ELEMENTS(sides); rest += sides[i++]->total) sides[i]->data = rest;
  e->stripe = rest;
  return LQ_OK;
}

/* Between this rank's pieces and its parcels on the route @p r. */
static void copy_asked(const exchange *e, const route *r, bool packing) {
  memcpy(e->next, r->asked.at, (size_t)e->comm->size * sizeof *e->next);
  for (walk w = { 0 }; step(e->transfer, &w);) {
    int *next = &e->next[owner_of(e, &w.piece)];
    char *own = r == &e->lists ? (char *)&w.piece.span : w.piece.data;
    const size_t bytes = r == &e->lists ? sizeof w.piece.span : w.piece.span.bytes;
    memcpy(packing ? r->asked.data + *next : own, packing ? own : r->asked.data + *next, bytes);
    *next += (int)bytes;
  }
}

static lq_status deliver(lq_comm *comm, const parcels *from, const parcels *to) {
  return mpi_status(
    comm,
    MPI_Alltoallv(from->data, from->bytes, from->at, MPI_BYTE, to->data, to->bytes, to->at, MPI_BYTE, comm->ranks),
    "sharing a file");
}

static lq_status send_to_owners(const exchange *e, const route *r) {
  copy_asked(e, r, true);
  return deliver(e->comm, &r->asked, &r->owned);
}

static int by_offset(const void *a, const void *b) {
  const uint64_t left = ((const piece *)a)->span.offset;
  const uint64_t right = ((const piece *)b)->span.offset;
  return (left > right) - (left < right);
}

static void sort_owned(const exchange *e) {
  char *data = e->contents.owned.data;
  for (size_t i = 0; i < owned_count(e); data += e->owned_pieces[i++].span.bytes) {
    memcpy(&e->owned_pieces[i].span, e->lists.owned.data + i * sizeof(lq_span), sizeof(lq_span));
    e->owned_pieces[i].data = data;
  }
  qsort(e->owned_pieces, owned_count(e), sizeof(piece), by_offset);
}

/* One call for each run of pieces that touch. Those that several ranks read may overlap. */
static bool move_owned(const exchange *e) {
  const bool write = e->transfer->write;
  const piece *const end = e->owned_pieces + owned_count(e);
  for (const piece *first = e->owned_pieces, *after = first; first < end; first = after) {
    lq_span run = first->span;
    for (; after < end && after->span.offset <= run.offset + run.bytes &&
           after->span.offset / STRIPE_BYTES == run.offset / STRIPE_BYTES;
         after++)
      run.bytes = MAX(run.bytes, after->span.offset + after->span.bytes - run.offset);
    for (const piece *p = first; p < after && write; p++)
      memcpy(e->stripe + (p->span.offset - run.offset), p->data, p->span.bytes);
    if (!mpi_file_move(&(mpi_transfer){ e->transfer->file, &run, 1, e->stripe, write })) return false;
    for (const piece *p = first; p < after && !write; p++)
      memcpy(p->data, e->stripe + (p->span.offset - run.offset), p->span.bytes);
  }
  return true;
}

static lq_status move_through_owners(exchange *e, bool *moved) {
  const bool write = e->transfer->write;
  lq_status status = make_room(e);
  if (status == LQ_OK) status = send_to_owners(e, &e->lists);
  if (status == LQ_OK && write) status = send_to_owners(e, &e->contents);
  if (status != LQ_OK) return status;
  sort_owned(e);
  *moved = move_owned(e);
  if (write) return LQ_OK;
  status = deliver(e->comm, &e->contents.owned, &e->contents.asked);
  if (status == LQ_OK) copy_asked(e, &e->contents, false);
  return status;
}

/* @p worth_it if some rank has short spans, and none has more than MPI can count. */
static lq_status weigh(exchange *e, bool *worth_it) {
  const mpi_transfer *transfer = e->transfer;
  size_t bytes = 0;
  for (size_t i = 0; i < transfer->count; i++) bytes += transfer->spans[i].bytes;
  double most[2] = { transfer->count > 1 && bytes / transfer->count < LONG_BYTES,
                     (double)(bytes + transfer->count * sizeof(lq_span)) };
  lq_status status = mpi_reduce(e->comm, most, 2, LQ_REDUCE_MAX);
  if (status != LQ_OK || most[0] == 0 || most[1] > PIECE_BYTES) return status;
  status = measure_routes(e);
  double owned = (double)(e->lists.owned.total + e->contents.owned.total);
  if (status == LQ_OK) status = mpi_reduce(e->comm, &owned, 1, LQ_REDUCE_MAX);
  *worth_it = owned <= PIECE_BYTES;
  return status;
}

lq_status mpi_move_together(lq_comm *comm, const mpi_transfer *transfer, bool *moved) {
  g_auto(exchange) e = { .comm = comm, .transfer = transfer };
  bool worth_it = false;
  const lq_status status = weigh(&e, &worth_it);
  if (status != LQ_OK) return status;
  if (worth_it) return move_through_owners(&e, moved);
  *moved = mpi_file_move(transfer);
  return LQ_OK;
}
