/* The fermion files of MILC, Chroma, QUDA and tmLQCD, built here as plainly as they are described. */
#include "tests/support/naive_files.h"

#include <math.h>

#define OPTIONS(...) (&(lq_field_read_options){ .struct_size = sizeof(lq_field_read_options), __VA_ARGS__ })

static const int size[4] = { 4, 2, 6, 12 };
static const naive_shape columns = { .batch = 12, .flavours = 1, .ls = 1, .spins = 4, .colours = 3 };

static double complex *entry(naive_field *field, size_t site, int vector, int component) {
  return &field->values[naive_offset(field, site, vector) + (size_t)component];
}

static void append_complex(GString *data, double complex value, int precision) {
  naive_append_real(data, creal(value), precision, true);
  naive_append_real(data, cimag(value), precision, true);
}

/* The vectors from @p first on, at the sites that @p sites covers. */
static GString *data_of(naive_field *field, int first, int count, lq_sites sites, int precision) {
  GString *data = g_string_new(NULL);
  for (size_t site = 0; site < naive_volume(size); site++)
    for (size_t i = 0; i < (size_t)count * naive_vector_length(field->shape); i++)
      if (naive_covers(sites, naive_point_of(size, site)))
        append_complex(data, *entry(field, site, first, (int)i), precision);
  return data;
}

static void append_data(GString *file, const GString *data, size_t site_bytes) {
  g_autofree char *sums = naive_scidac_sums(data, site_bytes);
  naive_append_record(file, "scidac-binary-data", data->str, data->len);
  naive_append_text(file, "scidac-checksum", sums);
}

static GString *qio_file(const char *dims, const char *xml) {
  GString *file = g_string_new(NULL);
  g_autofree char *private = g_strdup_printf("<scidacFile><dims>%s </dims><volfmt>0</volfmt></scidacFile>", dims);
  naive_append_text(file, "scidac-private-file-xml", private);
  naive_append_text(file, "scidac-file-xml", xml);
  return file;
}

static void append_field(GString *file, const char *more, int precision, int reals, int count, const char *note,
                         const GString *data) {
  g_autofree char *private =
    g_strdup_printf("<scidacRecord>%s<precision>%c</precision><typesize>%d</typesize><datacount>%d</datacount>", more,
                    precision == 64 ? 'D' : 'F', reals * precision / 8, count);
  naive_append_text(file, "scidac-private-record-xml", private);
  naive_append_text(file, "scidac-record-xml", note);
  append_data(file, data, (size_t)(count * reals * precision / 8));
}

/* Read the vectors from @p first on into a field that holds noise, and compare. */
static void check_read(const scratch *place, const naive_field *want, int first, const lq_field_read_options *options,
                       double tolerance) {
  g_autofree naive_field *noise = naive_field_random(size, want->shape, 99);
  g_autoptr(lq_field) field = NULL;
  MUST(fixture_field_new(test_context(), noise, LQ_SITES_ALL, 64, &field));
  MUST(lq_field_read_with(field, place->path, first, options));
  AT_MOST(fixture_field_error(field, want), tolerance, "%d vectors from %d on", want->shape.batch, first);
}

static lq_field_file_info check_file(const scratch *place, const GString *file, const naive_field *values) {
  lq_field_file_info info = LQ_INIT(lq_field_file_info);
  double got = 0;
  double want = 0;
  if (file) scratch_put(place->path, file);
  test_status(lq_field_check_file(test_context(), place->path, &info, &got), LQ_OK, NULL, "checking", __FILE__,
              __LINE__);
  for (size_t i = 0; i < naive_field_length(values); i++) want += pow(cabs(values->values[i]), 2);
  AT_MOST(fabs(got / want - 1), info.precision == 64 ? 1e-12 : 1e-7, "the squared norm");
  CU_ASSERT(memcmp(info.size, size, sizeof size) == 0 && info.spins == values->shape.spins);
  return info;
}

