#include "cli/archive/stale.h"

#include "cli/frame/values.h"

#include <math.h>

#define MOMENTA "pion_momenta/"
#define AGAIN " until 'lattiq spectrum' is run again on the gauge files, with the same --out"

static const struct {
  cli_stale_cause cause;
  const char *rows; /* how their names start */
  const char *what, *cure;
} causes[] = {
  { CLI_STALE_TAIL, "", "time slices too far below the peak for the solver's tolerance", AGAIN },
  { CLI_STALE_TWISTED_NUCLEON, "nucleon", "a twisted-mass nucleon that is not in the physical basis", AGAIN },
  { CLI_STALE_STAGGERED_SMEARING, "", "smearing that mixed the tastes of staggered quarks", AGAIN },
  { CLI_STALE_MOVED_WALL, "", "a staggered wall at odd x or y, with the wrong signs", AGAIN },
  { CLI_STALE_OPEN_BOUNDARY, "", "quarks that do not vanish on the open boundaries", AGAIN },
  { CLI_STALE_GPARITY_STOUT, "", "stout smearing that ignored the G-parity boundary",
    "; measure a new file without --stout" },
  { CLI_STALE_SHARED_NOISE, "", "the same Z2 noise on every gauge-fixed configuration", AGAIN },
  { CLI_STALE_SOURCE_PLACE, "", "times and places that do not count from where the source file's source was", AGAIN },
  { CLI_STALE_WALL_MOMENTA, MOMENTA, "momenta of a wall or Z2 source, which are only noise", "" },
  { CLI_STALE_WALL_HEIGHT, "", "an m5 that binds no quark to the walls", "; measure a new file with a positive --m5" },
  { CLI_STALE_UNSTABLE_STOUT, "", "unstable stout smearing", "; measure a new file with a rho from 0 to 0.125" },
  { CLI_STALE_LINKS, "", "quarks on links outside SU(3)",
    "; 'lattiq info' shows which gauge files have them, and 'lattiq spectrum --any-links' measures those that are "
    "meant" },
};

/* On a slice whose quark field is a part r of the peak's, a solve to the residual `tol` left the correlators wrong by
 * up to 0.02 tol / r, with Wilson and HISQ quarks. This margin keeps them right to 1e-6. A loose tolerance never
 * promised as much, and keeps the slices down to a correlator of `tol`. */
static double least_trusted_pion(const cli_archive *archive, const double *pion) {
  const double margin = 3e4;
  const double tol = cli_parameter_number(archive->parameters, "tol");
  double peak = 0;
  for (int t = 0; t < archive->size[3]; t++) peak = fmax(peak, fabs(pion[t]));
  return peak * fmin(pow(margin * tol, 2), tol);
}

static bool mark_tail(const cli_archive *archive, const cli_record *record, uint8_t *mask) {
  const double *pion = lq_correlators_get(record->correlators, "pion");
  if (!pion) pion = lq_correlators_get(record->correlators, "mesons/g5");
  const double least = pion ? least_trusted_pion(archive, pion) : 0;
  bool any = false;
  for (int t = 0; t < archive->size[3]; t++) {
    mask[t] = pion && fabs(pion[t]) < least;
    any |= mask[t];
  }
  return any;
}

static void find_source(JsonObject *parameters, int at[4]) {
  const char *text = cli_parameter_text(parameters, "source-at");
  if (!text || !cli_parse_integers(text, ',', 4, at)) memset(at, 0, 4 * sizeof *at);
}

static bool stout_is_unstable(JsonObject *parameters) {
  const char *text = cli_parameter_text(parameters, "stout");
  double given[2];
  if (!text || !cli_parse_numbers(text, 2, given)) return false;
  const lq_link_smearing stout = { sizeof stout, LQ_SMEAR_STOUT, (int)CLAMP(given[1], 0, G_MAXINT), { given[0] } };
  return lq_link_smearing_check(&stout) != LQ_OK;
}

static int64_t causes_in_parameters(JsonObject *p, const lq_correlator_traits *traits, const int at[4]) {
  const bool smeared = json_object_has_member(p, "smear-source") || json_object_has_member(p, "smear-sink");
  const bool wall = CLI_PARAMETER_IS(p, "source", "wall");
  const bool spread = CLI_PARAMETER_IS(p, "source", "wall", "z2");
  const bool five = CLI_PARAMETER_IS(p, "action", "domain-wall", "mobius");
  return (five && cli_parameter_number(p, "m5") <= 0 ? CLI_STALE_WALL_HEIGHT : 0) |
         (stout_is_unstable(p) ? CLI_STALE_UNSTABLE_STOUT : 0) |
         (traits->staggered && smeared ? CLI_STALE_STAGGERED_SMEARING : 0) |
         (traits->staggered && wall && (at[0] % 2 || at[1] % 2) ? CLI_STALE_MOVED_WALL : 0) |
         (json_object_has_member(p, "gparity") && json_object_has_member(p, "stout") ? CLI_STALE_GPARITY_STOUT : 0) |
         (spread && json_object_has_member(p, "momentum") ? CLI_STALE_WALL_MOMENTA : 0);
}

