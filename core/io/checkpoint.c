/* A chain's checkpoint: the magic text, a header of big-endian 64-bit words, the note, and then each site's four links
 * as the field stores them. Being one file, it is replaced in one step. A heatbath chain writes version 1. A chain with
 * a method of its own, which is HMC, writes version 2: its note starts with the method's text and a zero byte. */
#include "core/gauge/chain.h"
#include "core/io/bytes.h"
#include "core/io/input.h"
#include "core/io/stream.h"

#include <math.h>
#include <zlib.h>

static const char magic[] = "lattiq chain\n\0\0";

/* The header's words. Those from SIZE to OVERRELAX define the chain, and reals are their IEEE bits. */
enum {
  FILE_VERSION,
  SIZE,
  PRECISION = SIZE + 4,
  REALS,
  BETA,
  SEED,
  OVERRELAX,
  UPDATES,
  PLAQUETTE,
  NOTE_BYTES,
  LINKS_SUM,
  HEAD_SUM,
  WORDS
};
enum { HEATBATH_VERSION = 1, CURRENT_VERSION = 2, HEAD_BYTES = sizeof magic + 8L * WORDS, MOST_NOTE_BYTES = 1 << 30 };

typedef union word {
  uint64_t integer;
  double real;
} word;

typedef struct checkpoint {
  const lq_chain *chain;
  word head[WORDS];
  char *note;
  lq_checksum links;
  double not_finite; /* how many of their reals are */
} checkpoint;

