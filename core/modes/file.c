/* Saved modes are a file of fermion fields, whose description reads
 *
 *   lattiq eigenvectors, version 1; end: lowest; links: A B C D; operator: hisq naik-epsilon=-0.1
 *
 * The values are not stored, since measuring them costs far less than reading the vectors. */
#include "core/modes/modes.h"

#include <math.h>

#define DESCRIPTION "lattiq eigenvectors, version "
#define VERSION_WRITTEN "1"

/* Vectors that are read at a time. */
enum { CHUNK = 8 };

lq_status lq_modes_save(const lq_modes *modes, const char *path) {
  LQ_REQUIRE(modes);
  LQ_REQUIRE(path);
  if (!*modes->origin.action || strstr(modes->origin.action, "given-clover-term"))
    return lq_fail(LQ_ERR_UNSUPPORTED,
                   "%s: a file cannot name an application's own matrix or clover term; write what lq_modes_get gives",
                   __func__);
  char description[LQ_MAX_DESCRIPTION + 1] = DESCRIPTION VERSION_WRITTEN;
  char number[G_ASCII_DTOSTR_BUF_SIZE];
  LQ_APPEND(description, "; end: %s; links:", modes->largest ? "largest" : "lowest");
  for (int mu = 0; mu < 4; mu++)
    LQ_APPEND(description, " %s", g_ascii_formatd(number, sizeof number, "%.9f", modes->origin.links[mu]));
  LQ_APPEND(description, "; operator: %s", modes->origin.action);

  lq_field model = *modes->part[0].panel[0];
  model.shape.sites = modes->sites;
  g_autoptr(lq_field) vector = NULL;
  g_autoptr(lq_field_writer) writer = NULL;
  const lq_field_write_options options = { sizeof options, .description = description };
  LQ_TRY(lq_block_new(&model, MAX(model.shape.precision, 32), 1, &vector));
  LQ_TRY(lq_field_writer_new(model.lattice->context, path, &options, &writer));
  for (int k = 0; k < modes->count; k++) {
    LQ_TRY(lq_modes_get(modes, k, vector));
    LQ_TRY(lq_field_writer_append(writer, vector));
    LQ_TRY(lq_progress(model.lattice->context, "writing eigenvectors", (k + 1.0) / modes->count));
  }
  return lq_field_writer_finish(writer);
}

/* Step over @p word if the text goes on with it. */
static bool skip(const char **text, const char *word) {
  const bool there = g_str_has_prefix(*text, word);
  if (there) *text += strlen(word);
  return there;
}

static lq_status read_description(const char *path, const char *text, bool *largest, lq_origin *origin) {
  if (!skip(&text, DESCRIPTION))
    return lq_fail(LQ_ERR_INPUT, "%s: it holds no eigenvectors; give a file that lattiq eigen saved", path);
  if (!skip(&text, VERSION_WRITTEN ";"))
    return lq_fail(LQ_ERR_INPUT, "%s: the eigenvectors' version is not " VERSION_WRITTEN "; it needs a newer lattiq",
                   path);
  *largest = skip(&text, " end: largest;");
  bool whole = (*largest || skip(&text, " end: lowest;")) && skip(&text, " links:");
  for (int mu = 0; mu < 4 && whole; mu++) {
    char *end = NULL;
    origin->links[mu] = g_ascii_strtod(text, &end);
    whole = end > text;
    text = end;
  }
  if (!whole || !skip(&text, "; operator: "))
    return lq_fail(LQ_ERR_INPUT, "%s: its description of the eigenvectors is damaged; copy the file again", path);
  g_strlcpy(origin->action, text, sizeof origin->action);
  return LQ_OK;
}

/* The mode k is the file's vector k times @p stride. The last chunk overlaps the one before, to have the same size. */
static lq_status read_vectors(lq_modes *modes, const lq_field *model, const char *path, int stride) {
  const int vectors = (modes->count - 1) * stride + 1;
  g_autoptr(lq_field) chunk = NULL;
  LQ_TRY(lq_block_new(model, model->shape.precision, MIN(CHUNK, vectors), &chunk));
  for (int k = 0; k < modes->count;) {
    const int first = MIN(k * stride, vectors - chunk->shape.batch);
    LQ_TRY(lq_field_read(chunk, path, first));
    for (; k < modes->count && k * stride < first + chunk->shape.batch; k++)
      LQ_TRY(lq_subspace_put(&modes->part[k % modes->parts], k / modes->parts, 1, chunk, k * stride - first));
    LQ_TRY(lq_progress(model->lattice->context, "reading eigenvectors", (double)k / modes->count));
  }
  return LQ_OK;
}

