/* The cpu plugin, except that PoCL compiles and runs the portable kernels. Its device shares the host's addresses, so
 * fields stay where the cpu plugin has them. This is a test of the kernels' dialect, and no backend for real work.
 * dialect.sh builds it, and gives the paths of the cpu plugin and of backend.cl in the environment. */
#include "site/host/backend.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <lattiq/plugin.h>

/* Tests open many devices, and compiling is slow. So they share all this, for the life of the process. */
static struct {
  char *definitions; /* the text of backend.cl */
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;
  GHashTable *programs; /* by their source and arithmetic */
  GHashTable *kernels;  /* by their name too */
} shared;

static const lq_plugin *cpu;

typedef struct _cl_mem cl_buffer;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cl_buffer, clReleaseMemObject)

static lq_status check(const lq_host *host, cl_int error, const char *what) {
  return error == CL_SUCCESS ? LQ_OK : host->fail(LQ_ERR_DEVICE, "OpenCL error %d in %s", error, what);
}

static cl_device_id find_device(void) {
  cl_platform_id platforms[16];
  cl_uint count = 0;
  if (clGetPlatformIDs(G_N_ELEMENTS(platforms), platforms, &count) != CL_SUCCESS) return NULL;
  for (size_t i = 0; i < MIN(count, G_N_ELEMENTS(platforms)); i++) {
    char name[256] = "";
    cl_device_id device = NULL;
    clGetPlatformInfo(platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
    if (strcmp(name, "Portable Computing Language") == 0 &&
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL) == CL_SUCCESS)
      return device;
  }
  return NULL;
}

static lq_status start(const lq_host *host) {
  if (shared.kernels) return LQ_OK;
  cl_int error = CL_SUCCESS;
  if (!g_file_get_contents(g_getenv("DIALECT_DEFINITIONS"), &shared.definitions, NULL, NULL))
    return host->fail(LQ_ERR_INPUT, "DIALECT_DEFINITIONS must be the path of backend.cl");
  shared.device = find_device();
  if (!shared.device) return host->fail(LQ_ERR_DEVICE, "OpenCL has no CPU device of PoCL; install pocl-opencl-icd");
  shared.context = clCreateContext(NULL, 1, &shared.device, NULL, NULL, &error);
  LQ_TRY(check(host, error, "clCreateContext"));
  shared.queue = clCreateCommandQueue(shared.context, shared.device, 0, &error);
  LQ_TRY(check(host, error, "clCreateCommandQueue"));
  shared.programs = g_hash_table_new(g_str_hash, g_str_equal);
  shared.kernels = g_hash_table_new(g_str_hash, g_str_equal);
  return LQ_OK;
}

