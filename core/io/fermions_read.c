/* Reading fermion vectors, into our spin basis and our boundary in time. */
#include "core/field/basis.h"
#include "core/io/fermions.h"

#include <complex.h>

enum { MOST_PAIRS = 4 * 8, COLUMNS = 12 };

/* What a caller asks of a file. */
typedef struct request {
  const char *path;
  lq_catalogue file;
  lq_field_read_options options;
  lq_basis basis;
  bool mixes_columns; /* the spin of their sources changes its basis too */
} request;

static void request_clear(request *asked) { lq_catalogue_clear(&asked->file); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(request, request_clear)

/* What the shares of one number have added up. A partial record's sites may be numbered in the lattice or in its box.
 */
typedef struct tally {
  lq_checksum sum, sum_in_box;
  double norm2;
} tally;

/* Going through one record. */
typedef struct pass {
  lq_vector_job job; /* with no field, the record is only checked */
  const request *asked;
  const lq_vector_record *record;
  int first, slices; /* as the caller numbers them */
  lq_sites sites;
  lq_input input; /* for a partial record */
  tally tally[LQ_MOST_SHARES];
} pass;

static void pass_clear(pass *walk) { lq_input_clear(&walk->input); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pass, pass_clear)

/* Our slice is a sum of at most two of the file's. Gives the number of the @p term, or -1. */
static int term_of(const request *asked, int slice, int term, double *weight) {
  *weight = 1;
  if (!asked->mixes_columns) return term == 0 ? slice : -1;
  for (int spin = 0; spin < 4; spin++) {
    *weight = lq_basis_change(asked->basis, spin, slice / 3);
    if (*weight != 0 && term-- == 0) return 3 * spin + slice % 3;
  }
  return -1;
}

static void load_slice(const lq_vector_record *record, const uint8_t *site, int slice, int pairs, double complex *out) {
  const size_t width = (size_t)record->precision / 4; /* of a complex number */
  const size_t own = (size_t)(slice - record->first);
  if (record->layout == LQ_SLICE_BY_SLICE) {
    lq_load_reals((double *)out, site + own * (size_t)pairs * width, 2 * (size_t)pairs, record->precision, true);
  } else if (record->layout == LQ_ONE_NUMBER) {
    memset(out, 0, (size_t)pairs * sizeof *out);
    lq_load_reals((double *)&out[slice % pairs], site, 2, record->precision, true);
  } else {
    for (size_t i = 0; i < COLUMNS; i++) {
      const size_t entry = own / COLUMNS * 144 + ((i / 3 * 4 + own % COLUMNS / 3) * 3 + i % 3) * 3 + own % 3;
      lq_load_reals((double *)&out[i], site + entry * width, 2, record->precision, true);
    }
  }
}

static void load_converted(const pass *walk, const uint8_t *site, int slice, double complex phase,
                           double complex *out) {
  double weight = 1;
  memset(out, 0, COLUMNS * sizeof *out);
  for (int term = 0, theirs = 0; (theirs = term_of(walk->asked, slice, term, &weight)) >= 0; term++) {
    double complex stored[COLUMNS];
    load_slice(walk->record, site, theirs, COLUMNS, stored);
    for (int spin = 0; spin < 4; spin++)
      for (int other = 0; other < 4; other++) {
        const double factor = weight * lq_basis_change(walk->asked->basis, other, spin);
        for (int c = 0; c < 3 && factor != 0; c++) out[3 * spin + c] += factor * stored[3 * other + c];
      }
  }
  for (int i = 0; i < COLUMNS && phase != 1; i++) out[i] *= phase;
}

/* tmLQCD spreads the antiperiodic sign over all t links. */
static double complex phase_of(const request *asked, int t) {
  if (asked->file.info.format != LQ_FIELD_FORMAT_ETMC) return 1;
  return cexp(I * M_PI * (t - asked->options.source_time) / asked->file.info.size[3]);
}

static lq_status take_slices(const pass *walk, const lq_file_site *site, const uint8_t *bytes, double *values,
                             double *norm2) {
  const request *asked = walk->asked;
  const int pairs = asked->file.info.spins * asked->file.info.colours;
  const bool converts = values && asked->basis != LQ_BASIS_DEGRAND_ROSSI;
  const double complex phase = converts ? phase_of(asked, site->x[3]) : 1;
  for (int k = 0; k < walk->slices; k++) {
    double complex scratch[MOST_PAIRS];
    double complex *out = values ? (double complex *)values + (size_t)k * (size_t)pairs : scratch;
    if (converts)
      load_converted(walk, bytes, walk->first + k, phase, out);
    else
      load_slice(walk->record, bytes, walk->first + k, pairs, out);
    LQ_TRY(lq_vector_check(&walk->job, site, (const double *)out, 2 * (size_t)pairs));
    for (int i = 0; i < pairs && !values; i++) *norm2 += creal(out[i]) * creal(out[i]) + cimag(out[i]) * cimag(out[i]);
  }
  return LQ_OK;
}

/* Or -1 for a site outside it. */
static int64_t number_in(const lq_box *box, const int x[4]) {
  int64_t number = 0;
  for (int mu = 3; mu >= 0; mu--) {
    if (x[mu] < box->first[mu] || x[mu] >= box->first[mu] + box->extent[mu]) return -1;
    number = number * box->extent[mu] + x[mu] - box->first[mu];
  }
  return number;
}

static lq_status take_site(const pass *walk, const lq_file_site *site, const uint8_t *bytes, double *values,
                           tally *found) {
  const lq_vector_record *record = walk->record;
  lq_checksum_add(&found->sum, site->number / (walk->asked->file.is_halved ? 2 : 1), bytes, record->site_bytes, true);
  if (record->is_partial)
    lq_checksum_add(&found->sum_in_box, (uint64_t)number_in(&record->box, site->x), bytes, record->site_bytes, true);
  return take_slices(walk, site, bytes, values, &found->norm2);
}

/* In a record of one parity, two neighbours in x share the bytes of one site. */
static lq_status take_share(const lq_stream *stream, const lq_share *share) {
  pass *walk = stream->user;
  const lq_vector_record *record = walk->record;
  const bool halved = walk->asked->file.is_halved;
  tally found = walk->tally[share->number];
  for (size_t i = share->first; i < share->end; i++) {
    const lq_file_site *site = &share->chunk->site[i];
    double *values = walk->job.field ? lq_vector_values(stream, share->chunk, i) : NULL;
    const bool absent = halved ? lq_file_site_parity(site) != (int)walk->sites
                               : record->is_partial && number_in(&record->box, site->x) < 0;
    if (!absent)
      LQ_TRY(take_site(walk, site, share->chunk->bytes + (halved ? i / 2 : i) * record->site_bytes, values, &found));
    if (absent && values) memset(values, 0, stream->site_length * sizeof *values);
  }
  walk->tally[share->number] = found;
  return LQ_OK;
}

/* On one rank alone, since a small box may lie in a lattice of any size. */
static lq_status check_box(pass *walk) {
  const lq_vector_record *record = walk->record;
  const int *size = walk->asked->file.info.size;
  g_autofree uint8_t *bytes = NULL;
  LQ_TRY(LQ_NEW_LOCAL(bytes, record->site_bytes));
  for (uint64_t i = 0; i < lq_size_volume(record->box.extent); i++) {
    lq_file_site site = { 0 };
    uint64_t rest = i;
    for (int mu = 0; mu < 4; rest /= (uint64_t)record->box.extent[mu++])
      site.x[mu] = record->box.first[mu] + (int)(rest % (uint64_t)record->box.extent[mu]);
    for (int mu = 3; mu >= 0; mu--) site.number = site.number * (uint64_t)size[mu] + (uint64_t)site.x[mu];
    LQ_TRY(lq_input_get(&walk->input, record->offset + i * record->site_bytes, bytes, record->site_bytes));
    LQ_TRY(take_site(walk, &site, bytes, NULL, walk->tally));
  }
  return LQ_OK;
}

/* As if a partial record had every site. The others' bytes are left as they are. */
static lq_status fetch_box(void *source, const lq_span *spans, size_t count, void *data) {
  const pass *walk = source;
  const lq_vector_record *record = walk->record;
  const int *size = walk->asked->file.info.size;
  const size_t width = record->site_bytes;
  uint8_t *to = data;
  for (const lq_span *span = spans; span < spans + count; to += span++->bytes)
    for (size_t i = 0; i < span->bytes / width; i++) {
      int x[4];
      uint64_t rest = span->offset / width + i;
      for (int mu = 0; mu < 4; rest /= (uint64_t)size[mu++]) x[mu] = (int)(rest % (uint64_t)size[mu]);
      const int64_t number = number_in(&record->box, x);
      if (number < 0) continue;
      const size_t run = MIN((size_t)(record->box.first[0] + record->box.extent[0] - x[0]), span->bytes / width - i);
      LQ_TRY(lq_input_get(&walk->input, record->offset + (uint64_t)number * width, to + i * width, run * width));
      i += run - 1;
    }
  return LQ_OK;
}

static lq_status check_sum(lq_context *context, const pass *walk, double *norm2) {
  const lq_vector_record *record = walk->record;
  lq_checksum sums[2] = { { .kind = LQ_SUM_SCIDAC }, { .kind = LQ_SUM_SCIDAC } };
  for (const tally *found = walk->tally; found < walk->tally + LQ_MOST_SHARES; found++) {
    lq_checksum_merge(&sums[0], &found->sum);
    lq_checksum_merge(&sums[1], &found->sum_in_box);
    if (norm2) *norm2 += found->norm2;
  }
  bool fits = !record->has_checksum;
  for (int i = 0; i < 1 + record->is_partial && !fits; i++) {
    LQ_TRY(lq_checksum_finish(context, &sums[i]));
    fits = memcmp(sums[i].word, record->checksum, sizeof record->checksum) == 0;
  }
  if (fits) return LQ_OK;
  const lq_field_file_info *info = &walk->asked->file.info;
  return lq_fail(LQ_ERR_INPUT, "%s: the checksum of %s %d is wrong; copy the file again", walk->job.path,
                 record->is_source ? "source" : "vector", record->first / (info->flavours * info->ls));
}

/* Fill @p field with the slices from @p first on, which the record has. With no field, add up their @p norm2. */
static lq_status read_record(const request *asked, const lq_lattice *lattice, const lq_vector_record *record, int first,
                             lq_field *field, double *norm2) {
  const lq_field_file_info *info = &asked->file.info;
  const lq_field_shape *shape = field ? &field->shape : NULL;
  g_auto(pass) walk = { { asked->path, field, .precision = shape ? MIN(shape->precision, record->precision) : 64 },
                        asked,
                        record,
                        first,
                        .slices = shape ? shape->batch * shape->flavours * shape->ls : record->slices,
                        .sites = shape && info->needs_parity ? shape->sites : info->sites };
  for (int i = 0; i < LQ_MOST_SHARES; i++) walk.tally[i].sum.kind = walk.tally[i].sum_in_box.kind = LQ_SUM_SCIDAC;
  const lq_stream stream = { lattice,
                             .offset = record->is_partial ? 0 : record->offset,
                             .site_bytes = record->site_bytes / (asked->file.is_halved ? 2 : 1),
                             .site_length = shape ? 2 * (size_t)(info->spins * info->colours) * (size_t)walk.slices : 0,
                             .convert = take_share,
                             .visit = shape ? lq_vector_move : NULL,
                             .user = &walk };
  lq_context *context = lattice->context;
  if (record->is_partial) LQ_TRY(lq_agree(context, lq_input_open(&walk.input, asked->path)));
  LQ_TRY(!record->is_partial ? lq_stream_read(&stream, asked->path, asked->file.length)
         : field             ? lq_stream_read_from(&stream, fetch_box, &walk)
                             : lq_agree(context, context->ranks.rank == 0 ? check_box(&walk) : LQ_OK));
  return check_sum(context, &walk, norm2);
}

static bool has_slice(const lq_vector_record *record, int slice) {
  return slice >= record->first && slice - record->first < record->slices;
}

/* Whether the record has all that goes into our slices from @p first on. */
static bool supplies(const request *asked, const lq_vector_record *record, int first, int count) {
  double weight = 0;
  if (record->is_source != asked->options.sources) return false;
  for (int slice = first; slice < first + count; slice++)
    for (int term = 0, theirs = 0; (theirs = term_of(asked, slice, term, &weight)) >= 0; term++)
      if (!has_slice(record, theirs)) return false;
  return true;
}

/* Each record is read once, however many vectors it gives. */
static lq_status read_vectors(const request *asked, lq_field *field, int first) {
  const lq_catalogue *file = &asked->file;
  const int batch = field->shape.batch;
  const int slices = field->shape.flavours * field->shape.ls;
  g_autoptr(lq_field) some = NULL;
  for (int done = 0, count = 0; done < batch; done += count) {
    const int slice = (first + done) * slices;
    const lq_vector_record *record = file->record;
    while (record < file->record + file->count && !supplies(asked, record, slice, slices)) record++;
    if (record == file->record + file->count)
      return lq_fail(LQ_ERR_UNSUPPORTED, "%s: the vector %d would come from several records; save them as one",
                     asked->path, first + done);
    for (count = 1; done + count < batch && supplies(asked, record, slice + count * slices, slices);) count++;
    if (count == batch && count > 1) return read_record(asked, field->lattice, record, slice, field, NULL);
    if (some && some->shape.batch != count) g_clear_pointer(&some, lq_field_free);
    if (!some) LQ_TRY(lq_vectors_like(field, count, field->shape.precision, &some));
    LQ_TRY(read_record(asked, field->lattice, record, slice, some, NULL));
    LQ_TRY(lq_field_copy_vectors(field, done, some, 0, count));
  }
  return LQ_OK;
}

static lq_status choose_basis(request *asked) {
  static const char *const names[] = { "degrand-rossi", "ukqcd", "chiral" };
  const lq_field_file_info *info = &asked->file.info;
  const lq_field_read_options *options = &asked->options;
  if (options->has_basis && (unsigned)options->basis > LQ_BASIS_CHIRAL)
    return lq_fail(LQ_ERR_ARGUMENT, "the basis is %d; give an lq_basis", options->basis);
  if (info->needs_basis && !options->has_basis)
    return lq_fail(LQ_ERR_INPUT,
                   "%s does not say its spin basis, and its writer has several; name it with --basis degrand-rossi, "
                   "ukqcd or chiral",
                   asked->path);
  if (options->has_basis && info->spins == 1)
    return lq_fail(LQ_ERR_ARGUMENT, "%s holds staggered vectors, which have no spin; leave the basis out", asked->path);
  if (options->has_basis && !info->needs_basis && options->basis != info->basis)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: its format has the %s basis, and not %s; leave the basis out", asked->path,
                   names[info->basis], names[options->basis]);
  asked->basis = info->needs_basis ? options->basis : info->basis;
  asked->mixes_columns = options->as_propagator && asked->basis != LQ_BASIS_DEGRAND_ROSSI;
  return LQ_OK;
}

