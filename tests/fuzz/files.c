/* Gauge files, a target for each format; and files of fermion fields. */
#include "core/field.h"
#include "core/gauge/gauge.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

static lq_file_format target_format(void) {
  lq_file_format format = LQ_FORMAT_DEFAULT;
  FUZZ_MUST(lq_file_format_parse(fuzz_name(), &format));
  return format;
}

static void gauge_seeds(void) {
  g_autoptr(lq_gauge) gauge = fuzz_gauge();
  for (int precision = 32; precision <= 64; precision *= 2) {
    const lq_write_options options = { sizeof options, target_format(), precision, .label = "a <b> & c" };
    if (lq_file_format_has_precision(options.format, precision))
      FUZZ_MUST(lq_gauge_write(gauge, fuzz_seed_path(), &options));
  }
}

/* The lenient reading takes damaged links past the checksum. */
static void try_gauge(const char *bytes, size_t count) {
  const char *path = fuzz_file("gauge", bytes, count);
  const lq_read_options options[2] = {
    LQ_INIT(lq_read_options),
    { sizeof(lq_read_options), target_format(), { 2, 2, 2, 2 }, .ignore_checksum = true, .reunitarize = true }
  };
  for (int i = 0; i < 2; i++) {
    g_autoptr(lq_gauge) gauge = NULL;
    double plaquette = 0;
    if (!fuzz_accepted(lq_gauge_read(fuzz_context(), path, &options[i], &gauge, NULL))) continue;
    FUZZ_MUST(lq_gauge_plaquette(gauge, &plaquette, NULL, NULL));
    FUZZ_CHECK(isfinite(plaquette));
  }
}

FUZZ_TARGET(milc, gauge_seeds, try_gauge)
FUZZ_TARGET(nersc, gauge_seeds, try_gauge)
FUZZ_TARGET(ildg, gauge_seeds, try_gauge)
FUZZ_TARGET(scidac, gauge_seeds, try_gauge)
FUZZ_TARGET(openqcd, gauge_seeds, try_gauge)
FUZZ_TARGET(ddalphaamg, gauge_seeds, try_gauge)

static void fermion_seeds(void) {
  const lq_field_shape shapes[2] = { { sizeof(lq_field_shape), LQ_SITES_ALL, .precision = 32, .batch = 2, .spins = 1 },
                                     { sizeof(lq_field_shape), LQ_SITES_ODD, .ls = 2 } };
  const lq_field_write_options options = { sizeof options, .description = "a <b> & c" };
  for (int i = 0; i < 2; i++) {
    g_autoptr(lq_field) field = NULL;
    FUZZ_MUST(lq_field_new(fuzz_context(), (const int[]){ 2, 2, 2, 2 }, &shapes[i], &field));
    FUZZ_MUST(lq_field_write(field, fuzz_seed_path(), &options));
  }
}

static void try_fermions(const char *bytes, size_t count) {
  const char *path = fuzz_file("fermions", bytes, count);
  lq_field_file_info info = LQ_INIT(lq_field_file_info);
  if (!fuzz_accepted(lq_field_probe(fuzz_context(), path, &info))) return;
  const lq_field_shape shape = { sizeof shape, info.sites,   info.precision, info.vectors,
                                 info.spins,   info.colours, info.flavours,  info.ls };
  g_autoptr(lq_field) field = NULL;
  if (fuzz_accepted(lq_field_new(fuzz_context(), info.size, &shape, &field)))
    fuzz_accepted(lq_field_read(field, path, 0));
}

FUZZ_TARGET(propagator, fermion_seeds, try_fermions)
