/* Turning a launch into a loaded kernel. Its constants are written into the source. */
#include "cuda/gpu.h"

/* All that selects a kernel. It is zeroed before it is filled, so that it can be hashed and compared as bytes. */
typedef struct variant {
  const char *name;
  const char *file, *family;    /* of a tuned kernel */
  const char *prelude, *source; /* of a portable one */
  int bits, stored_bits, threads, blocks, own_entry;
  union {
    lq_fixed tuned;
    lq_call_constants portable;
  } fixed;
} variant;
enum { VARIANT_BYTES = sizeof(variant) };

static guint variant_hash(gconstpointer key) {
  guint64 hash = 0;
  for (size_t i = 0; i + 8 <= VARIANT_BYTES; i += 8) {
    guint64 word = 0;
    memcpy(&word, (const char *)key + i, 8);
    hash = (hash << 7 | hash >> 57) + word;
  }
  return (guint)(hash * 0x9e3779b97f4a7c15U >> 32);
}

static gboolean variant_equal(gconstpointer a, gconstpointer b) { return memcmp(a, b, VARIANT_BYTES) == 0; }

static void kernel_free(cuda_device *gpu, cuda_kernel *kernel) {
  if (kernel->module) gpu->api.cuModuleUnload(kernel->module);
  g_free(kernel->key);
  g_free(kernel);
}

enum { FIRST_WITH_MINIMAL = 1204 }; /* NVRTC 12.4 */

/* The options that every kernel gets. The caller frees the array. */
static GPtrArray *compiler_options(const cuda_device *gpu) {
  int major = 0;
  int minor = 0;
  gpu->api.nvrtcVersion(&major, &minor);
  GPtrArray *options = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(options, g_strdup_printf("--gpu-architecture=sm_%d", gpu->architecture));
  g_ptr_array_add(options, g_strdup_printf("-DLQ_NVRTC=%d", 100 * major + minor));
  const char *const always[] = { "--std=c++17", "--fmad=false", "--prec-div=false", "--ftz=true",
                                 "--ptxas-options=-v" };
  for (size_t i = 0; i < G_N_ELEMENTS(always); i++) g_ptr_array_add(options, g_strdup(always[i]));
  if (100 * major + minor >= FIRST_WITH_MINIMAL) g_ptr_array_add(options, g_strdup("--minimal"));
  return options;
}

lq_status cuda_jit_init(cuda_device *gpu) {
  LQ_TRY(cuda_open_nvrtc(gpu->base.host, &gpu->api));
  g_autoptr(GPtrArray) options = compiler_options(gpu);
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  for (guint i = 0; i < options->len; i++) g_checksum_update(checksum, g_ptr_array_index(options, i), -1);
  for (int i = 0; i < cuda_source_count; i++) g_checksum_update(checksum, (const guchar *)cuda_source_texts[i], -1);
  gpu->compiler_key = g_strdup(g_checksum_get_string(checksum));
  gpu->cache_folder = cuda_cache_folder(gpu->base.host);
  gpu->kernels = g_hash_table_new_full(variant_hash, variant_equal, g_free, NULL);
  return LQ_OK;
}

void cuda_jit_clear(cuda_device *gpu) {
  if (!gpu->kernels) return;
  GHashTableIter iterator;
  void *kernel = NULL;
  g_hash_table_iter_init(&iterator, gpu->kernels);
  while (g_hash_table_iter_next(&iterator, NULL, &kernel)) kernel_free(gpu, kernel);
  g_hash_table_unref(gpu->kernels);
  g_free(gpu->compiler_key);
  g_free(gpu->cache_folder);
}

/* An initialiser. Zeros at the end are left out, so @p bytes may be those of a union with larger members. */
static void write_ints(GString *source, const void *constants, size_t bytes) {
  const int *ints = constants;
  size_t count = bytes / sizeof(int);
  while (count > 0 && ints[count - 1] == 0) count--;
  g_string_append(source, " = {");
  for (size_t i = 0; i < count; i++) g_string_append_printf(source, "%d,", ints[i]);
  g_string_append(source, "};\n");
}

static void write_fixed(GString *source, const lq_fixed *fixed, const char *family) {
  const size_t common = offsetof(lq_fixed, hop);
  g_string_append(source, "static __device__ constexpr lq_fixed lq_this_case() {\nlq_fixed fixed");
  write_ints(source, fixed, common);
  if (family) {
    g_string_append_printf(source, "fixed.%s", family);
    write_ints(source, (const char *)fixed + common, sizeof *fixed - common);
  }
  g_string_append(source, "return fixed;\n}\nstatic __device__ constexpr lq_fixed lq_constants = lq_this_case();\n");
}

