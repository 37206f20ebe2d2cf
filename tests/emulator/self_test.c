/* The emulator must run a kernel as a GPU would, and catch the mistakes that it is there to catch. */
#include <CUnit/Basic.h>
#include <cuda.h>
#include <glib.h>
#include <nvrtc.h>
#include <sys/wait.h>
#include <unistd.h>

#define OK(call) CU_ASSERT_EQUAL_FATAL(call, 0)

typedef enum { NO_MISTAKE, WRITE_PAST_THE_END, SKIP_A_SHUFFLE } mistake;

typedef struct arguments {
  CUdeviceptr total;
  mistake mistake;
} arguments;

enum { BLOCKS = 3, THREADS = 96, ITEMS = BLOCKS * THREADS, SUM = ITEMS * (ITEMS - 1) / 2 };

static const char header[] = "struct arguments { double *total; int mistake; };";
static const char source[] = "#include \"in/memory.h\"\n"
                             "extern \"C\" __global__ void lq_entry(const __grid_constant__ arguments args) {\n"
                             "  extern __shared__ char lq_shared[];\n"
                             "  __shared__ double sum;\n"
                             "  double *part = (double *)lq_shared, v = blockIdx.x * blockDim.x + threadIdx.x;\n"
                             "  if (args.mistake != 2 || threadIdx.x != 5)\n"
                             "    for (int step = HALF_WARP; step > 0; step /= 2) v += __shfl_xor_sync(~0U, v, step);\n"
                             "  part[threadIdx.x / 32] = v;\n"
                             "  __syncthreads();\n"
                             "  if (threadIdx.x == 40) sum = part[0] + part[1] + part[2];\n"
                             "  __syncthreads();\n"
                             "  if (threadIdx.x == 0) atomicAdd(args.total + (args.mistake == 1), sum);\n"
                             "  if (args.mistake == 1) args.total[1] = 0;\n"
                             "}";

static char *image;
static CUmodule module;
static CUfunction kernel;
static CUstream stream;
static CUdeviceptr total;

static void compile(void) {
  nvrtcProgram program = NULL;
  size_t bytes = 0;
  OK(nvrtcCreateProgram(&program, source, "sum", 1, (const char *[]){ header }, (const char *[]){ "in/memory.h" }));
  CU_ASSERT_EQUAL(nvrtcCompileProgram(program, 0, NULL), NVRTC_ERROR_COMPILATION);
  OK(nvrtcGetProgramLogSize(program, &bytes));
  g_autofree char *log = g_malloc(bytes);
  OK(nvrtcGetProgramLog(program, log));
  CU_ASSERT(strstr(log, "HALF_WARP") != NULL);
  OK(nvrtcCompileProgram(program, 2, (const char *[]){ "-arch=sm_90", "-DHALF_WARP=16" }));
  OK(nvrtcGetCUBINSize(program, &bytes));
  image = g_malloc(bytes);
  OK(nvrtcGetCUBIN(program, image));
  OK(nvrtcDestroyProgram(&program));
}

static void start(void) {
  CUcontext context = NULL;
  CU_ASSERT_PTR_NOT_NULL_FATAL(image);
  OK(cuInit(0));
  OK(cuDevicePrimaryCtxRetain(&context, 0));
  OK(cuCtxSetCurrent(context));
  OK(cuModuleLoadData(&module, image));
  OK(cuModuleGetFunction(&kernel, module, "lq_entry"));
  OK(cuStreamCreate(&stream, 0));
  OK(cuMemAlloc(&total, sizeof(double)));
  OK(cuMemsetD8Async(total, 0, sizeof(double), stream));
}

static CUresult stop(void) {
  cuModuleUnload(module);
  cuStreamDestroy(stream);
  const CUresult result = cuMemFree(total);
  cuDevicePrimaryCtxRelease(0);
  return result;
}

static CUresult launch(CUdeviceptr into, mistake made) {
  arguments args = { into, made };
  return cuLaunchKernel(kernel, BLOCKS, 1, 1, THREADS, 1, 1, 3 * sizeof(double), stream, (void *[]){ &args }, NULL);
}

static double read_total(void) {
  double value = -1;
  CU_ASSERT_EQUAL(cuMemcpyDtoHAsync(&value, total, sizeof value, stream), CUDA_SUCCESS);
  return value;
}

static void graphs_replay_a_reduction(void) {
  CUgraph graph = NULL;
  CUgraphExec ready = NULL;
  start();
  OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
  OK(launch(total, NO_MISTAKE));
  OK(cuStreamEndCapture(stream, &graph));
  OK(cuGraphInstantiateWithFlags(&ready, graph, 0));
  OK(cuGraphDestroy(graph));
  CU_ASSERT(read_total() == 0);
  OK(cuGraphLaunch(ready, stream));
  OK(cuGraphLaunch(ready, stream));
  CU_ASSERT(read_total() == 2 * SUM);
  OK(cuGraphExecDestroy(ready));
  OK(stop());
}

static void mistakes_are_caught(void) {
  CUgraph graph = NULL;
  start();
  OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
  CU_ASSERT_EQUAL(cuStreamSynchronize(stream), CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED);
  CU_ASSERT_EQUAL(cuStreamEndCapture(stream, &graph), CUDA_ERROR_STREAM_CAPTURE_INVALIDATED);
  CU_ASSERT_EQUAL(cuMemsetD8Async(total, 0, sizeof(double) + 1, stream), CUDA_ERROR_INVALID_VALUE);
  OK(launch(total, WRITE_PAST_THE_END));
  CU_ASSERT_EQUAL(stop(), CUDA_ERROR_ILLEGAL_ADDRESS);
  start();
  CU_ASSERT_EQUAL(launch(total, SKIP_A_SHUFFLE), CUDA_ERROR_LAUNCH_FAILED);
  CU_ASSERT_EQUAL(stop(), CUDA_ERROR_LAUNCH_FAILED);
}

static void processes_share_memory(void) {
  CUipcMemHandle handle;
  start();
  OK(launch(total, NO_MISTAKE));
  OK(cuIpcGetMemHandle(&handle, total));
  const pid_t child = fork();
  if (child == 0) {
    CUdeviceptr theirs = 0;
    _exit(cuIpcOpenMemHandle(&theirs, handle, 0) || launch(theirs, NO_MISTAKE) || cuIpcCloseMemHandle(theirs));
  }
  int status = -1;
  CU_ASSERT(waitpid(child, &status, 0) == child && status == 0);
  CU_ASSERT(read_total() == 2 * SUM);
  OK(stop());
}

int main(void) {
  if (CU_initialize_registry() != CUE_SUCCESS) return 1;
  CU_pSuite suite = CU_add_suite("emulator", NULL, NULL);
  CU_ADD_TEST(suite, compile);
  CU_ADD_TEST(suite, graphs_replay_a_reduction);
  CU_ADD_TEST(suite, mistakes_are_caught);
  CU_ADD_TEST(suite, processes_share_memory);
  CU_basic_run_tests();
  const unsigned failed = CU_get_number_of_tests_failed();
  printf("emulator: %u passed, %u failed\n", CU_get_number_of_tests_run() - failed, failed);
  CU_cleanup_registry();
  return failed > 0;
}