void cli_stale_judge(cli_archive *archive) {
  int at[4];
  uint8_t mask[LQ_MAX_EXTENT];
  find_source(archive->parameters, at);
  for (guint i = 0; i < archive->records->len; i++) {
    cli_record *record = archive->records->pdata[i];
    record->source_time = at[3];
    const lq_correlator_traits traits = cli_record_traits(record, archive);
    record->stale = causes_in_parameters(archive->parameters, &traits, at);
    if (mark_tail(archive, record, mask)) record->stale |= CLI_STALE_TAIL;
    if (traits.twisted && lq_correlators_get(record->correlators, "nucleon"))
      record->stale |= CLI_STALE_TWISTED_NUCLEON;
  }
}

/* In a random gauge the real part of tr U / 3 has the mean 0 and the variance 1 / 18 on each link. There the terms in
 * which the noise does not cancel average to nothing, whether the configurations share it or not. */
static bool is_gauge_fixed(const cli_record *seen, const int size[4]) {
  const double links = 4.0 * size[0] * size[1] * size[2] * size[3];
  return fabs(seen->link_trace) > 6 / sqrt(18 * links);
}

bool cli_stale_judge_links(const cli_archive *archive, cli_record *record, const cli_record *seen) {
  const cli_record before = *record;
  record->open_time = seen->open_time;
  if (seen->open_time && CLI_PARAMETER_IS(archive->parameters, "action", "wilson", "clover", "twisted-mass"))
    record->stale |= CLI_STALE_OPEN_BOUNDARY;
  if (CLI_PARAMETER_IS(archive->parameters, "source", "z2") && is_gauge_fixed(seen, archive->size))
    record->stale |= CLI_STALE_SHARED_NOISE;
  return record->stale != before.stale || record->open_time != before.open_time;
}

/* ---- Looking at the files that an archive names ---- */

/* A relative name may have been typed where we are now, or where the spectrum file is. */
static char *locate(const char *name, const char *archive_path) {
  if (g_file_test(name, G_FILE_TEST_IS_REGULAR)) return g_strdup(name);
  g_autofree char *folder = g_path_get_dirname(archive_path);
  g_autofree char *beside = g_build_filename(folder, name, NULL);
  return !g_path_is_absolute(name) && g_file_test(beside, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&beside) : NULL;
}

/* Rank 0 looks alone, silently and with no GPU. What it cannot read is as good as absent. */
static lq_context *own_context(void) {
  lq_context *context = NULL;
  (void)lq_context_new(
    &(lq_context_options){ .struct_size = sizeof(lq_context_options), .backend = "cpu", .comm = "single" }, &context);
  return context;
}

/* What the file shows, if it has the record's links. That is stale if the same job would now refuse them. */
static cli_record *look_at_links(lq_context *context, const cli_archive *archive, const cli_record *record,
                                 const char *file) {
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(cli_record) seen = cli_record_new();
  lq_file_info info = LQ_INIT(lq_file_info);
  lq_read_options options = { .struct_size = sizeof options, .ignore_checksum = true, .any_links = true };
  memcpy(options.size, archive->size, sizeof options.size);
  if (!context || lq_gauge_read(context, file, &options, &gauge, &info) != LQ_OK ||
      cli_record_describe(seen, gauge, file, &info) != LQ_OK || strcmp(seen->checksum, record->checksum) != 0)
    return NULL;
  g_clear_pointer(&gauge, lq_gauge_free);
  options.any_links = false;
  options.reunitarize = cli_parameter_number(archive->parameters, "reunitarize") != 0;
  if (!info.in_su3 && (!options.reunitarize || lq_gauge_read(context, file, &options, &gauge, NULL) == LQ_ERR_INPUT))
    seen->stale = CLI_STALE_LINKS;
  return g_steal_pointer(&seen);
}

/* Any one file may be half written, so each is read. A sound one is left in an empty @p model, to speak for the
 * ensemble. Files of the same names may be another's, and are not all read to learn that. */
static bool find_unsound_links(const cli_archive *archive, const GPtrArray *records, const char *path,
                               cli_record **model) {
  enum { MOST_STRANGERS = 3 };
  g_autoptr(lq_context) context = NULL;
  bool found = false;
  bool any_ours = false;
  int strangers = 0;
  for (guint i = 0; i < records->len && (any_ours || strangers < MOST_STRANGERS); i++) {
    cli_record *record = records->pdata[i];
    g_autofree char *file = record->stale & CLI_STALE_LINKS ? NULL : locate(record->file, path);
    if (!file) continue;
    if (!context) context = own_context();
    g_autoptr(cli_record) seen = look_at_links(context, archive, record, file);
    strangers += !seen;
    if (!seen) continue;
    any_ours = true;
    record->stale |= seen->stale;
    found |= seen->stale != 0;
    if (!seen->stale && !*model) *model = g_steal_pointer(&seen);
  }
  return found;
}

