/* The configuration file. */
#include "core/plugin/config.h"
#include "tests/fuzz/fuzz.h"

static void config_seeds(void) {
  fuzz_seed_text("[lattiq]\nbackend=cpu\ncomm=single\n");
  fuzz_seed_text("\xEF\xBB\xBF# ours\r\n[ Lattiq ]\r\nBackend\xC2\xA0= \"CPU\" ; for now\r\n[other]\r\nkey[de]=1\r\n");
}

static void try_config(const char *bytes, size_t count) {
  g_auto(lq_config) config = { 0 };
  fuzz_accepted(lq_config_parse(&config, "lattiq.conf", bytes, count));
}

FUZZ_TARGET(config, config_seeds, try_config)
