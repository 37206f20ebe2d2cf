/* The emulated devices and their contexts, which share all that is in them, and errors. */
#include "driver.h"

struct CUctx_st {
  int users;
  CUdevice device;
};

enum { MOST_DEVICES = 8, DEEPEST_STACK = 8 };
static struct CUctx_st primary[MOST_DEVICES];
static int devices; /* 0 before cuInit() */
static CUresult fault;
static _Thread_local CUcontext current, below[DEEPEST_STACK];
static _Thread_local int depth;

CUresult emulator_refuse(CUresult result, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_printerr("emulator: %s\n", text);
  return result;
}

CUresult emulator_fault(CUresult result, const char *what) {
  fault = result;
  return emulator_refuse(result, "%s", what);
}

CUresult emulator_ready(void) {
  if (!current || current->users == 0) return emulator_refuse(CUDA_ERROR_INVALID_CONTEXT, "no context is current");
  return fault;
}

#define NAMED(result)                                                                                                  \
  { result, #result }
static const struct {
  CUresult result;
  const char *name;
} results[] = {
  NAMED(CUDA_SUCCESS),
  NAMED(CUDA_ERROR_CAPTURED_EVENT),
  NAMED(CUDA_ERROR_ILLEGAL_ADDRESS),
  NAMED(CUDA_ERROR_ILLEGAL_STATE),
  NAMED(CUDA_ERROR_INVALID_CONTEXT),
  NAMED(CUDA_ERROR_INVALID_DEVICE),
  NAMED(CUDA_ERROR_INVALID_HANDLE),
  NAMED(CUDA_ERROR_INVALID_IMAGE),
  NAMED(CUDA_ERROR_INVALID_VALUE),
  NAMED(CUDA_ERROR_LAUNCH_FAILED),
  NAMED(CUDA_ERROR_NOT_FOUND),
  NAMED(CUDA_ERROR_NOT_INITIALIZED),
  NAMED(CUDA_ERROR_NOT_SUPPORTED),
  NAMED(CUDA_ERROR_NO_DEVICE),
  NAMED(CUDA_ERROR_OUT_OF_MEMORY),
  NAMED(CUDA_ERROR_STREAM_CAPTURE_INVALIDATED),
  NAMED(CUDA_ERROR_STREAM_CAPTURE_ISOLATION),
  NAMED(CUDA_ERROR_STREAM_CAPTURE_UNJOINED),
  NAMED(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED),
};

CUresult cuGetErrorString(CUresult result, const char **name) {
  *name = NULL;
  for (size_t i = 0; i < G_N_ELEMENTS(results); i++)
    if (results[i].result == result) *name = results[i].name;
  return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuInit(unsigned flags G_GNUC_UNUSED) {
  g_auto(GStrv) visible =
    g_strsplit(g_getenv("CUDA_VISIBLE_DEVICES") ? g_getenv("CUDA_VISIBLE_DEVICES") : "0", ",", -1);
  devices = MIN((int)g_strv_length(visible), MOST_DEVICES);
  return devices > 0 ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

static CUresult check_device(CUdevice device) {
  if (devices == 0) return CUDA_ERROR_NOT_INITIALIZED;
  return device >= 0 && device < devices ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuDriverGetVersion(int *version) {
  *version = CUDA_VERSION;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count) {
  *count = devices;
  return check_device(0);
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  *device = ordinal;
  return check_device(ordinal);
}

CUresult cuDeviceGetName(char *name, int bytes, CUdevice device) {
  g_strlcpy(name, "Emulated GPU", (size_t)bytes);
  return check_device(device);
}

/* An H100. */
static const int attributes[CU_DEVICE_ATTRIBUTE_MAX] = {
  [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = 9,
  [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN] = EMULATOR_MAX_SHARED,
};

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  if (attribute >= CU_DEVICE_ATTRIBUTE_MAX) return CUDA_ERROR_INVALID_VALUE;
  *value = attributes[attribute];
  return check_device(device);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  EMULATOR_TRY(check_device(device));
  primary[device].users++;
  primary[device].device = device;
  *context = &primary[device];
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  EMULATOR_TRY(check_device(device));
  if (primary[device].users == 0)
    return emulator_refuse(CUDA_ERROR_INVALID_CONTEXT, "the context was released once too often");
  if (--primary[device].users == 0) fault = CUDA_SUCCESS;
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  current = context;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *active) {
  EMULATOR_TRY(check_device(device));
  *flags = 0;
  *active = primary[device].users > 0;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context) {
  *context = current;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device) {
  EMULATOR_TRY(emulator_ready());
  *device = current->device;
  return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context) {
  if (depth == DEEPEST_STACK) return emulator_refuse(CUDA_ERROR_INVALID_CONTEXT, "contexts are pushed and not popped");
  below[depth++] = current;
  current = context;
  return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context) {
  if (depth == 0) return emulator_refuse(CUDA_ERROR_INVALID_CONTEXT, "no context was pushed");
  *context = current;
  current = below[--depth];
  return CUDA_SUCCESS;
}

/* The form that every driver has, whatever cuda.h makes of the plain name. */
CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device);
CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags G_GNUC_UNUSED, CUdevice device) {
  EMULATOR_TRY(check_device(device));
  *context = g_new0(struct CUctx_st, 1);
  **context = (struct CUctx_st){ .users = 1, .device = device };
  return cuCtxPushCurrent(*context);
}

CUresult cuCtxDestroy(CUcontext context) {
  if (current == context) EMULATOR_TRY(cuCtxPopCurrent(&context));
  g_free(context);
  return CUDA_SUCCESS;
}
