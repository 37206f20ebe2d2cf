/* Files of fermion fields. */
#include "tests/support/naive_files.h"

#include <math.h>

static const int size[4] = { 4, 2, 2, 12 };
static const naive_shape wilson = { .batch = 3, .flavours = 1, .ls = 1, .spins = 4, .colours = 3 };

/* Each vector stands in the file as big-endian numbers in the order of the sites, with its checksum after it. */
static void check_records(const char *path, const naive_field *values, int precision) {
  g_autoptr(GString) file = scratch_get(path);
  const size_t length = 2 * naive_vector_length(values->shape);
  const char *at = file->str;
  for (int vector = 0; vector < values->shape.batch && at; vector++) {
    g_autoptr(GString) data = g_string_new(NULL);
    for (size_t site = 0; site < naive_volume(values->size); site++)
      for (size_t i = 0; i < length; i++)
        naive_append_real(data, ((const double *)&values->values[naive_offset(values, site, vector)])[i], precision,
                          true);
    g_autofree char *sums = naive_scidac_sums(data, length * (size_t)precision / 8);
    at = memmem(at, (size_t)(file->str + file->len - at), data->str, data->len);
    CU_ASSERT(at && strcmp(at - 128, "scidac-binary-data") == 0 && strstr(at + data->len + 144, sums));
  }
}

static void write_and_read(GRand *random, const int extents[4], naive_shape shape, lq_sites sites, int precision,
                           const char *path) {
  g_autoptr(lq_context) writer = NULL;
  g_autoptr(lq_context) reader = NULL;
  MUST(naive_random_grid(random, extents, &writer));
  MUST(naive_random_grid(random, extents, &reader));
  if (!writer || !reader) return;
  g_autofree naive_field *noise = naive_field_random(extents, shape, g_rand_int(random));
  g_autofree naive_field *values = naive_field_only(noise, sites);
  g_autoptr(lq_field) field = NULL;
  g_autoptr(lq_field) again = NULL;
  MUST(fixture_field_new(writer, values, sites, precision, &field));
  MUST(lq_field_write(field, path, NULL));
  if (precision > 16) check_records(path, values, precision);

  lq_field_file_info info = LQ_INIT(lq_field_file_info);
  MUST(lq_field_probe(reader, path, &info));
  CU_ASSERT(memcmp(info.size, extents, sizeof info.size) == 0 && info.sites == sites &&
            info.precision == MAX(precision, 32));
  CU_ASSERT(info.vectors == shape.batch && info.spins == shape.spins && info.colours == shape.colours);
  CU_ASSERT(info.flavours == shape.flavours && info.ls == shape.ls);
  MUST(fixture_field_new(reader, noise, LQ_SITES_ALL, 64, &again));
  MUST(lq_field_read(again, path, 0));
  AT_MOST(fixture_field_error(again, values),
          precision == 64   ? 0
          : precision == 32 ? 6e-8
                            : 1e-4,
          "%d bits", precision);
}

TEST(fermion_file, any_shape_on_any_rank_grid) {
  static const naive_shape shapes[] = {
    { 3, 1, 1, 4, 3 }, { 3, 1, 1, 1, 3 }, { 2, 1, 3, 4, 3 }, { 1, 2, 1, 4, 3 }, { 2, 1, 1, 4, 8 }
  };
  g_auto(scratch) place = scratch_new();
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int trial = 0; trial < 15; trial++) {
    int extents[4];
    for (int mu = 0; mu < 4; mu++) extents[mu] = 2 * g_rand_int_range(random, 1, 4);
    write_and_read(random, extents, shapes[trial % 5], (lq_sites)(trial % 3), 64 >> trial / 5, place.path);
  }
  const naive_shape tall = { 1, 1, 64, 4, 3 }; /* a block takes several chunks */
  write_and_read(random, (const int[]){ 6, 4, 6, 12 }, tall, LQ_SITES_ALL, 32, place.path);
}

TEST(fermion_file, vectors_in_steps) {
  g_auto(scratch) place = scratch_new();
  lq_context *context = test_context();
  g_autofree naive_field *values = naive_field_random(size, wilson, 2);
  const char *description = "<ls>2</ls> & \"m\xC3\xA9son\"\nline two";
  g_autoptr(lq_field_writer) writer = NULL;
  MUST(lq_field_writer_new(context, place.path,
                           &(lq_field_write_options){ sizeof(lq_field_write_options), 32, .description = description },
                           &writer));
  REFUSED(lq_field_writer_finish(writer), LQ_ERR_ARGUMENT, "no vector");
  for (int first = 0; first < 2; first++) {
    g_autofree naive_field *some = naive_field_vectors(values, first, first + 1);
    g_autoptr(lq_field) field = NULL;
    MUST(fixture_field_new(context, some, LQ_SITES_ALL, 64, &field));
    MUST(lq_field_writer_append(writer, field));
  }
  g_autoptr(lq_field) other = NULL;
  MUST(lq_field_new(context, size, &(lq_field_shape){ sizeof(lq_field_shape), LQ_SITES_ALL, .ls = 2 }, &other));
  REFUSED(lq_field_writer_append(writer, other), LQ_ERR_ARGUMENT, "ls");
  g_autoptr(GString) early = scratch_get(place.path);
  CU_ASSERT_EQUAL(early->len, 0);
  MUST(lq_field_writer_finish(writer));
  REFUSED(lq_field_writer_finish(writer), LQ_ERR_ARGUMENT, "finished");
  check_records(place.path, values, 32);

  lq_field_file_info info = LQ_INIT(lq_field_file_info);
  MUST(lq_field_probe(context, place.path, &info));
  CU_ASSERT(info.vectors == 3 && info.ls == 1 && strcmp(info.description, description) == 0);
  g_autofree naive_field *last = naive_field_vectors(values, 1, 2);
  g_autoptr(lq_field) odd = NULL;
  MUST(lq_field_new(context, size, &(lq_field_shape){ sizeof(lq_field_shape), LQ_SITES_ODD, .batch = 2 }, &odd));
  MUST(lq_field_read(odd, place.path, 1));
  AT_MOST(fixture_field_error(odd, last), 6e-8, "the last two vectors");
  REFUSED(lq_field_read(odd, place.path, 2), LQ_ERR_ARGUMENT, "3 vectors");
  REFUSED(lq_field_read(other, place.path, 0), LQ_ERR_INPUT, "ls");
  g_autoptr(lq_field) turned = NULL;
  MUST(lq_field_new(context, (const int[]){ 2, 4, 2, 12 }, lq_field_get_shape(odd), &turned));
  REFUSED(lq_field_read(turned, place.path, 0), LQ_ERR_INPUT, "size");
}

