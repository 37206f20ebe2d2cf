/* The cuda plugin as a guest in a program that has a CUDA context, a stream and kernels of its own. */
#include "cuda/gpu.h"
#include "tests/support/fixture.h"

#include <dlfcn.h>

enum { THREADS = 32 };

static const char own_source[] =
  "struct work { int *data; };\n"
  "extern \"C\" __global__ void lq_entry(const work w) { w.data[threadIdx.x] += threadIdx.x; }";

typedef struct program {
  cuda_api api;
  CUresult (*create)(CUcontext *, unsigned, CUdevice);
  CUresult (*destroy)(CUcontext);
  int gpus;
  CUdevice last; /* which is not lattiq's own choice, if there are several */
} program;

static bool start_program(program *own) {
  const lq_host *host = &test_context()->host;
  if (cuda_open_driver(host, &own->api) != LQ_OK || cuda_open_nvrtc(host, &own->api) != LQ_OK) return false;
  void *driver = dlopen("libcuda.so.1", RTLD_NOW);
  *(void **)&own->create = dlsym(driver, "cuCtxCreate_v2");
  *(void **)&own->destroy = dlsym(driver, "cuCtxDestroy_v2");
  return own->create && own->destroy && own->api.cuDeviceGetCount(&own->gpus) == CUDA_SUCCESS &&
         own->api.cuDeviceGet(&own->last, own->gpus - 1) == CUDA_SUCCESS;
}

static CUcontext current_context(const program *own) {
  CUcontext context = NULL;
  CU_ASSERT_EQUAL(own->api.cuCtxGetCurrent(&context), CUDA_SUCCESS);
  return context;
}

static CUfunction own_kernel(const cuda_api *api, CUdevice gpu) {
  int major = 0;
  int minor = 0;
  size_t bytes = 0;
  nvrtcProgram source = NULL;
  CUmodule module = NULL;
  CUfunction function = NULL;
  api->cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, gpu);
  api->cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, gpu);
  g_autofree char *option = g_strdup_printf("--gpu-architecture=sm_%d%d", major, minor);
  api->nvrtcCreateProgram(&source, own_source, "own.cu", 0, NULL, NULL);
  CU_ASSERT_EQUAL(api->nvrtcCompileProgram(source, 1, (const char *[]){ option }), NVRTC_SUCCESS);
  api->nvrtcGetCUBINSize(source, &bytes);
  g_autofree char *cubin = g_malloc0(bytes + 1);
  api->nvrtcGetCUBIN(source, cubin);
  api->nvrtcDestroyProgram(&source);
  CU_ASSERT_EQUAL(api->cuModuleLoadData(&module, cubin), CUDA_SUCCESS);
  CU_ASSERT_EQUAL(api->cuModuleGetFunction(&function, module, "lq_entry"), CUDA_SUCCESS);
  return function;
}

static lq_status measure_unit_links(lq_context *context) {
  g_autoptr(lq_gauge) gauge = NULL;
  double plaquette = 0;
  LQ_TRY(lq_gauge_new(context, (const int[]){ 4, 4, 4, 4 }, NULL, &gauge));
  LQ_TRY(lq_gauge_plaquette(gauge, &plaquette, NULL, NULL));
  CU_ASSERT_EQUAL(plaquette, 1);
  return LQ_OK;
}

static const cuda_device *gpu_of(const lq_context *context) { return (const cuda_device *)context->backend.device; }

#define START_OR_SKIP(own)                                                                                             \
  do {                                                                                                                 \
    SKIP_UNLESS_ALONE();                                                                                               \
    if (strcmp(lq_context_backend(test_context()), "cuda") != 0) SKIP("it needs the cuda backend");                    \
    CU_ASSERT_FATAL(start_program(own));                                                                               \
  } while (0)

TEST(cuda_guest, leaves_a_thread_without_a_context_so) {
  program own;
  START_OR_SKIP(&own);
  MUST(measure_unit_links(test_context()));
  CU_ASSERT_PTR_NULL(current_context(&own));
}