static void change_spin(double complex *v[4], lq_basis basis) {
  const double complex p[4] = { *v[0], *v[1], *v[2], *v[3] };
  const double complex ukqcd[4] = { p[1] + p[3], -p[0] - p[2], p[1] - p[3], p[2] - p[0] };
  const double complex chiral[4] = { -p[3], p[2], p[1], -p[0] };
  for (int s = 0; s < 4; s++) *v[s] = basis == LQ_BASIS_UKQCD ? ukqcd[s] / sqrt(2) : chiral[s];
}

/* From DeGrand-Rossi: each vector, and with @p sources_too the spin that numbers them. */
static naive_field *in_basis(const naive_field *ours, lq_basis basis, bool sources_too) {
  naive_field *f = naive_field_vectors(ours, 0, ours->shape.batch);
  for (size_t site = 0; site < naive_volume(size); site++)
    for (int turn = 0; turn <= sources_too; turn++)
      for (int j = 0; j < 12; j++)
        for (int c = 0; c < 3; c++) {
          double complex *v[4];
          for (int s = 0; s < 4; s++) v[s] = turn ? entry(f, site, 3 * s + c, j) : entry(f, site, j, 3 * s + c);
          change_spin(v, basis);
        }
  return f;
}

TEST(fermion_foreign, the_vectors_of_milc) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_field *values = naive_field_random(size, (naive_shape){ 3, 1, 1, 1, 3 }, 1);
  g_autoptr(GString) file = qio_file("4 2 6 12", "Derived MILC KS field");
  for (int first = 0; first < 2; first++) {
    g_autoptr(GString) data = data_of(values, first, first + 1, LQ_SITES_ALL, 32);
    append_field(file, "<globaldata>0</globaldata><datatype>QDP_F3_ColorVector</datatype>", 32, 6, first + 1, "", data);
  }
  const lq_field_file_info info = check_file(&place, file, values);
  CU_ASSERT(info.format == LQ_FIELD_FORMAT_SCIDAC && info.vectors == 3 && info.checksum == LQ_CHECKSUM_OK);
  check_read(&place, values, 0, NULL, 6e-8);
  lq_file_kind kind = LQ_KIND_NONE;
  MUST(lq_file_identify(test_context(), place.path, &kind));
  CU_ASSERT_EQUAL(kind, LQ_KIND_FERMIONS);
  REFUSED(naive_read(&place, file, READ_OPTIONS(), NULL, NULL), LQ_ERR_INPUT, "fermion vectors");

  static const char *const edits[][3] = {
    { "<dims>4 2 6 12 ", "<dims>4096 2 6 ", "four dimensions" },
    { "<dims>4 2 6 12 ", "<dims>400 2 6 2", "do not fit" },
    { "<datacount>2", "<datacount>0", "limits" },
    { "<datacount>2", "<datacount>9", "do not fit" },
    { "<typesize>24", "<typesize>96", "do not fit" },
    { "<typesize>24", "<typesize>20", "5 reals" },
    { "<volfmt>0", "<volfmt>1", "QIO volume" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
    g_autoptr(GString) edited = g_string_new_len(file->str, (gssize)file->len);
    naive_replace(edited, edits[i][0], edits[i][1]);
    scratch_put(place.path, edited);
    REFUSED(lq_field_check_file(test_context(), place.path, NULL, NULL), LQ_ERR_INPUT, edits[i][2]);
  }
  file->str[file->len - 1001] ^= 1;
  scratch_put(place.path, file);
  REFUSED(lq_field_check_file(test_context(), place.path, NULL, NULL), LQ_ERR_INPUT, "checksum of vector 1");
}

