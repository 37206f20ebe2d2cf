/* The cuda plugin's cache of kernels and tunings. */
#include "cuda/gpu.h"
#include "tests/fuzz/fuzz.h"

#include <stdio.h>

static const char contents[] = "the code of a kernel";

static cuda_device device(void) { return (cuda_device){ .cache_folder = (char *)fuzz_folder() }; }

static void cache_seeds(void) {
  const cuda_device gpu = device();
  g_autofree char *path = g_build_filename(fuzz_folder(), "key.kind", NULL);
  FUZZ_CHECK(cuda_cache_write(&gpu, "key", "kind", contents, sizeof contents));
  g_autoptr(GBytes) hit = cuda_cache_read(&gpu, "key", "kind");
  FUZZ_CHECK(hit && rename(path, fuzz_seed_path()) == 0);
}

/* An entry is a miss, or else what was stored. */
static void try_cache(const char *bytes, size_t count) {
  const cuda_device gpu = device();
  fuzz_file("key.kind", bytes, count);
  g_autoptr(GBytes) found = cuda_cache_read(&gpu, "key", "kind");
  g_autoptr(GBytes) stored = g_bytes_new_static(contents, sizeof contents);
  FUZZ_CHECK(!found || g_bytes_equal(found, stored));
}

FUZZ_TARGET(kernel_cache, cache_seeds, try_cache)