/* One lattiq context is older than the program's own, and the other adopts that. */
TEST(cuda_guest, runs_between_the_programs_own_kernels) {
  program own;
  START_OR_SKIP(&own);
  const cuda_api *api = &own.api;
  CUcontext context = NULL;
  CUstream stream = NULL;
  CUdeviceptr data = 0;
  int got[THREADS] = { 0 };
  CU_ASSERT_FATAL(own.create(&context, 0, own.last) == CUDA_SUCCESS);
  CU_ASSERT(!api->cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING) && !api->cuMemAlloc(&data, sizeof got) &&
            !api->cuMemsetD8Async(data, 0, sizeof got, stream));
  CUfunction kernel = own_kernel(api, own.last);
  lq_context *adopting = NULL;
  MUST(lq_context_new(&(lq_context_options){ sizeof(lq_context_options), .backend = "cuda" }, &adopting));
  CU_ASSERT(gpu_of(adopting)->context == context && gpu_of(adopting)->handle == own.last);
  CU_ASSERT(gpu_of(test_context())->context != context);
  for (int turn = 0; turn < 3; turn++) {
    CU_ASSERT_EQUAL(api->cuLaunchKernel(kernel, 1, 1, 1, THREADS, 1, 1, 0, stream, (void *[]){ &data }, NULL), 0);
    if (turn < 2)
      MUST(measure_unit_links(turn ? adopting : test_context()));
    else
      lq_context_free(adopting);
    CU_ASSERT(current_context(&own) == context);
  }
  CU_ASSERT(!api->cuMemcpyDtoHAsync(got, data, sizeof got, stream) && !api->cuStreamSynchronize(stream));
  for (int i = 0; i < THREADS; i++) CU_ASSERT_EQUAL(got[i], 3 * i);
  CU_ASSERT(!api->cuMemFree(data) && !api->cuStreamDestroy(stream) && !own.destroy(context));
  CU_ASSERT_PTR_NULL(current_context(&own));
}

/* The program works in a primary context, as one that uses CUDA's runtime does. */
TEST(cuda_guest, takes_the_gpu_that_is_given_before_the_programs) {
  program own;
  START_OR_SKIP(&own);
  CUcontext primary = NULL;
  CU_ASSERT_FATAL(!own.api.cuDevicePrimaryCtxRetain(&primary, own.last) && !own.api.cuCtxPushCurrent(primary));
  lq_context *context = NULL;
  lq_context_options options = { sizeof options, .backend = "cuda", .device = own.gpus, .device_given = true };
  REFUSED(lq_context_new(&options, &context), LQ_ERR_ARGUMENT, "there is no GPU");
  for (options.device = 0; options.device < own.gpus; options.device++) {
    CUdevice wanted = 0;
    own.api.cuDeviceGet(&wanted, options.device);
    MUST(lq_context_new(&options, &context));
    CU_ASSERT(gpu_of(context)->handle == wanted && (gpu_of(context)->context == primary) == (wanted == own.last));
    CU_ASSERT_EQUAL(lq_context_cuda_device(context), options.device);
    MUST(measure_unit_links(context));
    lq_context_free(context);
    CU_ASSERT(current_context(&own) == primary);
  }
  CU_ASSERT(!own.api.cuCtxPopCurrent(&primary) && !own.api.cuDevicePrimaryCtxRelease(own.last));
  CU_ASSERT_PTR_NULL(current_context(&own));
}

/* The program's stream is still clearing the memory when it would be read, unless lattiq waits for it. */
TEST(cuda_guest, waits_for_the_programs_own_stream) {
  enum { BYTES = 1 << 22, TURNS = 100 };
  program own;
  START_OR_SKIP(&own);
  const cuda_api *api = &own.api;
  g_autoptr(lq_device_memory) memory = NULL;
  CUstream stream = NULL;
  CUcontext left = NULL;
  unsigned char got = 0;
  MUST(lq_device_memory_new(test_context(), BYTES, &memory));
  CU_ASSERT(!api->cuCtxPushCurrent(gpu_of(test_context())->context) &&
            !api->cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  for (int turn = 1; turn <= TURNS; turn++)
    CU_ASSERT(!api->cuMemsetD8Async(cuda_address(lq_device_memory_pointer(memory)), turn, BYTES, stream));
  CU_ASSERT(!api->cuCtxPopCurrent(&left));
  MUST(lq_context_wait_for_device(test_context()));
  CU_ASSERT_PTR_NULL(current_context(&own));
  MUST(lq_device_memory_read(memory, BYTES - 1, 1, &got));
  CU_ASSERT_EQUAL(got, TURNS);
  CU_ASSERT(!api->cuCtxPushCurrent(left) && !api->cuStreamDestroy(stream) && !api->cuCtxPopCurrent(&left));
}