static GPtrArray *unseen_records(const cli_archive *archive) {
  GPtrArray *unseen = g_ptr_array_new();
  for (guint i = 0; i < archive->records->len; i++)
    if (!cli_record_was_seen(archive->records->pdata[i])) g_ptr_array_add(unseen, archive->records->pdata[i]);
  return unseen;
}

bool cli_stale_examine_links(cli_run *cli, cli_archive *archive, const char *path) {
  g_autoptr(GPtrArray) unseen = unseen_records(archive);
  if (unseen->len == 0) return false;
  cli_record *const *records = (cli_record *const *)archive->records->pdata;
  g_autoptr(cli_record) seen = NULL;
  for (guint i = 0; i < archive->records->len && !seen; i++)
    if (cli_record_was_seen(records[i])) cli_record_learn(seen = cli_record_new(), records[i]);
  bool found = find_unsound_links(archive, unseen, path, &seen);
  for (guint i = 0; i < unseen->len && seen; i++) found |= cli_stale_judge_links(archive, unseen->pdata[i], seen);
  if (!seen && CLI_PARAMETER_IS(archive->parameters, "source", "z2"))
    cli_log(cli, LQ_LOG_WARNING,
            "%s has the same Z2 noise on every configuration, and the gauge files are not there to show whether they "
            "were gauge-fixed; if they were, run 'lattiq spectrum' on them again",
            path);
  return found;
}

/* The default of --source-at was the origin, wherever the source in the file was. */
static bool source_is_misplaced(const cli_archive *archive, const char *source, const char *path) {
  JsonObject *parameters = archive->parameters;
  if (!source) source = cli_parameter_text(parameters, "source");
  const char *stored = cli_parameter_text(parameters, "source-sha256");
  g_autofree char *file = source && stored ? locate(source, path) : NULL;
  if (!file || !CLI_PARAMETER_IS(parameters, "source-at", "0,0,0,0")) return false;
  g_autoptr(lq_context) context = own_context();
  const lq_propagator_options options = { .struct_size = sizeof options,
                                          .source = LQ_SOURCE_FILE,
                                          .source_path = file };
  int at[4];
  if (!context || lq_propagator_source_place(context, &options, false, at) != LQ_OK || !(at[0] | at[1] | at[2] | at[3]))
    return false;
  g_autofree char *found = cli_source_checksum(file);
  return g_strcmp0(found, stored) == 0;
}

bool cli_stale_examine_source(cli_archive *archive, const char *source, const char *path) {
  g_autoptr(GPtrArray) unseen = unseen_records(archive);
  if (unseen->len == 0 || !source_is_misplaced(archive, source, path)) return false;
  for (guint i = 0; i < unseen->len; i++) ((cli_record *)unseen->pdata[i])->stale |= CLI_STALE_SOURCE_PLACE;
  return true;
}

/* ---- Leaving the values out ---- */

bool cli_stale_slices(const cli_archive *archive, const cli_record *record, const char *row, uint8_t *mask) {
  const int length = archive->size[3];
  bool whole = false;
  for (size_t i = 0; i < G_N_ELEMENTS(causes); i++)
    whole |= record->stale & causes[i].cause & ~CLI_STALE_TAIL && g_str_has_prefix(row, causes[i].rows);
  memset(mask, whole, length);
  if (whole || !(record->stale & CLI_STALE_TAIL)) return whole;
  const bool any = mark_tail(archive, record, mask);
  if (strcmp(row, "effective_mass") == 0) /* which also takes the next slice */
    for (int t = 0; t + 1 < length; t++) mask[t] |= mask[t + 1];
  return any;
}

lq_status cli_stale_replace(cli_record *old, cli_record *fresh) {
  const char *name = NULL;
  for (int i = 0; old->stale & CLI_STALE_WALL_MOMENTA && (name = lq_correlators_name(old->correlators, i)); i++)
    if (g_str_has_prefix(name, MOMENTA))
      CLI_TRY(lq_correlators_set(fresh->correlators, name, lq_correlators_get(old->correlators, name)));
  fresh->stale |= old->stale & CLI_STALE_WALL_MOMENTA;
  cli_record_set_text(&fresh->file, old->file); /* by which the journal finds it */
  const cli_record before = *old;
  *old = *fresh;
  *fresh = before;
  return LQ_OK;
}

void cli_stale_warn(cli_run *cli, cli_record *const *records, int count) {
  for (size_t i = 0; i < G_N_ELEMENTS(causes); i++) {
    int affected = 0;
    for (int k = 0; k < count; k++) affected += (records[k]->stale & causes[i].cause) != 0;
    if (affected == 0) continue;
    cli_log(cli, LQ_LOG_WARNING, "on %d of %d configurations, lattiq 0.1.0 stored %s; those values have no mean%s",
            affected, count, causes[i].what, causes[i].cure);
  }
}
