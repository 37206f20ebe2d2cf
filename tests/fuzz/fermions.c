/* The fermion files of other programs: those that QIO writes, and tmLQCD's. */
#include "core/io/lime.h"
#include "tests/fuzz/fuzz.h"

enum { SITES = 16, MOST_REALS = 1 << 20 };

/* With no checksum, mutated numbers get past it. */
static void append_data(GString *file, size_t sites, size_t site_bytes, bool summed) {
  g_autofree uint8_t *bytes = memset(g_malloc(sites * site_bytes), 0x3F, sites * site_bytes);
  lq_checksum sum = { .kind = LQ_SUM_SCIDAC };
  for (size_t site = 0; site < sites; site++) lq_checksum_add(&sum, site, bytes, site_bytes, true);
  lq_lime_append_header(file, "scidac-binary-data", 0, sites * site_bytes);
  g_string_append_len(file, (const char *)bytes, (gssize)(sites * site_bytes));
  if (summed) lq_scidac_append_checksum(file, sum.word);
}

static void append_field(GString *file, const char *more, int typesize, int count, const char *note, size_t sites) {
  lq_lime_append_text(file, "scidac-private-record-xml", 0,
                      "%s<precision>F</precision><typesize>%d</typesize><datacount>%d</datacount>", more, typesize,
                      count);
  lq_lime_append_text(file, "scidac-record-xml", 0, "%s", note);
  append_data(file, sites, (size_t)typesize * (size_t)count, count == 1);
}

static void add_seed(GString *file) {
  FUZZ_MUST(lq_file_replace(fuzz_context(), fuzz_seed_path(), file->str, file->len));
  g_string_truncate(file, 0);
}

static void qio_seeds(void) {
  static const int size[4] = { 2, 2, 2, 2 };
  static const char box[] =
    "<recordtype>2</recordtype><hyperlower>0 1 0 1</hyperlower><hyperupper>1 1 0 1</hyperupper>";
  g_autoptr(GString) file = g_string_new(NULL);
  lq_scidac_append_file(file, size, "<usqcdKSPropFile><info>a note</info></usqcdKSPropFile>");
  append_field(file, box, 8, 1, "<usqcdSourceInfo></usqcdSourceInfo>", 2);
  for (int i = 0; i < 3; i++)
    append_field(file, "", 24, 1, (const char *[]){ "<color>2</color>", "<color>0</color>", "<color>1</color>" }[i],
                 SITES);
  add_seed(file);
  lq_scidac_append_file(file, size, "<usqcdPropFile></usqcdPropFile>");
  append_field(file, box, 96, 1, "<usqcdSourceInfo></usqcdSourceInfo>", 2);
  append_field(file, "<globaldata>0</globaldata>", 96, 1, "<spin>1</spin><color>1</color>", SITES);
  add_seed(file);
  lq_scidac_append_file(file, size, "Chroma");
  append_field(file, box, 1152, 1, "", 2);
  add_seed(file);
  lq_scidac_append_file(file, (const int[]){ 1, 2, 2, 2 }, "QUDA");
  append_field(file, "<datatype>QUDA_FNs4Nc3_ColorSpinorField</datatype>", 96, 12,
               "<subset>parity</subset><parity>odd</parity>", SITES / 2);
  add_seed(file);
}

static void etmc_seeds(void) {
  g_autoptr(GString) file = g_string_new(NULL);
  for (int precision = 32; precision <= 64; precision *= 2) {
    for (int source = precision == 32; source >= 0; source--) {
      lq_lime_append_text(file, source ? "etmc-source-format" : "etmc-propagator-format", 0,
                          "<precision>%d</precision><flavours>2</flavours><lx>2</lx><ly>2</ly><lz>2</lz><lt>2</lt>",
                          precision);
      for (int flavour = 0; flavour < 2; flavour++) append_data(file, SITES, 3 * (size_t)precision, flavour);
    }
    add_seed(file);
  }
}

/* A source on a few sites may rightly claim a lattice that no fuzzer can hold. */
static void try_vectors(const char *bytes, size_t count) {
  const char *path = fuzz_file("vectors", bytes, count);
  lq_field_file_info info = LQ_INIT(lq_field_file_info);
  lq_file_kind kind = LQ_KIND_NONE;
  FUZZ_MUST(lq_file_identify(fuzz_context(), path, &kind));
  if (!fuzz_accepted(lq_field_probe(fuzz_context(), path, &info))) return;
  FUZZ_CHECK(kind == LQ_KIND_FERMIONS || kind == LQ_KIND_PROPAGATOR || kind == LQ_KIND_MULTIGRID ||
             kind == LQ_KIND_MODES);
  fuzz_accepted(lq_field_check_file(fuzz_context(), path, NULL, NULL));
  if (24.0 * (double)lq_size_volume(info.size) * info.vectors * info.ls > MOST_REALS) return;
  for (int sources = 0; sources <= (info.sources > 0); sources++) {
    const lq_field_shape shape = { sizeof shape, info.sites,   .batch = MIN(sources ? info.sources : info.vectors, 12),
                                   info.spins,   info.colours, info.flavours,
                                   info.ls };
    const lq_field_read_options options = { sizeof options, info.needs_basis, LQ_BASIS_UKQCD, sources,
                                            .as_propagator = info.vectors == 12 };
    g_autoptr(lq_field) field = NULL;
    if (fuzz_accepted(lq_field_new(fuzz_context(), info.size, &shape, &field)))
      fuzz_accepted(lq_field_read_with(field, path, 0, &options));
  }
}

FUZZ_TARGET(qio, qio_seeds, try_vectors)
FUZZ_TARGET(etmc, etmc_seeds, try_vectors)
