/* Turning a launch into a loaded kernel. Its constants are written into the source. */
#include "cuda/gpu.h"

enum { OLDEST_NVRTC = 1107, FIRST_WITH_MINIMAL = 1204 }; /* 11.7 and 12.4 */

static int nvrtc_version(const cuda_device *gpu) {
  int major = 0;
  int minor = 0;
  gpu->api.nvrtcVersion(&major, &minor);
  return 100 * major + minor;
}

/* Ask now, so that a GPU for which nothing can be compiled is not chosen. */
static lq_status check_compiler(const cuda_device *gpu) {
  const lq_host *host = gpu->base.host;
  const int version = nvrtc_version(gpu);
  int count = 0;
  if (version < OLDEST_NVRTC)
    return host->fail(LQ_ERR_DEVICE, "NVRTC is of CUDA %d.%d, and lattiq needs 11.7 or newer; update the CUDA Toolkit",
                      version / 100, version % 100);
  gpu->api.nvrtcGetNumSupportedArchs(&count);
  g_autofree int *known = g_new0(int, MAX(count, 1));
  gpu->api.nvrtcGetSupportedArchs(known);
  for (int i = 0; i < count; i++)
    if (known[i] == gpu->architecture) return LQ_OK;
  return host->fail(gpu->base.rehearsal ? LQ_ERR_ARGUMENT : LQ_ERR_DEVICE,
                    "the NVRTC of CUDA %d.%d cannot compile for sm_%d; build lattiq with %s CUDA Toolkit",
                    version / 100, version % 100, gpu->architecture,
                    gpu->architecture < known[0] ? "an older" : "a newer");
}

/* The options that every kernel gets. The caller frees the array. */
static GPtrArray *compiler_options(const cuda_device *gpu) {
  GPtrArray *options = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(options, g_strdup_printf("--gpu-architecture=sm_%d", gpu->architecture));
  g_ptr_array_add(options, g_strdup_printf("-DLQ_NVRTC=%d", nvrtc_version(gpu)));
  const char *const always[] = { "--std=c++17", "--fmad=false", "--prec-div=false", "--ftz=true",
                                 "--ptxas-options=-v" };
  for (size_t i = 0; i < G_N_ELEMENTS(always); i++) g_ptr_array_add(options, g_strdup(always[i]));
  if (nvrtc_version(gpu) >= FIRST_WITH_MINIMAL) g_ptr_array_add(options, g_strdup("--minimal"));
  return options;
}

lq_status cuda_jit_init(cuda_device *gpu) {
  LQ_TRY(cuda_open_nvrtc(gpu->base.host, &gpu->api));
  LQ_TRY(check_compiler(gpu));
  g_autoptr(GPtrArray) options = compiler_options(gpu);
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  for (guint i = 0; i < options->len; i++) g_checksum_update(checksum, g_ptr_array_index(options, i), -1);
  for (int i = 0; i < cuda_source_count; i++) g_checksum_update(checksum, (const guchar *)cuda_source_texts[i], -1);
  g_snprintf(gpu->base.target, sizeof gpu->base.target, "sm_%d", gpu->architecture);
  gpu->compiler_key = g_strdup(g_checksum_get_string(checksum));
  return LQ_OK;
}

static void write_fixed(GString *source, const lq_fixed *fixed, const char *family) {
  const size_t common = offsetof(lq_fixed, hop);
  g_string_append(source, "static __device__ constexpr lq_fixed lq_this_case() {\nlq_fixed fixed");
  lq_write_ints(source, fixed, common);
  if (family) {
    g_string_append_printf(source, "fixed.%s", family);
    lq_write_ints(source, (const char *)fixed + common, sizeof *fixed - common);
  }
  g_string_append(source, "return fixed;\n}\nstatic __device__ constexpr lq_fixed lq_constants = lq_this_case();\n");
}

char *cuda_write_source(G_GNUC_UNUSED lq_device *device, const lq_variant *v) {
  GString *source = g_string_new(NULL);
  g_string_append_printf(source,
                         "#define LQ_BITS %d\n#define LQ_THREADS %d\n#define LQ_SUMS %d\n#define LQ_MAXIMA %d\n"
                         "#define LQ_FUNCTION %s%s\n",
                         v->bits, v->threads, lq_variant_sums(v), lq_variant_maxima(v), v->name,
                         v->source ? "_item" : "");
  if (v->blocks)
    g_string_append_printf(source, "#define LQ_BOUNDS __launch_bounds__(LQ_THREADS, %d)\n", v->blocks);
  else
    g_string_append(source, "#define LQ_BOUNDS __launch_bounds__(LQ_THREADS)\n");
  g_string_append(source, "#include \"cuda/kernel/real.cuh\"\n#include \"cuda/kernel/record.cuh\"\n");
  if (v->source) {
    g_string_append(source, "static __device__ constexpr lq_call_constants lq_constants");
    lq_write_ints(source, &v->fixed.portable, sizeof v->fixed.portable);
    g_string_append_printf(source, "%s\n#line 1\n%s\n#include \"cuda/kernel/portable.cuh\"\n", v->prelude, v->source);
  } else {
    const char *file = g_strrstr(v->file, "kernels/solver/");
    g_string_append(source, "#include \"kernels/solver/call.h\"\n");
    write_fixed(source, &v->fixed.tuned, v->family);
    g_string_append_printf(source, "#include \"%s\"\n", file ? file : v->file);
    if (!v->own_entry) g_string_append(source, "#include \"cuda/kernel/entry.cuh\"\n");
  }
  return g_string_free(source, FALSE);
}

