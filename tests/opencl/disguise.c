/* Preloaded, this makes PoCL's device look as DISGUISE says: a "gpu", one with "no-doubles", or both; or it gives the
 * compiler a "mistake"; or it has "no-binaries" of its programs. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static int has(const char *word) {
  const char *words = getenv("DISGUISE");
  return words && strstr(words, word);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the headers' are reserved or long */
int glob(const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *found) {
  return REAL(glob)(has("gpu") && strcmp(pattern, "/dev/kfd") == 0 ? "/dev/null" : pattern, flags, on_error, found);
}

cl_int clGetDeviceInfo(cl_device_id id, cl_device_info what, size_t room, void *value, size_t *bytes) {
  const cl_int error = REAL(clGetDeviceInfo)(id, what, room, value, bytes);
  if (value && what == CL_DEVICE_TYPE && has("gpu")) *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
  if (value && what == CL_DEVICE_DOUBLE_FP_CONFIG && has("no-doubles")) *(cl_device_fp_config *)value = 0;
  return error;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts, const size_t *lengths,
                                     cl_int *error) {
  const char *wrong = "__kernel void lq_entry(void) { an_unknown_name = 1; }";
  return REAL(clCreateProgramWithSource)(context, count, has("mistake") ? &wrong : texts, lengths, error);
}

cl_int clGetProgramInfo(cl_program program, cl_program_info what, size_t room, void *value, size_t *bytes) {
  if (what == CL_PROGRAM_BINARY_SIZES && has("no-binaries")) return CL_INVALID_VALUE;
  return REAL(clGetProgramInfo)(program, what, room, value, bytes);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
