#include "cuda/driver.h"

#include <dlfcn.h>
#include <limits.h>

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

lq_status cuda_open_nvrtc(const lq_host *host, cuda_api *api) {
  static const symbol symbols[] = { CUDA_NVRTC_FUNCTIONS(SYMBOL) };
  char name[32] = "libnvrtc.so.11.2";
  if (CUDA_VERSION >= 12000) g_snprintf(name, sizeof name, "libnvrtc.so.%d", CUDA_VERSION / 1000);
  const char *const roots[] = { g_getenv("CUDA_HOME"), LQ_CUDA_ROOT, "/usr/local/cuda" };
  void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
  for (size_t i = 0; i < G_N_ELEMENTS(roots) && !library; i++) {
    char path[PATH_MAX];
    if (!roots[i] || !g_path_is_absolute(roots[i])) continue;
    g_snprintf(path, sizeof path, "%s/lib64/%s", roots[i], name);
    library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  }
  if (!library)
    return host->fail(LQ_ERR_DEVICE, "%s is not found; install the CUDA Toolkit, or set CUDA_HOME to its folder", name);
  return bind_all(host, api, library, "NVRTC", symbols, G_N_ELEMENTS(symbols));
}
