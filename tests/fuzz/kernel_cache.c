/* The cache of kernels and tunings. */
#include "core/driver/cache.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>

static const char contents[] = "the code of a kernel";

static void cache_seeds(void) {
  g_autofree char *path = g_build_filename(fuzz_folder(), "key.kind", NULL);
  FUZZ_CHECK(lq_cache_write(fuzz_folder(), "key", "kind", contents, sizeof contents));
  g_autoptr(GBytes) hit = lq_cache_read(fuzz_folder(), "key", "kind");
  FUZZ_CHECK(hit && rename(path, fuzz_seed_path()) == 0);
}

/* An entry is a miss, or else what was stored. */
static void try_cache(const char *bytes, size_t count) {
  fuzz_file("key.kind", bytes, count);
  g_autoptr(GBytes) found = lq_cache_read(fuzz_folder(), "key", "kind");
  g_autoptr(GBytes) stored = g_bytes_new_static(contents, sizeof contents);
  FUZZ_CHECK(!found || g_bytes_equal(found, stored));
}

FUZZ_TARGET(kernel_cache, cache_seeds, try_cache)
