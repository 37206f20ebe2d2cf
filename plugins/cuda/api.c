#include "cuda/api.h"

#include <dlfcn.h>

/* cuda.h maps many names to versioned ones, such as cuMemAlloc_v2: expand before quoting. */
#define SYMBOL(name) { G_STRINGIFY(name), offsetof(cuda_api, name) },

typedef struct symbol {
  const char *name;
  size_t offset;
} symbol;

static lq_status bind_all(const lq_host *host, cuda_api *api, void *library, const char *what, const symbol *symbols,
                          size_t count) {
  for (size_t i = 0; i < count; i++) {
    void *address = dlsym(library, symbols[i].name);
    if (!address)
      return host->fail(LQ_ERR_DEVICE, "%s lacks %s; update it to CUDA %d", what, symbols[i].name, CUDA_VERSION / 1000);
    memcpy((char *)api + symbols[i].offset, &address, sizeof address);
  }
  return LQ_OK;
}

lq_status cuda_open_driver(const lq_host *host, cuda_api *api) {
  static const symbol symbols[] = { CUDA_DRIVER_FUNCTIONS(SYMBOL) };
  void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!library)
    return host->fail(LQ_ERR_DEVICE, "there is no NVIDIA GPU driver (%s); install one, or choose the cpu backend",
                      dlerror());
  return bind_all(host, api, library, "the NVIDIA driver", symbols, G_N_ELEMENTS(symbols));
}

/* NVRTC opens its builtins by name alone, which finds them beside it only if they are loaded already. */
static void load_builtins(const cuda_api *api) {
  Dl_info nvrtc;
  int major = 0;
  int minor = 0;
  if (!dladdr((const void *)api->nvrtcVersion, &nvrtc) || api->nvrtcVersion(&major, &minor) != NVRTC_SUCCESS) return;
  g_autofree char *folder = g_path_get_dirname(nvrtc.dli_fname);
  g_autofree char *path = g_strdup_printf("%s/libnvrtc-builtins.so.%d.%d", folder, major, minor);
  (void)dlopen(path, RTLD_NOW | RTLD_LOCAL); /* they may also be linked in, or on the library path */
}

lq_status cuda_open_nvrtc(const lq_host *host, cuda_api *api) {
  static const symbol symbols[] = { CUDA_NVRTC_FUNCTIONS(SYMBOL) };
  char name[32] = "libnvrtc.so.11.2";
  if (CUDA_VERSION >= 12000) g_snprintf(name, sizeof name, "libnvrtc.so.%d", CUDA_VERSION / 1000);
  const char *const roots[] = { g_getenv("CUDA_HOME"), LQ_CUDA_ROOT, "/usr/local/cuda" };
  static const char *const folders[] = { "lib64", "lib" };
  void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
  g_autoptr(GString) reasons = g_string_new(library ? "" : dlerror());
  for (size_t i = 0; i < 2 * G_N_ELEMENTS(roots) && !library; i++) {
    if (!roots[i / 2] || !g_path_is_absolute(roots[i / 2])) continue;
    g_autofree char *path = g_build_filename(roots[i / 2], folders[i % 2], name, NULL);
    library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library && g_file_test(path, G_FILE_TEST_EXISTS)) g_string_append_printf(reasons, "; %s", dlerror());
  }
  if (!library)
    return host->fail(LQ_ERR_DEVICE,
                      "NVRTC cannot be loaded (%s); install the CUDA Toolkit, or set CUDA_HOME to its folder",
                      reasons->str);
  LQ_TRY(bind_all(host, api, library, "NVRTC", symbols, G_N_ELEMENTS(symbols)));
  load_builtins(api);
  return LQ_OK;
}
