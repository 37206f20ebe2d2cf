/* The value of LATTIQ_MULTIGRID. */
#include "core/gauge/gauge.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>

static void setting_seeds(void) {
  fuzz_seed_text("block=2x2x2x2,1x1x1x2 vectors=4,2 rounds=-1");
  fuzz_seed_text(" levels=2  precision=32 coarse_tolerance=1e-2 smoothing_steps=24");
}

static void try_settings(const char *bytes, G_GNUC_UNUSED size_t count) {
  static lq_operator *op;
  static char variable[4096]; /* setenv() would keep a copy of every value */
  if (!op) {
    g_autoptr(lq_gauge) gauge = NULL;
    FUZZ_MUST(lq_gauge_new(fuzz_context(), (const int[]){ 4, 4, 6, 8 }, NULL, &gauge));
    FUZZ_MUST(lq_operator_new(gauge, NULL, &op));
  }
  g_snprintf(variable, sizeof variable, "LATTIQ_MULTIGRID=%s", bytes);
  FUZZ_CHECK(putenv(variable) == 0);
  size_t kept = 0;
  size_t peak = 0;
  if (fuzz_accepted(lq_multigrid_bytes(op, NULL, &kept, &peak))) FUZZ_CHECK(kept > 0 && kept <= peak);
}

FUZZ_TARGET(multigrid_options, setting_seeds, try_settings)