static void checkpoint_clear(checkpoint *file) { g_free(file->note); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(checkpoint, checkpoint_clear)

static void describe(const lq_chain *chain, word head[WORDS]) {
  const lq_buffer_desc *desc = &chain->gauge->links.desc;
  head[FILE_VERSION].integer = chain->method ? CURRENT_VERSION : HEATBATH_VERSION;
  for (int mu = 0; mu < 4; mu++) head[SIZE + mu].integer = (uint64_t)desc->geometry.global[mu];
  head[PRECISION].integer = (uint64_t)desc->precision;
  head[REALS].integer = (uint64_t)desc->link_reals;
  head[BETA].real = chain->options.beta + 0.0; /* not -0 */
  head[SEED].integer = chain->options.seed;
  head[OVERRELAX].integer = (uint64_t)chain->options.overrelax;
  head[UPDATES].integer = chain->options.updates;
}

static void encode(const word head[WORDS], uint8_t bytes[HEAD_BYTES]) {
  memcpy(bytes, magic, sizeof magic);
  for (size_t i = 0; i < WORDS; i++) lq_store_integer(bytes + sizeof magic + 8 * i, head[i].integer, 8, true);
}

/* The note is @p first_bytes at @p first, which may be none, and the others at @p rest. */
static uint64_t head_sum(const word head[WORDS], const char *first, size_t first_bytes, const char *rest) {
  uint8_t bytes[HEAD_BYTES];
  encode(head, bytes);
  uLong sum = crc32_z(0, bytes, HEAD_BYTES - 8);
  if (first_bytes) sum = crc32_z(sum, (const Bytef *)first, first_bytes);
  return crc32_z(sum, (const Bytef *)rest, head[NOTE_BYTES].integer - first_bytes);
}

/* The chunk has both its bytes and its values. */
static void inspect_links(const lq_stream *stream, const lq_chunk *chunk) {
  checkpoint *file = stream->user;
  for (size_t i = 0; i < chunk->count; i++)
    lq_checksum_add(&file->links, chunk->site[i].number, chunk->bytes + i * stream->site_bytes, stream->site_bytes,
                    true);
  for (size_t i = 0; i < chunk->count * stream->site_length; i++) file->not_finite += !isfinite(chunk->values[i]);
}

static lq_status supply_links(const lq_stream *stream, const lq_chunk *chunk) {
  const lq_chain *chain = ((const checkpoint *)stream->user)->chain;
  const lq_array *links = &chain->gauge->links;
  LQ_TRY(lq_array_read_stored(links, chunk->site[0].local, chunk->count, chunk->values));
  lq_store_reals(chunk->bytes, chunk->values, chunk->count * stream->site_length, links->desc.precision, true);
  inspect_links(stream, chunk);
  return LQ_OK;
}

static lq_status check_links(const lq_stream *stream, const lq_chunk *chunk) {
  const lq_array *links = &((const checkpoint *)stream->user)->chain->gauge->links;
  lq_load_reals(chunk->values, chunk->bytes, chunk->count * stream->site_length, links->desc.precision, true);
  inspect_links(stream, chunk);
  return LQ_OK;
}

static lq_status take_links(const lq_stream *stream, const lq_chunk *chunk) {
  const lq_chain *chain = ((const checkpoint *)stream->user)->chain;
  const lq_array *links = &chain->gauge->links;
  LQ_TRY(check_links(stream, chunk));
  return lq_array_write_stored(links, chunk->site[0].local, chunk->count, chunk->values);
}

static lq_stream link_stream(checkpoint *file, lq_status (*visit)(const lq_stream *, const lq_chunk *)) {
  const lq_gauge *gauge = file->chain->gauge;
  const size_t reals = 4 * (size_t)gauge->links.desc.link_reals;
  file->links = (lq_checksum){ .kind = LQ_SUM_SCIDAC };
  return (lq_stream){ .lattice = gauge->lattice,
                      .offset = HEAD_BYTES + file->head[NOTE_BYTES].integer,
                      .site_bytes = reals * (size_t)gauge->links.desc.precision / 8,
                      .site_length = reals,
                      .visit = visit,
                      .user = file };
}

static uint64_t stream_end(const lq_stream *stream) {
  return stream->offset + stream->site_bytes * lq_size_volume(stream->lattice->geometry.global);
}

static lq_status finish_sum(checkpoint *file, uint64_t *sum) {
  lq_context *context = file->chain->gauge->lattice->context;
  LQ_TRY(lq_reduce(context, &file->not_finite, 1, LQ_REDUCE_SUM));
  LQ_TRY(lq_checksum_finish(context, &file->links));
  *sum = (uint64_t)file->links.word[0] << 32 | file->links.word[1];
  return LQ_OK;
}

lq_status lq_chain_save(const lq_chain *chain, const char *path, const char *note) {
  LQ_REQUIRE(chain);
  LQ_REQUIRE(path);
  lq_context *context = chain->gauge->lattice->context;
  g_autofree char *own = chain->method ? chain->method->describe(chain->self) : NULL;
  const size_t own_bytes = own ? strlen(own) + 1 : 0;
  if (!note) note = "";
  checkpoint file = { .chain = chain };
  word *head = file.head;
  describe(chain, head);
  head[NOTE_BYTES].integer = own_bytes + strlen(note);
  LQ_TRY(lq_broadcast(context, &head[NOTE_BYTES], sizeof *head, 0));
  if (head[NOTE_BYTES].integer > MOST_NOTE_BYTES)
    return lq_fail(LQ_ERR_ARGUMENT, "a checkpoint's note is longer than %d bytes; shorten it", MOST_NOTE_BYTES);
  LQ_TRY(lq_gauge_plaquette(chain->gauge, &head[PLAQUETTE].real, NULL, NULL));

  const lq_stream stream = link_stream(&file, supply_links);
  g_auto(lq_output) output = { 0 };
  LQ_TRY(lq_output_open(&output, context, path));
  LQ_TRY(lq_output_reserve(&output, stream_end(&stream)));
  LQ_TRY(lq_stream_write(&stream, &output));
  LQ_TRY(finish_sum(&file, &head[LINKS_SUM].integer));
  if (context->ranks.rank == 0) head[HEAD_SUM].integer = head_sum(head, own, own_bytes, note);
  uint8_t bytes[HEAD_BYTES];
  encode(head, bytes);
  if (own) LQ_TRY(lq_output_put(&output, HEAD_BYTES, own, own_bytes));
  LQ_TRY(lq_output_put(&output, HEAD_BYTES + own_bytes, note, head[NOTE_BYTES].integer - own_bytes));
  LQ_TRY(lq_output_put(&output, 0, bytes, sizeof bytes));
  return lq_output_commit(&output);
}

static lq_status allocate_note(checkpoint *file) {
  return file->note ? LQ_OK : LQ_NEW_LOCAL(file->note, file->head[NOTE_BYTES].integer + 1);
}

static lq_status refuse_other_chain(const lq_input *input, const checkpoint *file) {
  static const char *const names[] = { [SIZE] = "size in x",
                                       "size in y",
                                       "size in z",
                                       "size in t",
                                       "precision",
                                       "reals a link (reconstruct)",
                                       "beta",
                                       "seed",
                                       "overrelaxation sweeps" };
  word ours[WORDS];
  describe(file->chain, ours);
  if (file->head[FILE_VERSION].integer != ours[FILE_VERSION].integer)
    return lq_input_refuse(input, "the saved chain is %s; continue it as it began",
                           file->chain->method ? "a heatbath's, as of 'lattiq generate', and this one is HMC"
                                               : "HMC, as of 'lattiq hmc', and this one is a heatbath's");
  for (int i = SIZE; i <= OVERRELAX; i++) {
    if (file->head[i].integer == ours[i].integer) continue;
    char change[128];
    if (i == BETA)
      g_snprintf(change, sizeof change, "%.15g, and this one %.15g", file->head[i].real, ours[i].real);
    else
      g_snprintf(change, sizeof change, "%ju, and this one %ju", (uintmax_t)file->head[i].integer,
                 (uintmax_t)ours[i].integer);
    return lq_input_refuse(input, "%s: the saved chain has %s; continue with the same parameters", names[i], change);
  }
  return LQ_OK;
}

/* The words and the note. */
static lq_status parse_head(const lq_input *input, checkpoint *file) {
  uint8_t bytes[HEAD_BYTES];
  LQ_TRY(lq_input_get(input, 0, bytes, sizeof bytes));
  if (memcmp(bytes, magic, sizeof magic) != 0) return lq_input_refuse(input, "it is not a checkpoint of lattiq");
  word *head = file->head;
  for (size_t i = 0; i < WORDS; i++) head[i].integer = lq_load_integer(bytes + sizeof magic + 8 * i, 8, true);
  if (head[FILE_VERSION].integer < HEATBATH_VERSION || head[FILE_VERSION].integer > CURRENT_VERSION)
    return lq_input_refuse(input, "the checkpoint has version %ju, and lattiq %s reads version %d; use a newer lattiq",
                           (uintmax_t)head[FILE_VERSION].integer, lq_version(), CURRENT_VERSION);
  const uint64_t note_bytes = head[NOTE_BYTES].integer;
  if (note_bytes > MIN(MOST_NOTE_BYTES, input->length - HEAD_BYTES))
    return lq_input_refuse(input, "the checkpoint is truncated, or its header damaged; restore the file from a copy");
  LQ_TRY(allocate_note(file));
  LQ_TRY(lq_input_get(input, HEAD_BYTES, file->note, note_bytes));
  if (head_sum(head, NULL, 0, file->note) != head[HEAD_SUM].integer || head[UPDATES].integer >> 48)
    return lq_input_refuse(input, "the checkpoint's header is damaged (wrong checksum); restore the file from a copy");
  return LQ_OK;
}

/* Rank 0 alone. With a chain, the file must be whole and of that chain. */
static lq_status read_head(checkpoint *file, const char *path) {
  g_auto(lq_input) input = { 0 };
  LQ_TRY(lq_input_open(&input, path));
  LQ_TRY(parse_head(&input, file));
  if (!file->chain) return LQ_OK;
  LQ_TRY(refuse_other_chain(&input, file));
  const lq_stream stream = link_stream(file, take_links);
  if (input.length == stream_end(&stream)) return LQ_OK;
  return lq_input_refuse(&input, "the checkpoint is %s: it has %ju bytes and not %ju; restore the file from a copy",
                         input.length < stream_end(&stream) ? "truncated" : "too long", (uintmax_t)input.length,
                         (uintmax_t)stream_end(&stream));
}

static lq_status share_head(lq_context *context, checkpoint *file, const char *path) {
  LQ_TRY(lq_agree(context, context->ranks.rank == 0 ? read_head(file, path) : LQ_OK));
  return lq_broadcast(context, file->head, sizeof file->head, 0);
}

lq_status lq_chain_probe(lq_context *context, const char *path, lq_chain_options *options) {
  LQ_REQUIRE(context);
  LQ_REQUIRE(path);
  LQ_REQUIRE(options);
  g_auto(checkpoint) file = { 0 };
  LQ_TRY(share_head(context, &file, path));
  const word *head = file.head;
  const lq_chain_options stored = { sizeof stored, head[BETA].real, head[SEED].integer,
                                    (int)MIN(head[OVERRELAX].integer, INT_MAX), head[UPDATES].integer };
  return LQ_WRITE_STRUCT(options, &stored);
}

static lq_status read_links(checkpoint *file, const char *path,
                            lq_status (*visit)(const lq_stream *, const lq_chunk *)) {
  const lq_stream stream = link_stream(file, visit);
  uint64_t sum = 0;
  LQ_TRY(lq_stream_read(&stream, path, stream_end(&stream)));
  LQ_TRY(finish_sum(file, &sum));
  const bool summed = sum == file->head[LINKS_SUM].integer;
  if (summed && file->not_finite == 0) return LQ_OK;
  return lq_fail(LQ_ERR_INPUT, "%s: the checkpoint's links are %s; restore it from a copy", path,
                 summed ? "not finite (NaN or infinite)" : "damaged (wrong checksum)");
}

lq_status lq_chain_restore(lq_chain *chain, const char *path, char **note) {
  if (note) *note = NULL;
  LQ_REQUIRE(chain);
  LQ_REQUIRE(path);
  lq_context *context = chain->gauge->lattice->context;
  g_auto(checkpoint) file = { .chain = chain };
  LQ_TRY(share_head(context, &file, path));
  LQ_TRY(lq_agree(context, allocate_note(&file)));
  LQ_TRY(lq_broadcast(context, file.note, file.head[NOTE_BYTES].integer + 1, 0));
  if (chain->method) {
    const lq_status status = chain->method->take(chain->self, file.note, false);
    if (status != LQ_OK) return lq_fail(status, "%s: %s", path, lq_last_error());
  }

  LQ_TRY(read_links(&file, path, check_links)); /* so that a damaged file leaves the field as it is */
  LQ_TRY(lq_gauge_replaced(chain->gauge, read_links(&file, path, take_links)));
  double plaquette = 0;
  LQ_TRY(lq_gauge_plaquette(chain->gauge, &plaquette, NULL, NULL));
  if (!(fabs(plaquette - file.head[PLAQUETTE].real) < 1e-6))
    return lq_fail(LQ_ERR_INPUT, "%s: this backend stores links otherwise than the one that saved them; use that one",
                   path);
  chain->options.updates = file.head[UPDATES].integer;
  if (chain->method) {
    LQ_TRY(chain->method->take(chain->self, file.note, true));
    const size_t own_bytes = MIN(strlen(file.note) + 1, file.head[NOTE_BYTES].integer);
    memmove(file.note, file.note + own_bytes, file.head[NOTE_BYTES].integer + 1 - own_bytes);
  }
  if (note) *note = g_steal_pointer(&file.note);
  return LQ_OK;
}
