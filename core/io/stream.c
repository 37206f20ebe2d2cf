#include "core/io/stream.h"

#include "core/context/crew.h"
#include "core/driver/tables.h"

#include <sys/mman.h>

/* A block is cut into LEAST_CHUNKS within these limits, so that the host never holds much of a large one. On one rank a
 * chunk should stay in the last cache. Several ranks meet after each, and their file systems like large requests. */
enum { LEAST_CHUNKS = 16, LEAST_BYTES = 256 << 10, MOST_BYTES_ALONE = 8 << 20, MOST_BYTES_TOGETHER = 32 << 20 };
enum { STAGES = 3, LEAST_SHARE_BYTES = 64 << 10, FETCH_BYTES = 512 << 10, ALIGNMENT = 4096, HUGE_PAGE = 2 << 20 };

typedef struct pipeline {
  const lq_stream *stream;
  lq_output *output; /* NULL in reading */
  lq_file *file;
  lq_fetch fetch;
  void *source;
  bool direct; /* any thread may use the file */
  lq_cutting cutting;
  void *memory;
  lq_chunk ring[STAGES];
  /* The present round. A stage that has no chunk has NULL. */
  const lq_chunk *with_file, *converting, *with_backend;
  int file_tasks, shares;
} pipeline;

static void pipeline_clear(pipeline *line) { g_free(line->memory); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pipeline, pipeline_clear)

static size_t site_room(const lq_stream *stream) {
  return MAX(stream->site_bytes, stream->site_length * sizeof(double));
}

static lq_cutting cut(const lq_stream *stream, bool write) {
  const lq_geometry *geometry = &stream->lattice->geometry;
  const size_t most = stream->lattice->context->ranks.size > 1 ? MOST_BYTES_TOGETHER : MOST_BYTES_ALONE;
  const size_t bytes = CLAMP(lq_local_volume(geometry) / LEAST_CHUNKS * site_room(stream), LEAST_BYTES, most);
  const lq_file_map map = { stream->offset, stream->site_bytes, stream->order, stream->position };
  return lq_cutting_new(geometry, &map, write, bytes / site_room(stream));
}

static size_t aligned(size_t bytes) { return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT; }

static void *carve(char **rest, size_t bytes) {
  *rest += aligned(bytes);
  return bytes ? *rest - aligned(bytes) : NULL;
}

/* A GPU's driver would copy any other memory once more, on one thread. What is lent stays pinned, so it is limited. */
static char *borrow_staging(const lq_context *context, size_t bytes) {
  const bool lends = context->backend.kernels == &lq_driver_kernel_ops;
  const bool worth_it = bytes > LEAST_BYTES && bytes <= 2L * STAGES * MOST_BYTES_TOGETHER;
  return lends && worth_it ? lq_driver_lend_staging(context->backend.device, bytes) : NULL;
}

static lq_status make_ring(pipeline *line) {
  const lq_cutting *cutting = &line->cutting;
  const size_t stages = MIN(cutting->chunks, STAGES);
  const size_t sites = cutting->most_sites * sizeof(lq_file_site);
  const size_t spans = cutting->most_spans * sizeof(lq_span);
  const size_t values = cutting->most_sites * line->stream->site_length * sizeof(double);
  char *lent = borrow_staging(line->stream->lattice->context, stages * aligned(values));
  const size_t total =
    stages * (aligned(sites) + aligned(spans) + (lent ? 0 : aligned(values)) + aligned(cutting->most_bytes));
  line->memory = lq_allocate(total + ALIGNMENT, 1);
  if (!line->memory) return LQ_ERR_MEMORY;
  char *rest = (char *)line->memory + -(uintptr_t)line->memory % ALIGNMENT;
  if (total > 2L * HUGE_PAGE) (void)madvise(rest, total, MADV_HUGEPAGE); /* fewer faults at the first touch */
  for (size_t i = 0; i < stages; i++) {
    lq_chunk *chunk = &line->ring[i];
    chunk->site = carve(&rest, sites);
    chunk->span = carve(&rest, spans);
    chunk->values = carve(lent ? &lent : &rest, values);
    chunk->bytes = carve(&rest, cutting->most_bytes);
    chunk->before = &line->ring[(i + STAGES - 1) % STAGES];
  }
  return LQ_OK;
}

static lq_status move_whole(const pipeline *line) {
  const lq_context *context = line->stream->lattice->context;
  const lq_chunk *chunk = line->with_file;
  if (line->fetch) return line->fetch(line->source, chunk->span, chunk->span_count, chunk->bytes);
  if (line->output)
    return context->comm_ops->file_write(context->comm, line->file, chunk->span, chunk->span_count, chunk->bytes);
  return context->comm_ops->file_read(context->comm, line->file, chunk->span, chunk->span_count, chunk->bytes);
}