/* QIO's files do not say how many of their slices make a vector of domain-wall quarks. */
static lq_status check_field(const request *asked, const lq_field *field, int first) {
  lq_field_file_info info = asked->file.info;
  const lq_field_shape *shape = &field->shape;
  const bool states_ls = info.format != LQ_FIELD_FORMAT_QUDA && info.format != LQ_FIELD_FORMAT_SCIDAC;
  int vectors = asked->options.sources ? info.sources : info.vectors;
  if (!states_ls && vectors % shape->ls == 0) {
    info.ls = shape->ls;
    vectors /= shape->ls;
  }
  LQ_TRY(lq_fermions_match(asked->path, &info, field, LQ_ERR_INPUT));
  if (first < 0 || first > vectors - shape->batch)
    return lq_fail(LQ_ERR_ARGUMENT, "%s has %d %s, and %d from the number %d on are asked for", asked->path, vectors,
                   asked->options.sources ? "sources" : "vectors", shape->batch, first);
  if (asked->mixes_columns && (vectors != COLUMNS || shape->ls != 1))
    return lq_fail(LQ_ERR_INPUT, "%s has %d vectors, which are not the 12 columns of a propagator; read them singly",
                   asked->path, vectors);
  if (info.needs_parity && shape->sites == LQ_SITES_ALL)
    return lq_fail(LQ_ERR_INPUT, "%s holds one parity, and does not say which; read it into a field of that parity",
                   asked->path);
  return LQ_OK;
}