/* One program has all the kernels of a source. PoCL makes the machine code of each when it first runs. */
static char *program_text(const lq_kernel_call *call) {
  g_autoptr(GRegex) pattern = g_regex_new("\\bLQ_KERNEL\\((\\w+)\\)", 0, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  GString *text = g_string_new(NULL);
  g_string_printf(text, "#define LQ_BITS %d\n%s%s\n#line 1\n%s\n", call->constants.bits, shared.definitions,
                  call->prelude, call->kernel->source);
  for (g_regex_match(pattern, call->kernel->source, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_autofree char *name = g_match_info_fetch(match, 1);
    g_string_append_printf(text, "ENTRY(%s)\n", name);
  }
  return g_string_free(text, FALSE);
}

static lq_status report_build(const lq_host *host, const lq_kernel_call *call, cl_program program) {
  size_t bytes = 0;
  clGetProgramBuildInfo(program, shared.device, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
  g_autofree char *log = g_malloc0(bytes + 1);
  clGetProgramBuildInfo(program, shared.device, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
  clReleaseProgram(program);
  return host->fail(LQ_ERR_DEVICE, "PoCL cannot compile the file of the kernel %s: %s", call->kernel->name, log);
}

static lq_status find_program(const lq_host *host, const lq_kernel_call *call, cl_program *out) {
  g_autofree char *key = g_strdup_printf("%p %d", (const void *)call->kernel->source, call->constants.bits);
  *out = g_hash_table_lookup(shared.programs, key);
  if (*out) return LQ_OK;
  g_autofree char *text = program_text(call);
  cl_int error = CL_SUCCESS;
  *out = clCreateProgramWithSource(shared.context, 1, (const char *[]){ text }, NULL, &error);
  LQ_TRY(check(host, error, "clCreateProgramWithSource"));
  if (clBuildProgram(*out, 1, &shared.device, "-cl-std=CL1.2 -Werror -cl-opt-disable", NULL, NULL) != CL_SUCCESS)
    return report_build(host, call, *out);
  g_hash_table_insert(shared.programs, g_steal_pointer(&key), *out);
  return LQ_OK;
}

static lq_status find_kernel(const lq_host *host, const lq_kernel_call *call, cl_kernel *out) {
  g_autofree char *key = g_strdup_printf("%p %d", (const void *)call->kernel, call->constants.bits);
  *out = g_hash_table_lookup(shared.kernels, key);
  if (*out) return LQ_OK;
  g_autofree char *entry = g_strconcat(call->kernel->name, "_entry", NULL);
  cl_program program = NULL;
  cl_int error = CL_SUCCESS;
  LQ_TRY(find_program(host, call, &program));
  *out = clCreateKernel(program, entry, &error);
  LQ_TRY(check(host, error, "clCreateKernel"));
  g_hash_table_insert(shared.kernels, g_steal_pointer(&key), *out);
  g_print("PoCL runs %s in %d bits\n", call->kernel->name, call->constants.bits); /* dialect.sh reads this */
  return LQ_OK;
}

/* Make a copy of the host's bytes the kernel's argument number @p index. */
static lq_status pass_copy(const lq_host *host, cl_kernel kernel, cl_uint index, const void *data, size_t bytes,
                           cl_buffer **out) {
  cl_int error = CL_SUCCESS;
  *out = clCreateBuffer(shared.context, CL_MEM_COPY_HOST_PTR, bytes, (void *)data, &error);
  LQ_TRY(check(host, error, "clCreateBuffer"));
  return check(host, clSetKernelArg(kernel, index, sizeof(cl_mem), (const void *)out), "clSetKernelArg");
}

static void add_terms(const lq_kernel_call *call, const double *terms, double *sums) {
  const lq_call_constants *fixed = &call->constants;
  for (long bin = 0; bin < call->values.bins; bin++)
    for (int k = 0; k < fixed->sums; k++) {
      double total = 0;
      for (int item = 0; item < call->values.items; item++) {
        const double term = terms[(bin * call->values.items + item) * fixed->sums + k];
        total = k < fixed->maxima ? MAX(total, term) : total + term;
      }
      sums[bin * fixed->sums + k] = total;
    }
}

static lq_status run(lq_device *device, const lq_kernel_call *call, double *sums) {
  const lq_host *host = device->host;
  const size_t items = (size_t)call->values.bins * (size_t)call->values.items;
  const size_t group = 1; /* PoCL compiles again for each size of a group */
  const size_t bytes = MAX(1, items * (size_t)call->constants.sums) * sizeof(double);
  g_autofree double *terms = g_malloc0(bytes);
  g_autoptr(cl_buffer) constants = NULL;
  g_autoptr(cl_buffer) addresses = NULL;
  g_autoptr(cl_buffer) results = NULL;
  cl_kernel kernel = NULL;
  LQ_TRY(find_kernel(host, call, &kernel));
  LQ_TRY(pass_copy(host, kernel, 0, &call->constants, sizeof call->constants, &constants));
  LQ_TRY(check(host, clSetKernelArg(kernel, 1, sizeof call->values, &call->values), "clSetKernelArg"));
  LQ_TRY(pass_copy(host, kernel, 2, (const void *)call->address, sizeof call->address, &addresses));
  LQ_TRY(pass_copy(host, kernel, 3, terms, bytes, &results));
  LQ_TRY(check(host, clEnqueueNDRangeKernel(shared.queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL),
               call->kernel->name));
  LQ_TRY(check(host, clEnqueueReadBuffer(shared.queue, results, CL_TRUE, 0, bytes, terms, 0, NULL, NULL),
               "clEnqueueReadBuffer"));
  add_terms(call, terms, sums);
  return LQ_OK;
}

static lq_status open_device(const lq_host *host, const lq_device_options *options, lq_device_info *info,
                             lq_device **out) {
  LQ_TRY(start(host));
  return cpu->device->open(host, options, info, out);
}

static lq_plugin plugin;
static lq_device_ops device_ops;
static lq_kernel_ops kernel_ops;

static const void *table(const char *name) {
  return strcmp(name, LQ_TABLE_KERNEL) == 0 ? &kernel_ops : cpu->table(name);
}

const lq_plugin *lq_plugin_entry(void) {
  void *library = dlopen(g_getenv("DIALECT_CPU_PLUGIN"), RTLD_NOW);
  const lq_plugin *(*entry)(void) = library ? (const lq_plugin *(*)(void))dlsym(library, "lq_plugin_entry") : NULL;
  if (!entry) return NULL;
  cpu = entry();
  device_ops = *cpu->device;
  device_ops.open = open_device;
  kernel_ops = *(const lq_kernel_ops *)cpu->table(LQ_TABLE_KERNEL);
  kernel_ops.run = run;
  plugin = *cpu;
  plugin.name = "pocl";
  plugin.priority = 0;
  plugin.device = &device_ops;
  plugin.table = table;
  return &plugin;
}