TEST(fermion_foreign, a_propagator_of_chroma) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_field *values = naive_field_random(size, columns, 2);
  g_autoptr(GString) data = g_string_new(NULL);
  for (size_t site = 0; site < naive_volume(size); site++)
    for (int sink = 0; sink < 4; sink++)
      for (int source = 0; source < 4; source++)
        for (int i = 0; i < 9; i++)
          append_complex(data, *entry(values, site, 3 * source + i % 3, 3 * sink + i / 3), 64);
  g_autoptr(GString) file = qio_file("4 2 6 12", "<propagator/>");
  append_field(file, "<datatype>Lattice</datatype>", 64, 288, 1, "<Propagator/>", data);
  CU_ASSERT_EQUAL(check_file(&place, file, values).vectors, 12);
  check_read(&place, values, 0, OPTIONS(.as_propagator = true), 0);
  g_autofree naive_field *some = naive_field_vectors(values, 5, 3);
  check_read(&place, some, 5, NULL, 0);
  g_autoptr(lq_field) field = NULL;
  MUST(fixture_field_new(test_context(), some, LQ_SITES_ALL, 64, &field));
  REFUSED(lq_field_read_with(field, place.path, 0, OPTIONS(true, LQ_BASIS_UKQCD)), LQ_ERR_ARGUMENT, "degrand-rossi");
}

TEST(fermion_foreign, quda_needs_a_basis) {
  static const char datatype[] = "<datatype>QUDA_DNs4Nc3_ColorSpinorField</datatype>";
  g_auto(scratch) place = scratch_new();
  g_autofree naive_field *values = naive_field_random(size, columns, 3);
  g_autofree naive_field *some = naive_field_vectors(values, 4, 4);
  for (int whole = 0; whole < 2; whole++) {
    g_autofree naive_field *theirs = in_basis(values, LQ_BASIS_UKQCD, whole);
    g_autoptr(GString) data = data_of(theirs, 0, 12, LQ_SITES_ALL, 64);
    g_autoptr(GString) file = qio_file("4 2 6 12", "Dummy user file XML");
    append_field(file, datatype, 64, 24, 12, "<subset>full</subset>", data);
    const lq_field_file_info info = check_file(&place, file, values);
    CU_ASSERT(info.format == LQ_FIELD_FORMAT_QUDA && info.needs_basis);
    check_read(&place, some, 4, OPTIONS(true, LQ_BASIS_UKQCD, .as_propagator = whole), 1e-15);
  }
  g_autoptr(lq_field) field = NULL;
  MUST(fixture_field_new(test_context(), some, LQ_SITES_ALL, 64, &field));
  REFUSED(lq_field_read(field, place.path, 0), LQ_ERR_INPUT, "--basis");

  /* Two vectors of domain-wall quarks, on the odd sites. */
  g_autofree naive_field *noise = naive_field_random(size, (naive_shape){ 2, 1, 3, 4, 3 }, 4);
  g_autofree naive_field *odd = naive_field_only(noise, LQ_SITES_ODD);
  g_autoptr(GString) data = data_of(odd, 0, 2, LQ_SITES_ODD, 64);
  g_autoptr(GString) file = qio_file("2 2 6 12", "");
  append_field(file, datatype, 64, 24, 6, "<subset>parity</subset><parity>odd</parity>", data);
  CU_ASSERT_EQUAL(check_file(&place, file, odd).sites, LQ_SITES_ODD);
  check_read(&place, odd, 0, OPTIONS(.has_basis = true), 0);
  naive_replace(file, "<parity>odd", "<parity>any");
  CU_ASSERT(check_file(&place, file, odd).needs_parity);
  g_autoptr(lq_field) all = NULL;
  g_autoptr(lq_field) half = NULL;
  MUST(fixture_field_new(test_context(), noise, LQ_SITES_ALL, 64, &all));
  REFUSED(lq_field_read_with(all, place.path, 0, OPTIONS(.has_basis = true)), LQ_ERR_INPUT, "does not say which");
  MUST(lq_field_new(test_context(), size,
                    &(lq_field_shape){ sizeof(lq_field_shape), LQ_SITES_ODD, .batch = 2, .ls = 3 }, &half));
  MUST(lq_field_read_with(half, place.path, 0, OPTIONS(.has_basis = true)));
  AT_MOST(fixture_field_error(half, odd), 0, "the field's own parity");
}