/* The number that comes before these words in the assembler's report. */
static int reported(const char *log, const char *words) {
  const char *digit = strstr(log, words);
  if (!digit) return 0;
  while (digit > log && g_ascii_isdigit(digit[-1])) digit--;
  return (int)g_ascii_strtoll(digit, NULL, 10);
}

static lq_status compile_program(const cuda_device *gpu, nvrtcProgram program, const char *name, void **binary,
                                 size_t *size, char **report) {
  const lq_host *host = gpu->base.host;
  g_autoptr(GPtrArray) options = compiler_options(gpu);
  const double start = lq_seconds();
  nvrtcResult result = gpu->api.nvrtcCompileProgram(program, (int)options->len, (const char *const *)options->pdata);
  size_t bytes = 0;
  gpu->api.nvrtcGetProgramLogSize(program, &bytes);
  g_autofree char *log = g_malloc0(bytes + 1);
  gpu->api.nvrtcGetProgramLog(program, log);
  if (result == NVRTC_SUCCESS) result = gpu->api.nvrtcGetCUBINSize(program, &bytes);
  if (result != NVRTC_SUCCESS)
    return host->fail(result == NVRTC_ERROR_OUT_OF_MEMORY ? LQ_ERR_MEMORY : LQ_ERR_DEVICE,
                      "NVRTC cannot compile the kernel %s for sm_%d (%s): %s", name, gpu->architecture,
                      gpu->api.nvrtcGetErrorString(result), log);
  *binary = host->allocate(bytes, 1);
  *size = bytes;
  if (!*binary) return LQ_ERR_MEMORY;
  gpu->api.nvrtcGetCUBIN(program, *binary);
  *report = g_strdup_printf("compiled %s in %.2f s: %d registers, %d bytes of stack, %d spilled", name,
                            lq_seconds() - start, reported(log, " registers"), reported(log, " bytes stack frame"),
                            reported(log, " bytes spill stores"));
  return LQ_OK;
}

lq_status cuda_build(const lq_device *device, const char *name, const char *source, void **binary, size_t *bytes,
                     char **report) {
  const cuda_device *gpu = (const cuda_device *)device;
  nvrtcProgram program = NULL;
  const nvrtcResult result =
    gpu->api.nvrtcCreateProgram(&program, source, "kernel.cu", cuda_source_count, cuda_source_texts, cuda_source_names);
  if (result != NVRTC_SUCCESS)
    return device->host->fail(LQ_ERR_DEVICE, "NVRTC cannot start: %s", gpu->api.nvrtcGetErrorString(result));
  const lq_status status = compile_program(gpu, program, name, binary, bytes, report);
  gpu->api.nvrtcDestroyProgram(&program);
  return status;
}

lq_status cuda_compile(lq_device *device, const char *name, const char *source, lq_program **out, void **binary,
                       size_t *bytes) {
  g_autofree char *report = NULL;
  LQ_TRY(cuda_build(device, name, source, binary, bytes, &report));
  device->host->log(device->host, LQ_LOG_VERBOSE, "%s", report);
  return cuda_load(device, *binary, *bytes, out);
}

lq_status cuda_load(lq_device *device, const void *binary, G_GNUC_UNUSED size_t bytes, lq_program **out) {
  CUDA_ENTER(gpu, device);
  g_autofree cuda_kernel *kernel = g_new0(cuda_kernel, 1);
  CUDA_TRY(gpu, cuModuleLoadData, &kernel->module, binary);
  const lq_status status = CUDA_CALL(gpu, cuModuleGetFunction, &kernel->function, kernel->module, "lq_entry");
  if (status == LQ_OK)
    *out = g_steal_pointer(&kernel);
  else
    gpu->api.cuModuleUnload(kernel->module);
  return status;
}

void cuda_unload(lq_device *device, lq_program *program) {
  CUDA_ENTER(gpu, device);
  if (program->module) gpu->api.cuModuleUnload(program->module);
  g_free(program);
}

static lq_status find_kernel(cuda_device *gpu, lq_variant *wanted, int threads, int blocks, cuda_kernel **out) {
  lq_compiled *compiled = NULL;
  wanted->threads = threads;
  wanted->blocks = blocks;
  LQ_TRY(gpu->base.core->program_for(&gpu->base, wanted, &compiled));
  *out = compiled->program;
  (*out)->name = wanted->name;
  (*out)->key = compiled->key;
  return LQ_OK;
}

lq_status cuda_kernel_for(cuda_device *gpu, const lq_launch *launch, bool own_entry, cuda_kernel **out) {
  lq_variant wanted;
  lq_variant_of_launch(&wanted, launch);
  wanted.own_entry = own_entry;
  return find_kernel(gpu, &wanted, launch->threads, launch->blocks, out);
}

lq_status cuda_portable_kernel_for(cuda_device *gpu, const lq_kernel_call *call, int threads, cuda_kernel **out) {
  lq_variant wanted;
  lq_variant_of_call(&wanted, call);
  return find_kernel(gpu, &wanted, threads, call->blocks, out);
}