TEST(fermion_file, the_longest_description) {
  g_auto(scratch) place = scratch_new();
  g_autofree char *text = g_strnfill(LQ_MAX_DESCRIPTION + 1, '"');
  const lq_field_write_options options = { sizeof options,
                                           .description = lq_context_rank(test_context()) == 0 ? text : NULL };
  g_autoptr(lq_field) field = NULL;
  lq_field_file_info info = LQ_INIT(lq_field_file_info);
  MUST(lq_field_new(test_context(), size, &(lq_field_shape){ sizeof(lq_field_shape), .sites = LQ_SITES_ALL }, &field));
  REFUSED(lq_field_write(field, place.path, &options), LQ_ERR_ARGUMENT, "at most 2047");
  text[LQ_MAX_DESCRIPTION] = '\0';
  MUST(lq_field_write(field, place.path, &options));
  MUST(lq_field_probe(test_context(), place.path, &info));
  CU_ASSERT_STRING_EQUAL(info.description, text);
}

TEST(fermion_file, an_unfinished_or_unsound_file_is_not_left) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_field *values = naive_field_random(size, wilson, 3);
  g_autoptr(lq_field) field = NULL;
  g_autoptr(lq_field_writer) writer = NULL;
  values->values[naive_field_length(values) - 1] = 1e60;
  MUST(fixture_field_new(test_context(), values, LQ_SITES_ALL, 64, &field));
  REFUSED(
    lq_field_write(field, place.path, &(lq_field_write_options){ sizeof(lq_field_write_options), .precision = 32 }),
    LQ_ERR_ARGUMENT, "too large");
  MUST(lq_field_writer_new(test_context(), place.path, NULL, &writer));
  MUST(lq_field_writer_append(writer, field));
  values->values[0] = NAN;
  MUST(fixture_field_import(field, values));
  REFUSED(lq_field_writer_append(writer, field), LQ_ERR_ARGUMENT, "not finite");
  REFUSED(lq_field_writer_finish(writer), LQ_ERR_ARGUMENT, "failed");
  g_clear_pointer(&writer, lq_field_writer_free);
  CU_ASSERT_EQUAL(scratch_count(&place), 0);
}

TEST(fermion_file, damage) {
  static const char *const edits[][3] = {
    { "Fermions><version>1", "Fermions><version>2", "version 2" },
    { "   3</vectors>", "   4</vectors>", "3 of its 4" },
    { "   3</vectors>", "   2</vectors>", "more than" },
    { "<ls>1", "<ls>2", "do not fit" },
    { "<ls>1", "<ls>0", "limits" },
    { "<sites>all", "<sites>any", "unknown" },
    { "<dims>4", "<dims>8", "do not fit" },
    { "scidac-checksum", "scidac-checksun", "checksums" },
  };
  g_auto(scratch) place = scratch_new();
  g_autofree naive_field *values = naive_field_random(size, wilson, 4);
  g_autoptr(lq_field) field = NULL;
  MUST(fixture_field_new(test_context(), values, LQ_SITES_ALL, 64, &field));
  MUST(lq_field_write(field, place.path, NULL));
  g_autoptr(GString) sound = scratch_get(place.path);
  REFUSED(naive_read(&place, sound, READ_OPTIONS(), NULL, NULL), LQ_ERR_INPUT, "propagator");
  for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
    g_autoptr(GString) file = g_string_new_len(sound->str, (gssize)sound->len);
    naive_replace(file, edits[i][0], edits[i][1]);
    scratch_put(place.path, file);
    REFUSED(lq_field_read(field, place.path, 0), LQ_ERR_INPUT, edits[i][2]);
  }
  sound->str[sound->len - 1001] ^= 1;
  scratch_put(place.path, sound);
  REFUSED(lq_field_read(field, place.path, 0), LQ_ERR_INPUT, "checksum of vector 2");
  g_autoptr(GString) spoilt = g_string_new_len(sound->str, (gssize)sound->len);
  memset(spoilt->str + naive_find(spoilt, "scidac-binary-data") + 128, 0xFF, 8);
  scratch_put(place.path, spoilt);
  REFUSED(lq_field_read(field, place.path, 0), LQ_ERR_INPUT, "0,0,0,0 is not finite");
  const size_t lengths[] = { sound->len - 8, sound->len / 2, (size_t)naive_find(sound, "scidac-checksum") - 16, 2 };
  for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
    scratch_put(place.path, g_string_truncate(sound, lengths[i]));
    REFUSED(lq_field_read(field, place.path, 0), LQ_ERR_INPUT, "truncated");
  }
}