TEST(fermion_foreign, tmlqcd_gets_our_basis_and_boundary) {
  static const char format[] = "<etmcFormat><precision>64</precision><flavours>1</flavours>"
                               "<lx>4</lx><ly>2</ly><lz>4</lz><lt>12</lt></etmcFormat>";
  g_auto(scratch) place = scratch_new();
  g_autofree naive_field *values = naive_field_random(size, columns, 5);
  for (int whole = 0; whole < 2; whole++) {
    g_autofree naive_field *theirs = in_basis(values, LQ_BASIS_CHIRAL, whole);
    for (size_t i = 0; i < naive_field_length(theirs); i++) {
      const int t = naive_point_of(size, i / 144).x[3];
      theirs->values[i] *= cexp(-I * M_PI * (t - 5 * whole) / 12);
    }
    g_autoptr(GString) file = g_string_new(NULL);
    naive_append_text(file, "propagator-type", "DiracFermion_Source_Sink_Pairs");
    naive_append_text(file, "gauge-scidac-checksum-copy", "<suma>1</suma><sumb>2</sumb>");
    for (int j = 0; j < 12; j++)
      for (int source = whole; source >= 0; source--) {
        g_autoptr(GString) data = data_of(theirs, source ? 11 - j : j, 1, LQ_SITES_ALL, 64);
        if (source || j == 0) naive_append_text(file, source ? "etmc-source-format" : "etmc-propagator-format", format);
        append_data(file, data, 192);
      }
    const lq_field_file_info info = check_file(&place, file, values);
    CU_ASSERT(info.format == LQ_FIELD_FORMAT_ETMC && info.vectors == 12 && info.sources == 12 * whole);
    check_read(&place, values, 0, OPTIONS(.as_propagator = whole, .source_time = 5 * whole), 1e-15);
  }
}

/* One number at each site of a box on the slice 7, and then solutions whose colour is the slower index. */
TEST(fermion_foreign, usqcd_with_a_source_on_part_of_a_slice) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_field *values = naive_field_random(size, columns, 6);
  g_autofree naive_field *sources = naive_field_vectors(values, 0, 12);
  g_autoptr(GString) box = g_string_new(NULL);
  memset(sources->values, 0, naive_field_length(sources) * sizeof *sources->values);
  for (size_t site = 0; site < naive_volume(size); site++) {
    const naive_point p = naive_point_of(size, site);
    if (p.x[3] != 7 || p.x[0] < 1 || p.x[0] > 2 || p.x[2] < 2) continue;
    append_complex(box, *entry(values, site, 0, 0), 64);
    for (int j = 0; j < 12; j++) *entry(sources, site, j, j) = *entry(values, site, 0, 0);
  }
  for (int pairs = 0; pairs < 2; pairs++) {
    g_autoptr(GString) file = qio_file("4 2 6 12", "<usqcdPropFile><info>a note</info></usqcdPropFile>");
    for (int i = 0; i < 12; i++) {
      if (pairs || i == 0)
        append_field(file,
                     "<recordtype>2</recordtype><hyperlower>1 0 2 7 </hyperlower><hyperupper>2 1 5 7 </hyperupper>", 64,
                     2, 1, "<usqcdSourceInfo></usqcdSourceInfo>", box);
      g_autofree char *note = g_strdup_printf("<usqcdPropInfo><spin>%d</spin><color>%d</color>", i % 4, i / 4);
      g_autoptr(GString) data = data_of(values, 3 * (i % 4) + i / 4, 1, LQ_SITES_ALL, 64);
      append_field(file, "", 64, 24, 1, note, data);
    }
    const lq_field_file_info info = check_file(&place, file, values);
    CU_ASSERT(info.format == LQ_FIELD_FORMAT_USQCD && info.vectors == 12 && info.sources == 12);
    CU_ASSERT_STRING_EQUAL(info.description, "a note");
    check_read(&place, values, 0, NULL, 0);
    check_read(&place, sources, 0, OPTIONS(.sources = true), 0);
    file->str[naive_find(file, "scidac-binary-data") + 140] ^= 1;
    scratch_put(place.path, file);
    REFUSED(lq_field_check_file(test_context(), place.path, NULL, NULL), LQ_ERR_INPUT, "checksum of source 0");
    naive_replace(file, "2 1 5 7 <", "2 1 6 7 <");
    scratch_put(place.path, file);
    REFUSED(lq_field_check_file(test_context(), place.path, NULL, NULL), LQ_ERR_INPUT, "not within the lattice");
  }
}

