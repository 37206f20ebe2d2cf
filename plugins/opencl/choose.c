/* Finding the devices, and choosing one. */
#include "opencl.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

enum { MOST_PLATFORMS = 16, MOST_DEVICES = 64 };

/* The order in which devices are numbered, and preferred. */
typedef enum device_kind { DISCRETE_GPU, OTHER_ACCELERATOR, INTEGRATED_GPU, PROCESSOR, KINDS } device_kind;

typedef struct device_list {
  cl_device_id id[MOST_DEVICES];
  int count;
} device_list;

const char *opencl_text(cl_device_id id, cl_device_info what, char text[OPENCL_TEXT_BYTES]) {
  if (clGetDeviceInfo(id, what, OPENCL_TEXT_BYTES, text, NULL) != CL_SUCCESS) text[0] = '\0';
  return text;
}

cl_ulong opencl_number(cl_device_id id, cl_device_info what) {
  union {
    cl_ulong wide;
    cl_uint narrow;
  } value = { 0 };
  size_t bytes = 0;
  if (clGetDeviceInfo(id, what, sizeof value, &value, &bytes) != CL_SUCCESS) return 0;
  return bytes == sizeof value.narrow ? value.narrow : value.wide;
}

static device_kind kind_of(cl_device_id id) {
  const cl_device_type type = opencl_number(id, CL_DEVICE_TYPE);
  if (type & CL_DEVICE_TYPE_CPU) return PROCESSOR;
  if (!(type & CL_DEVICE_TYPE_GPU)) return OTHER_ACCELERATOR;
  return opencl_number(id, CL_DEVICE_HOST_UNIFIED_MEMORY) ? INTEGRATED_GPU : DISCRETE_GPU;
}

static device_list list_devices(void) {
  cl_platform_id platforms[MOST_PLATFORMS];
  cl_uint platform_count = 0;
  device_list found = { .count = 0 };
  device_list sorted = { .count = 0 };
  if (clGetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count) != CL_SUCCESS) return found;
  for (cl_uint i = 0; i < platform_count && i < MOST_PLATFORMS && found.count < MOST_DEVICES; i++) {
    const cl_uint room = (cl_uint)(MOST_DEVICES - found.count);
    cl_uint count = 0;
    if (clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, room, found.id + found.count, &count) == CL_SUCCESS)
      found.count += (int)(count < room ? count : room);
  }
  for (device_kind kind = 0; kind < KINDS; kind++)
    for (int i = 0; i < found.count; i++)
      if (kind_of(found.id[i]) == kind) sorted.id[sorted.count++] = found.id[i];
  return sorted;
}

/* What the device lacks, or NULL. */
static const char *lack_of(cl_device_id id) {
  if (!opencl_number(id, CL_DEVICE_DOUBLE_FP_CONFIG)) return "64-bit arithmetic";
  if (opencl_number(id, CL_DEVICE_ADDRESS_BITS) != 64) return "64-bit addresses";
  if (!opencl_number(id, CL_DEVICE_COMPILER_AVAILABLE)) return "compiler";
  return NULL;
}

static lq_status refuse_device(const lq_host *host, lq_status status, cl_device_id id) {
  char name[OPENCL_TEXT_BYTES];
  return host->fail(status, "the OpenCL device %s has no %s; choose another device or the cpu backend",
                    opencl_text(id, CL_DEVICE_NAME, name), lack_of(id));
}

static lq_status refuse_number(const lq_host *host, const device_list *devices, int number) {
  char list[1024] = "";
  char name[OPENCL_TEXT_BYTES];
  for (int i = 0; i < devices->count; i++) {
    const size_t used = strlen(list);
    (void)snprintf(list + used, sizeof list - used, "%s%d (%s)", i ? ", " : "", i,
                   opencl_text(devices->id[i], CL_DEVICE_NAME, name));
  }
  return host->fail(LQ_ERR_ARGUMENT, "there is no OpenCL device %d; choose from: %s", number, list);
}

/* Listing the devices starts every OpenCL library of the machine. A job that only a GPU would bring here is spared that
 * where the system has none. */
static bool system_has_gpu(void) {
  static const char *const nodes[] = { "/dev/dri/renderD*", "/dev/kfd", "/dev/nvidia[0-9]*", "/dev/dxg", "/dev/mali*" };
  bool any = false;
  for (size_t i = 0; i < sizeof nodes / sizeof *nodes && !any; i++) {
    glob_t found;
    any = glob(nodes[i], GLOB_NOSORT, NULL, &found) == 0;
    globfree(&found);
  }
  return any;
}

lq_status opencl_choose(lq_device *device, const lq_device_options *options) {
  static const char no_gpu[] = "OpenCL has no GPU here; name the opencl backend to use another device";
  const lq_host *host = device->host;
  if (options->by_default && !system_has_gpu()) return host->fail(LQ_ERR_DEVICE, no_gpu);
  device_list devices = list_devices();
  if (devices.count == 0)
    return host->fail(LQ_ERR_DEVICE, "OpenCL has no device here; install your GPU's OpenCL driver, or PoCL");
  while (options->by_default && devices.count > 0 && kind_of(devices.id[devices.count - 1]) == PROCESSOR)
    devices.count--;
  if (devices.count == 0) return host->fail(LQ_ERR_DEVICE, no_gpu);
  if (options->device_given) {
    if (options->device >= devices.count) return refuse_number(host, &devices, options->device);
    device->id = devices.id[options->device];
    return lack_of(device->id) ? refuse_device(host, LQ_ERR_ARGUMENT, device->id) : LQ_OK;
  }
  /* A node's ranks take the devices of the best kind in turn. A processor does not stand in for a GPU that cannot. */
  device_list usable = { .count = 0 };
  for (int i = 0; i < devices.count; i++) {
    const device_kind kind = kind_of(devices.id[i]);
    if (usable.count > 0 ? kind != kind_of(usable.id[0]) : kind == PROCESSOR && kind != kind_of(devices.id[0])) break;
    if (!lack_of(devices.id[i])) usable.id[usable.count++] = devices.id[i];
  }
  if (usable.count == 0) return refuse_device(host, LQ_ERR_DEVICE, devices.id[0]);
  device->id = usable.id[options->node_rank % usable.count];
  return LQ_OK;
}