static lq_status check_room(const lq_operator *op, const lq_dirac_matrix *matrix, const char *path) {
  const lq_eigenproblem *problem = matrix->problem;
  const double vector = matrix->parts * lq_vector_bytes_in(&problem->model, problem->model.shape.precision);
  double available = 0;
  LQ_TRY(lq_least_available(op->lattice->context, &available));
  if (vector * lq_subspace_room(problem->count) <= available) return LQ_OK;
  return lq_fail(LQ_ERR_MEMORY,
                 "out of memory: the modes of %s need %.0f more bytes on each rank, and the backend has %.0f; save "
                 "fewer than %.0f, or use more ranks",
                 path, vector * lq_subspace_room(problem->count), available, matrix->parts * available / vector);
}

static lq_status read_modes(lq_operator *op, const char *path, const lq_eigen_options *options, int stride,
                            const lq_origin *origin, lq_modes **out) {
  g_auto(lq_dirac_matrix) matrix = { 0 };
  g_autoptr(lq_modes) modes = NULL;
  LQ_TRY(lq_dirac_matrix_init(&matrix, op, options));
  LQ_TRY(check_room(op, &matrix, path));
  lq_field model = matrix.problem->model;
  model.shape.sites = options->even_odd ? LQ_SITES_EVEN : LQ_SITES_ALL;
  LQ_TRY(lq_modes_new(op->lattice->context, options->count, matrix.parts, model.shape.sites, &modes));
  modes->largest = options->largest;
  modes->shift = matrix.shift;
  modes->origin = *origin;
  for (int part = 0; part < matrix.parts; part++)
    LQ_TRY(
      lq_subspace_init(&modes->part[part], &matrix.problem[part].model, options->precision, matrix.problem->count));
  LQ_TRY(read_vectors(modes, &model, path, stride));
  LQ_TRY(lq_modes_measure(modes, matrix.problem));
  for (int k = 0; k < modes->count; k++)
    if (!isfinite(modes->residuals[k]))
      return lq_fail(LQ_ERR_INPUT, "%s: its vector %d is no eigenvector; find the modes again", path, k * stride);
  *out = g_steal_pointer(&modes);
  return LQ_OK;
}

lq_status lq_modes_read(lq_operator *op, const char *path, bool to_deflate, int count, lq_modes **out) {
  const bool has_32 = op->backend->info.capabilities & LQ_CAN_32_BITS;
  lq_field_file_info info = LQ_INIT(lq_field_file_info);
  lq_eigen_options options = LQ_INIT(lq_eigen_options);
  lq_origin origin;
  LQ_TRY(lq_field_probe(op->lattice->context, path, &info));
  LQ_TRY(read_description(path, info.description, &options.largest, &origin));
  LQ_TRY(lq_origin_check(op, &origin, LQ_ERR_INPUT, path));
  if (to_deflate) LQ_TRY(lq_deflation_check(op, options.largest, info.sites, LQ_ERR_INPUT, path));
  const int stride = to_deflate && info.sites == LQ_SITES_ALL ? 2 : 1;
  const int held = lq_modes_in_part(info.vectors, stride, 0);
  if (count > held) return lq_fail(LQ_ERR_INPUT, "%s: it holds %d modes, not %d; ask for no more", path, held, count);
  options.count = count ? count : held;
  options.even_odd = to_deflate || info.sites != LQ_SITES_ALL;
  options.precision = !has_32 ? 64 : to_deflate ? 32 : info.precision;
  return read_modes(op, path, &options, stride, &origin, out);
}

lq_status lq_modes_load(lq_operator *op, const char *path, lq_modes **out) {
  LQ_REQUIRE(out);
  *out = NULL;
  LQ_REQUIRE(op);
  LQ_REQUIRE(path);
  return lq_modes_read(op, path, false, 0, out);
}