static char *write_source(const cuda_device *gpu, const variant *v) {
  const int sums = v->source ? v->fixed.portable.sums : v->fixed.tuned.sums;
  const int maxima = v->source ? v->fixed.portable.maxima : v->fixed.tuned.maximum;
  GString *source = g_string_new(NULL);
  g_string_append_printf(
    source,
    "/* %s */\n#define LQ_BITS %d\n#define LQ_THREADS %d\n#define LQ_SUMS %d\n#define LQ_MAXIMA %d\n"
    "#define LQ_FUNCTION %s%s\n",
    gpu->compiler_key, v->bits, v->threads, sums, maxima, v->name, v->source ? "_item" : "");
  if (v->blocks)
    g_string_append_printf(source, "#define LQ_BOUNDS __launch_bounds__(LQ_THREADS, %d)\n", v->blocks);
  else
    g_string_append(source, "#define LQ_BOUNDS __launch_bounds__(LQ_THREADS)\n");
  g_string_append(source, "#include \"cuda/kernel/real.cuh\"\n#include \"cuda/kernel/record.cuh\"\n");
  if (v->source) {
    g_string_append(source, "static __device__ constexpr lq_call_constants lq_constants");
    write_ints(source, &v->fixed.portable, sizeof v->fixed.portable);
    g_string_append_printf(source, "%s\n#line 1\n%s\n#include \"cuda/kernel/portable.cuh\"\n", v->prelude, v->source);
  } else {
    const char *file = g_strrstr(v->file, "plugins/");
    g_string_append(source, "#include \"site/kernel/call.h\"\n");
    write_fixed(source, &v->fixed.tuned, v->family);
    g_string_append_printf(source, "#include \"%s\"\n", file ? file + strlen("plugins/") : v->file);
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

static lq_status compile_program(const cuda_device *gpu, nvrtcProgram program, const variant *v, GBytes **out) {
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
                      "NVRTC cannot compile the kernel %s for sm_%d (%s): %s", v->name, gpu->architecture,
                      gpu->api.nvrtcGetErrorString(result), log);
  char *cubin = g_malloc0(bytes);
  gpu->api.nvrtcGetCUBIN(program, cubin);
  *out = g_bytes_new_take(cubin, bytes);
  host->log(host, LQ_LOG_VERBOSE, "compiled %s/%d in %.2f s: %d registers, %d bytes of stack, %d spilled", v->name,
            v->stored_bits ? v->stored_bits : v->bits, lq_seconds() - start, reported(log, " registers"),
            reported(log, " bytes stack frame"), reported(log, " bytes spill stores"));
  return LQ_OK;
}

static lq_status compile(const cuda_device *gpu, const char *source, const variant *v, GBytes **out) {
  nvrtcProgram program = NULL;
  const nvrtcResult result =
    gpu->api.nvrtcCreateProgram(&program, source, "kernel.cu", cuda_source_count, cuda_source_texts, cuda_source_names);
  if (result != NVRTC_SUCCESS)
    return gpu->base.host->fail(LQ_ERR_DEVICE, "NVRTC cannot start: %s", gpu->api.nvrtcGetErrorString(result));
  const lq_status status = compile_program(gpu, program, v, out);
  gpu->api.nvrtcDestroyProgram(&program);
  return status;
}

static lq_status load(cuda_device *gpu, GBytes *cubin, cuda_kernel *kernel) {
  CUDA_TRY(gpu, cuModuleLoadData, &kernel->module, g_bytes_get_data(cubin, NULL));
  const lq_status status = CUDA_CALL(gpu, cuModuleGetFunction, &kernel->function, kernel->module, "lq_entry");
  if (status != LQ_OK) gpu->api.cuModuleUnload(g_steal_pointer(&kernel->module));
  return status;
}

static lq_status build(cuda_device *gpu, const variant *v, cuda_kernel *kernel) {
  g_autofree char *source = write_source(gpu, v);
  kernel->name = v->name;
  kernel->key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, source, -1);
  g_autoptr(GBytes) cached = cuda_cache_read(gpu, kernel->key, "cubin");
  if (cached && load(gpu, cached, kernel) == LQ_OK) return LQ_OK; /* an entry that the driver refuses is a miss too */
  g_autoptr(GBytes) cubin = NULL;
  LQ_TRY(compile(gpu, source, v, &cubin));
  if (!cuda_cache_write(gpu, kernel->key, "cubin", g_bytes_get_data(cubin, NULL), g_bytes_get_size(cubin)) &&
      gpu->rehearsal)
    return gpu->base.host->fail(
      LQ_ERR_OUTPUT, "the kernel cache cannot be written; set LATTIQ_CACHE to a folder that only you can write to");
  return load(gpu, cubin, kernel);
}

static lq_status find_or_build(cuda_device *gpu, const variant *wanted, cuda_kernel **out) {
  *out = g_hash_table_lookup(gpu->kernels, wanted);
  if (*out) return LQ_OK;
  const double start = lq_seconds();
  cuda_kernel *kernel = g_new0(cuda_kernel, 1);
  const lq_status status = build(gpu, wanted, kernel);
  gpu->base.preparing_seconds += lq_seconds() - start;
  if (status != LQ_OK) {
    kernel_free(gpu, kernel);
    return status;
  }
  variant *key = g_new(variant, 1);
  memcpy(key, wanted, sizeof *key);
  g_hash_table_insert(gpu->kernels, key, kernel);
  *out = kernel;
  return LQ_OK;
}

static void start_variant(variant *v, const char *name, int bits, int threads, int blocks) {
  memset(v, 0, sizeof *v);
  v->name = name;
  v->bits = bits;
  v->threads = threads;
  v->blocks = blocks;
}

lq_status cuda_kernel_for(cuda_device *gpu, const lq_launch *launch, bool own_entry, cuda_kernel **out) {
  variant wanted;
  start_variant(&wanted, launch->kernel->name, launch->bits, launch->threads, launch->blocks);
  wanted.file = launch->kernel->file;
  wanted.family = launch->kernel->family;
  wanted.stored_bits = launch->stored_bits;
  wanted.own_entry = own_entry;
  wanted.fixed.tuned = launch->fixed;
  return find_or_build(gpu, &wanted, out);
}

lq_status cuda_portable_kernel_for(cuda_device *gpu, const lq_kernel_call *call, int threads, cuda_kernel **out) {
  variant wanted;
  start_variant(&wanted, call->kernel->name, call->constants.bits, threads, call->blocks);
  wanted.stored_bits = call->constants.format[0].precision;
  wanted.prelude = call->prelude;
  wanted.source = call->kernel->source;
  wanted.fixed.portable = call->constants;
  return find_or_build(gpu, &wanted, out);
}