lq_status lq_field_read_with(lq_field *field, const char *path, int first, const lq_field_read_options *options) {
  LQ_REQUIRE(field);
  LQ_REQUIRE(path);
  g_auto(request) asked = { .path = path };
  LQ_TRY(LQ_READ_STRUCT(&asked.options, options));
  if (asked.options.source_time < 0 || asked.options.source_time >= lq_field_geometry(field)->global[3])
    return lq_fail(LQ_ERR_ARGUMENT, "the source's time is %d; give a slice of the lattice", asked.options.source_time);
  LQ_TRY(lq_catalogue_open(field->lattice->context, path, &asked.file));
  LQ_TRY(choose_basis(&asked));
  LQ_TRY(check_field(&asked, field, first));
  return read_vectors(&asked, field, first);
}

lq_status lq_field_read(lq_field *field, const char *path, int first) {
  return lq_field_read_with(field, path, first, NULL);
}

lq_status lq_field_check_file(lq_context *context, const char *path, lq_field_file_info *info, double *norm2) {
  LQ_REQUIRE(context);
  LQ_REQUIRE(path);
  g_auto(request) asked = { .path = path };
  g_autoptr(lq_lattice) lattice = NULL;
  lq_catalogue *file = &asked.file;
  double sum = 0;
  LQ_TRY(lq_catalogue_open(context, path, file));
  const lq_status status = lq_lattice_get(context, file->info.size, &lattice);
  if (status != LQ_OK) return lq_fail(status, "%s: %s", path, lq_last_error());
  for (const lq_vector_record *record = file->record; record < file->record + file->count; record++)
    LQ_TRY(read_record(&asked, lattice, record, record->first, NULL, record->is_source ? NULL : &sum));
  LQ_TRY(lq_reduce(context, &sum, 1, LQ_REDUCE_SUM));
  if (file->info.checksum == LQ_CHECKSUM_UNCHECKED) file->info.checksum = LQ_CHECKSUM_OK;
  if (norm2) *norm2 = sum;
  return LQ_WRITE_STRUCT(info, &file->info);
}
