/* Compiling and launching. */
#include "opencl.h"

#include <stdlib.h>
#include <string.h>

struct lq_program {
  cl_program program;
  cl_kernel kernel;
};

/* The far tails of a point source underflow, and denormal arithmetic is slow. Without -w some compilers print. */
const char opencl_options[] = "-cl-std=CL1.2 -cl-denorms-are-zero -w";

void opencl_unload(lq_device *device, lq_program *program) {
  (void)device;
  if (program->kernel) clReleaseKernel(program->kernel);
  clReleaseProgram(program->program);
  free(program);
}

static lq_status report_log(const lq_device *device, const char *name, cl_program program) {
  size_t bytes = 0;
  clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
  char *log = device->host->allocate(bytes + 1, 1);
  if (!log) return LQ_ERR_MEMORY;
  clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
  device->host->fail(LQ_ERR_DEVICE, "OpenCL cannot compile the kernel %s: %s", name, log);
  free(log);
  return LQ_ERR_DEVICE;
}

/* Takes @p program over. */
static lq_status build(lq_device *device, const char *name, cl_program program, lq_program **out) {
  lq_program *built = device->host->allocate(1, sizeof *built);
  if (!built) {
    clReleaseProgram(program);
    return LQ_ERR_MEMORY;
  }
  built->program = program;
  cl_int error = clBuildProgram(program, 1, &device->id, opencl_options, NULL, NULL);
  if (error == CL_SUCCESS) built->kernel = clCreateKernel(program, "lq_entry", &error);
  const lq_status status = error == CL_BUILD_PROGRAM_FAILURE ? report_log(device, name, program)
                                                             : opencl_check(device, error, "clBuildProgram");
  if (status == LQ_OK)
    *out = built;
  else
    opencl_unload(device, built);
  return status;
}

static void *binary_of(cl_program program, size_t *bytes) {
  if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof *bytes, bytes, NULL) != CL_SUCCESS) return NULL;
  void *binary = *bytes ? malloc(*bytes) : NULL;
  if (!binary || clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL) == CL_SUCCESS)
    return binary;
  free(binary);
  return NULL;
}

lq_status opencl_compile(lq_device *device, const char *name, const char *source, lq_program **out, void **binary,
                         size_t *bytes) {
  cl_int error = CL_SUCCESS;
  cl_program program = clCreateProgramWithSource(device->context, 1, &source, NULL, &error);
  OPENCL_TRY(opencl_check(device, error, "clCreateProgramWithSource"));
  OPENCL_TRY(build(device, name, program, out));
  *binary = binary_of(program, bytes);
  device->host->log(device->host, LQ_LOG_VERBOSE, "compiled %s", name);
  return LQ_OK;
}

lq_status opencl_load(lq_device *device, const void *binary, size_t bytes, lq_program **out) {
  const unsigned char *contents = binary;
  cl_int error = CL_SUCCESS;
  cl_program program = clCreateProgramWithBinary(device->context, 1, &device->id, &bytes, &contents, NULL, &error);
  OPENCL_TRY(opencl_check(device, error, "clCreateProgramWithBinary"));
  return build(device, "from the cache", program, out);
}

static lq_status pass_buffer(const lq_device *device, cl_kernel kernel, int index, uint64_t *address) {
  cl_mem memory = NULL;
  size_t offset = 0;
  OPENCL_TRY(opencl_resolve(device, *address, &memory, &offset));
  *address = offset;
  return opencl_check(device, clSetKernelArg(kernel, (cl_uint)index, sizeof(cl_mem), (const void *)&memory),
                      "clSetKernelArg");
}

/* A struct of arguments cannot hold buffers. It gets their offsets, and the entry point puts the addresses together. */
lq_status opencl_launch(lq_device *device, lq_program *program, const lq_driver_launch *launch) {
  enum { MOST_WORDS = 512 };
  uint64_t words[MOST_WORDS];
  uint64_t constants = (uintptr_t)launch->constants;
  const size_t bytes = (size_t)launch->words * sizeof *words;
  const size_t threads = launch->groups * device->group;
  if (launch->words > MOST_WORDS) return opencl_check(device, CL_INVALID_ARG_SIZE, launch->name);
  memcpy(words, launch->arguments, bytes);
  OPENCL_TRY(pass_buffer(device, program->kernel, 1, &constants));
  for (int i = 0; i < launch->addresses; i++)
    OPENCL_TRY(pass_buffer(device, program->kernel, 2 + i, &words[launch->address_words[i]]));
  cl_int error = clSetKernelArg(program->kernel, 0, bytes, words);
  if (error == CL_SUCCESS)
    error = clEnqueueNDRangeKernel(device->queue, program->kernel, 1, NULL, &threads, &device->group, 0, NULL, NULL);
  return opencl_check(device, error == CL_SUCCESS ? clFlush(device->queue) : error, launch->name);
}