static void check_written(const scratch *place, int spins, int precision) {
  const naive_shape shape = { 3 * spins, 1, 1, spins, 3 };
  g_autofree naive_field *values = naive_field_random(size, shape, 7);
  g_autofree naive_field *sources = naive_field_random(size, shape, 8);
  g_autoptr(lq_field) solutions = NULL;
  g_autoptr(lq_field) eta = NULL;
  g_autoptr(lq_field_writer) writer = NULL;
  const lq_field_write_options options = { sizeof options, precision, "a <note>", LQ_FIELD_FORMAT_USQCD };
  MUST(fixture_field_new(test_context(), values, LQ_SITES_ALL, 64, &solutions));
  MUST(fixture_field_new(test_context(), sources, LQ_SITES_ALL, 64, &eta));
  MUST(lq_field_writer_new(test_context(), place->path, &options, &writer));
  REFUSED(lq_field_writer_append(writer, solutions), LQ_ERR_ARGUMENT, "sources");
  MUST(lq_field_writer_append_pairs(writer, eta, solutions));
  REFUSED(lq_field_writer_append_pairs(writer, eta, solutions), LQ_ERR_ARGUMENT, "no more");
  MUST(lq_field_writer_finish(writer));

  g_autoptr(GString) file = scratch_get(place->path);
  CU_ASSERT(naive_find(file, spins == 4
                               ? "<usqcdPropFile><version>1.0</version><type>USQCD_DiracFermion_Source_Sink_Pairs<"
                               : "<usqcdKSPropFile><version>1.0</version><type>USQCD_ColorVector_Source_Sink_Pairs<") >
            0);
  const char *at = file->str;
  for (int i = 0; i < 2 * shape.batch && at; i++) {
    g_autoptr(GString) data = data_of(i % 2 ? values : sources, i / 2, 1, LQ_SITES_ALL, precision);
    g_autofree char *note = i % 2 == 0   ? g_strdup("<usqcdSourceInfo>")
                            : spins == 1 ? g_strdup_printf("<color>%d</color>", i / 2)
                                         : g_strdup_printf("<spin>%d</spin><color>%d</color>", i / 6, i / 2 % 3);
    at = memmem(at, (size_t)(file->str + file->len - at), note, strlen(note));
    const char *found =
      at ? memmem(at, MIN(data->len + 400, (size_t)(file->str + file->len - at)), data->str, data->len) : NULL;
    at = found;
    CU_ASSERT_PTR_NOT_NULL(at);
  }
  const lq_field_file_info info = check_file(place, NULL, values);
  CU_ASSERT(info.precision == precision && info.sources == shape.batch && strcmp(info.description, "a <note>") == 0);
  check_read(place, sources, 0, OPTIONS(.sources = true), precision == 64 ? 0 : 6e-8);
  lq_file_kind kind = LQ_KIND_NONE;
  MUST(lq_file_identify(test_context(), place->path, &kind));
  CU_ASSERT_EQUAL(kind, LQ_KIND_PROPAGATOR);
}

TEST(fermion_foreign, usqcd_is_written_in_pairs) {
  g_auto(scratch) place = scratch_new();
  check_written(&place, 4, 32);
  check_written(&place, 1, 64);
}