/* One thread alone copies from the system's cache more slowly than the others convert. */
static lq_status read_stretch(const pipeline *line, size_t first, size_t end) {
  const lq_chunk *chunk = line->with_file;
  size_t at = 0;
  for (const lq_span *span = chunk->span; span < chunk->span + chunk->span_count && at < end; at += span++->bytes) {
    const size_t from = MAX(at, first);
    const size_t to = MIN(at + span->bytes, end);
    const lq_span part = { span->offset + (from - at), to - from };
    if (from < to) LQ_TRY(lq_single_comm_ops.file_read(NULL, line->file, &part, 1, chunk->bytes + from));
  }
  return LQ_OK;
}

/* Writes to one file take turns anyway. A second task has the disk start on the earlier ones. */
static lq_status run_task(void *data, int number) {
  const pipeline *line = data;
  if (number >= line->file_tasks) {
    const size_t count = line->converting->count;
    const size_t i = (size_t)(number - line->file_tasks);
    const size_t shares = (size_t)line->shares;
    const lq_share share = { line->converting, count * i / shares, count * (i + 1) / shares, (int)i };
    return line->stream->convert(line->stream, &share);
  }
  if (!line->output) return read_stretch(line, (size_t)number * FETCH_BYTES, (size_t)(number + 1) * FETCH_BYTES);
  if (number == 0 && line->direct) return move_whole(line);
  lq_output_flush(line->output);
  return LQ_OK;
}

static const lq_chunk *chunk_behind(const pipeline *line, size_t round, size_t lag) {
  return round >= lag && round - lag < line->cutting.chunks ? &line->ring[(round - lag) % STAGES] : NULL;
}

static void plan_round(pipeline *line, size_t round) {
  if (round < line->cutting.chunks) lq_cutting_fill(&line->cutting, round, &line->ring[round % STAGES]);
  line->with_file = chunk_behind(line, round, line->output ? 2 : 0);
  line->converting = line->stream->convert ? chunk_behind(line, round, 1) : NULL;
  const bool visits_first = line->output || line->stream->visits_first;
  line->with_backend = line->stream->visit ? chunk_behind(line, round, visits_first ? 0 : 2) : NULL;
  line->file_tasks = line->shares = 0;
  if (line->with_file && line->output) line->file_tasks = line->direct + (round > 2);
  if (line->with_file && !line->output && line->direct)
    line->file_tasks = (int)((line->with_file->byte_count + FETCH_BYTES - 1) / FETCH_BYTES);
  const size_t count = line->converting ? line->converting->count : 0;
  line->shares = (int)MIN(MIN(count, LQ_MOST_SHARES), count * site_room(line->stream) / LEAST_SHARE_BYTES + 1);
}

/* The file comes first: all ranks must make that call. */
static lq_status do_own_part(const pipeline *line) {
  if (line->with_file && !line->direct) LQ_TRY(move_whole(line));
  const lq_chunk *chunk = line->with_backend;
  return chunk && (chunk->count > 0 || line->output) ? line->stream->visit(line->stream, chunk) : LQ_OK;
}

static lq_status run(const lq_stream *stream, const pipeline *ends) {
  lq_context *context = stream->lattice->context;
  g_auto(pipeline) line = *ends;
  line.stream = stream;
  line.direct = line.file && context->comm_ops == &lq_single_comm_ops;
  line.cutting = cut(stream, line.output);
  LQ_TRY(lq_agree_failure(context, make_ring(&line)));
  g_auto(lq_crew) crew;
  lq_crew_init(&crew, context, (int)MIN(line.cutting.most_bytes / LEAST_SHARE_BYTES / 2, LQ_MOST_SHARES));
  for (size_t round = 0; round < line.cutting.chunks + STAGES - 1; round++) {
    plan_round(&line, round);
    lq_crew_start(&crew, run_task, &line, line.file_tasks + line.shares);
    LQ_TRY(lq_agree(context, lq_crew_finish(&crew, do_own_part(&line))));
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
  if (status == LQ_OK) status = run(stream, &(pipeline){ .file = file });
  (void)context->comm_ops->file_close(context->comm, file); /* what was read stands either way */
  return status;
}

lq_status lq_stream_read_from(const lq_stream *stream, lq_fetch fetch, void *source) {
  return run(stream, &(pipeline){ .fetch = fetch, .source = source });
}

lq_status lq_stream_write(const lq_stream *stream, lq_output *output) {
  const bool begun = output->file;
  if (!begun) LQ_TRY(lq_output_begin(output));
  const lq_status status = run(stream, &(pipeline){ .output = output, .file = output->file });
  return begun ? status : lq_output_end(output, status);
}
