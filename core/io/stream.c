#include "core/io/stream.h"

#include "core/field/array.h"

typedef struct piece {
  uint64_t place;
  size_t slot; /* its number within the chunk */
} piece;

typedef struct workspace {
  void *memory;
  size_t step, pieces, piece_bytes;
  lq_file_site *site;
  piece *piece;
  lq_span *span;
  double *values;
  uint8_t *bytes;  /* in the order of the block */
  uint8_t *sorted; /* in the order of the file */
} workspace;

static void workspace_clear(workspace *work) { g_free(work->memory); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(workspace, workspace_clear)

static lq_status workspace_init(workspace *work, const lq_stream *stream) {
  const size_t length = MAX(stream->site_length, stream->site_bytes / sizeof(double) + 1);
  const size_t step = MIN(lq_local_volume(&stream->lattice->geometry), 2 * lq_staging_sites(2 * length));
  const size_t pieces = stream->place ? (size_t)stream->pieces : 1;
  const size_t bytes = step * (sizeof(lq_file_site) + pieces * (sizeof(piece) + sizeof(lq_span)) +
                               stream->site_length * sizeof(double) + (stream->place ? 2 : 1) * stream->site_bytes);
  *work =
    (workspace){ lq_allocate(bytes, 1), .step = step, .pieces = pieces, .piece_bytes = stream->site_bytes / pieces };
  if (!work->memory) return LQ_ERR_MEMORY;
  work->site = work->memory;
  work->piece = (piece *)(work->site + step);
  work->span = (lq_span *)(work->piece + step * pieces);
  work->values = (double *)(work->span + step * pieces);
  work->bytes = (uint8_t *)(work->values + step * stream->site_length);
  work->sorted = stream->place ? work->bytes + step * stream->site_bytes : work->bytes;
  return LQ_OK;
}

static lq_file_site locate(const lq_geometry *geometry, size_t local) {
  lq_file_site site = { .local = local };
  uint64_t stride = 1;
  for (int mu = 0; mu < 4; mu++) {
    site.x[mu] = geometry->origin[mu] + (int)(local % (size_t)geometry->local[mu]);
    local /= (size_t)geometry->local[mu];
    site.number += stride * (uint64_t)site.x[mu];
    stride *= (uint64_t)geometry->global[mu];
  }
  return site;
}

static int by_place(const void *a, const void *b) {
  const uint64_t left = ((const piece *)a)->place;
  const uint64_t right = ((const piece *)b)->place;
  return (left > right) - (left < right);
}

/* Find a chunk's sites in the file, and return the number of spans that they make. */
static size_t plan(const lq_stream *stream, const workspace *work, size_t first, size_t count) {
  const size_t total = count * work->pieces;
  for (size_t i = 0; i < count; i++) work->site[i] = locate(&stream->lattice->geometry, first + i);
  for (size_t i = 0; i < total; i++) {
    const lq_file_site *site = &work->site[i / work->pieces];
    work->piece[i] = (piece){ stream->place ? stream->place(stream, site, (int)(i % work->pieces)) : site->number, i };
  }
  if (stream->place) qsort(work->piece, total, sizeof(piece), by_place);
  size_t spans = 0;
  for (size_t i = 0; i < total; i++) {
    if (i == 0 || work->piece[i].place != work->piece[i - 1].place + 1)
      work->span[spans++] = (lq_span){ stream->offset + work->piece[i].place * work->piece_bytes, 0 };
    work->span[spans - 1].bytes += work->piece_bytes;
  }
  return spans;
}

static void reorder(const workspace *work, size_t count, bool to_file) {
  for (size_t i = 0; work->sorted != work->bytes && i < count * work->pieces; i++) {
    uint8_t *ours = work->bytes + work->piece[i].slot * work->piece_bytes;
    uint8_t *theirs = work->sorted + i * work->piece_bytes;
    memcpy(to_file ? theirs : ours, to_file ? ours : theirs, work->piece_bytes);
  }
}

/* All blocks have one shape, so that every rank makes the same number of calls. */
static lq_status run(const lq_stream *stream, lq_file *file, bool write) {
  lq_context *context = stream->lattice->context;
  const lq_comm_ops *ops = context->comm_ops;
  const size_t sites = lq_local_volume(&stream->lattice->geometry);
  g_auto(workspace) work = { 0 };
  LQ_TRY(lq_agree_failure(context, workspace_init(&work, stream)));
  for (size_t first = 0; first < sites; first += work.step) {
    const lq_chunk chunk = { MIN(work.step, sites - first), work.site, work.bytes, work.values };
    const size_t spans = plan(stream, &work, first, chunk.count);
    if (!write) {
      LQ_TRY(lq_agree(context, ops->file_read(context->comm, file, work.span, spans, work.sorted)));
      reorder(&work, chunk.count, false);
    }
    LQ_TRY(lq_agree(context, stream->visit(stream, &chunk)));
    if (write) {
      reorder(&work, chunk.count, true);
      LQ_TRY(lq_agree(context, ops->file_write(context->comm, file, work.span, spans, work.sorted)));
    }
  }
  return LQ_OK;
}

lq_status lq_stream_read(const lq_stream *stream, const char *path, uint64_t length) {
  lq_context *context = stream->lattice->context;
  lq_file *file = NULL;
  uint64_t found = 0;
  LQ_TRY(lq_agree(context, context->comm_ops->file_open(context->comm, path, false, &found, &file)));
  lq_status status = LQ_OK;
  if (found != length)
    status = lq_fail(LQ_ERR_INPUT, "%s: the file changed while it was read; wait until it is finished", path);
  status = lq_agree(context, status);
  if (status == LQ_OK) status = run(stream, file, false);
  (void)context->comm_ops->file_close(context->comm, file); /* what was read stands either way */
  return status;
}

lq_status lq_stream_write(const lq_stream *stream, lq_output *output) {
  LQ_TRY(lq_output_begin(output));
  return lq_output_end(output, run(stream, output->file, true));
}
