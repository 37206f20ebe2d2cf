/* Emulated modules, which are shared objects with one kernel each, and their launches. */
#include "driver.h"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

enum { DEFAULT_SHARED = 48 * 1024, MAX_PARAMETER = 4096 };

struct CUfunc_st {
  emulator_module *module;
  int shared_limit;
};

struct CUmod_st {
  void *library;
  struct CUfunc_st kernel;
};

typedef struct launch {
  emulator_module *module;
  unsigned blocks, threads, shared_bytes;
  char parameter[MAX_PARAMETER];
} launch;

static void *open_image(const char *image) {
  /* An image comes without its length, but the linker puts the section headers last. */
  ElfW(Ehdr) header;
  if (memcmp(image, ELFMAG, SELFMAG) != 0) return NULL;
  memcpy(&header, image, sizeof header);
  const size_t bytes = header.e_shoff + (size_t)header.e_shnum * header.e_shentsize;
  g_autofree char *path = NULL;
  const int file = g_file_open_tmp("lattiq-emulator-XXXXXX.so", &path, NULL);
  if (file < 0) return NULL;
  const bool written = write(file, image, bytes) == (ssize_t)bytes;
  void *library = close(file) == 0 && written ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
  unlink(path);
  return library;
}

CUresult cuModuleLoadData(CUmodule *out, const void *image) {
  EMULATOR_TRY(emulator_ready());
  void *library = open_image(image);
  if (!library) {
    const char *reason = dlerror();
    return emulator_refuse(CUDA_ERROR_INVALID_IMAGE, "cannot load a module: %s", reason ? reason : "no shared object");
  }
  *out = g_new(struct CUmod_st, 1);
  **out = (struct CUmod_st){ library, { dlsym(library, "emulated"), DEFAULT_SHARED } };
  return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule module) {
  if (!module) return CUDA_ERROR_INVALID_HANDLE;
  dlclose(module->library);
  g_free(module);
  return emulator_ready();
}

CUresult cuModuleGetFunction(CUfunction *out, CUmodule module, const char *name) {
  if (!module->kernel.module || strcmp(name, "lq_entry") != 0) return CUDA_ERROR_NOT_FOUND;
  *out = &module->kernel;
  return emulator_ready();
}

CUresult cuFuncSetAttribute(CUfunction kernel, CUfunction_attribute attribute, int value) {
  if (attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) {
    if (value < 0 || value > EMULATOR_MAX_SHARED) return CUDA_ERROR_INVALID_VALUE;
    kernel->shared_limit = value;
  }
  return emulator_ready();
}

static CUresult run_launch(const void *data) {
  const launch *l = data;
  /* A graph keeps the parameter at no particular alignment. */
  _Alignas(16) char parameter[MAX_PARAMETER];
  memcpy(parameter, l->parameter, l->module->parameter_bytes);
  return emulator_run_grid(l->module, l->blocks, l->threads, l->shared_bytes, parameter);
}

CUresult cuLaunchKernel(CUfunction kernel, unsigned blocks, unsigned blocks_y, unsigned blocks_z, unsigned threads,
                        unsigned threads_y, unsigned threads_z, unsigned shared_bytes, CUstream stream,
                        void **parameters, void **extra) {
  if (!kernel) return CUDA_ERROR_INVALID_HANDLE;
  if (blocks_y != 1 || blocks_z != 1 || threads_y != 1 || threads_z != 1 || !parameters || extra ||
      kernel->module->parameter_bytes > MAX_PARAMETER)
    return emulator_refuse(CUDA_ERROR_NOT_SUPPORTED, "only one dimension and one parameter of 4 kB are emulated");
  if (blocks == 0 || blocks > G_MAXINT || threads == 0 || threads > EMULATOR_MAX_THREADS ||
      shared_bytes > (unsigned)kernel->shared_limit)
    return emulator_refuse(CUDA_ERROR_INVALID_VALUE, "a launch of %u blocks of %u threads with %u shared bytes", blocks,
                           threads, shared_bytes);
  launch l = { kernel->module, blocks, threads, shared_bytes, { 0 } };
  memcpy(l.parameter, parameters[0], kernel->module->parameter_bytes);
  return emulator_enqueue(stream, run_launch, &l, sizeof l);
}

#if CUDA_VERSION >= 12000
/* Work runs in order here, which every attribute that the plugin gives allows. */
CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction kernel, void **parameters, void **extra) {
  return cuLaunchKernel(kernel, config->gridDimX, config->gridDimY, config->gridDimZ, config->blockDimX,
                        config->blockDimY, config->blockDimZ, config->sharedMemBytes, config->hStream, parameters,
                        extra);
}
#endif
