/* Starting and stopping, and the table. */
#include "opencl.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The build makes C strings of the two .cl files. */
static const char definitions[] =
#include "definitions.inc"
  ;
static const char entry[] =
#include "entry.inc"
  ;

enum { LANES = 32, GPU_GROUP = 128 };

lq_status opencl_check(const lq_device *device, cl_int error, const char *call) {
  if (error == CL_SUCCESS) return LQ_OK;
  if (error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_OUT_OF_HOST_MEMORY)
    return device->host->fail(LQ_ERR_MEMORY,
                              "out of memory: OpenCL needs more bytes in %s; free some, or use more ranks", call);
  return device->host->fail(LQ_ERR_DEVICE, "the device failed in %s (OpenCL error %d)", call, error);
}

static void close_device(lq_device *device) {
  if (device->queue) clReleaseCommandQueue(device->queue);
  if (device->context) clReleaseContext(device->context);
  free(device->blocks);
  free(device);
}

static lq_status start(lq_device *device, const lq_device_options *options) {
  cl_int error = CL_SUCCESS;
  OPENCL_TRY(opencl_choose(device, options));
  device->context = clCreateContext(NULL, 1, &device->id, NULL, NULL, &error);
  OPENCL_TRY(opencl_check(device, error, "clCreateContext"));
  device->queue = clCreateCommandQueue(device->context, device->id, 0, &error);
  return opencl_check(device, error, "clCreateCommandQueue");
}

static void describe(lq_device *device, lq_driver_info *info) {
  char name[OPENCL_TEXT_BYTES];
  char version[OPENCL_TEXT_BYTES];
  char driver[OPENCL_TEXT_BYTES];
  const size_t most = opencl_number(device->id, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  const size_t memory = opencl_number(device->id, CL_DEVICE_GLOBAL_MEM_SIZE);
  (void)snprintf(device->compiler, sizeof device->compiler, "%s, %s, %s, %.128s",
                 opencl_text(device->id, CL_DEVICE_NAME, name), opencl_text(device->id, CL_DEVICE_VERSION, version),
                 opencl_text(device->id, CL_DRIVER_VERSION, driver), opencl_options);
  (void)snprintf(info->name, sizeof info->name, "%.100s, through OpenCL", name);
  info->accelerator = !(opencl_number(device->id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU);
  info->lanes = LANES;
  info->group = info->accelerator && most >= GPU_GROUP ? GPU_GROUP : LANES;
  info->chunk_bytes = 16;
  info->definitions = definitions;
  info->entry = entry;
  info->compiler = device->compiler;
  device->group = (size_t)info->group;
  device->capacity = memory - memory / 16; /* the driver needs some for itself */
}

static lq_status open_device(const lq_host *host, const lq_device_options *options, lq_driver_info *info,
                             lq_device **out) {
  lq_device *device = host->allocate(1, sizeof *device);
  if (!device) return LQ_ERR_MEMORY;
  device->host = host;
  const lq_status status = start(device, options);
  if (status != LQ_OK) {
    close_device(device);
    return status;
  }
  describe(device, info);
  *out = device;
  return LQ_OK;
}

static lq_status synchronize(lq_device *device) { return opencl_check(device, clFinish(device->queue), "clFinish"); }

static const void *table(const char *name) {
  static const lq_driver_ops ops = {
    LQ_TABLE_HEAD(lq_driver_ops),  .open = open_device,         .close = close_device,
    .synchronize = synchronize,    .allocate = opencl_allocate, .release = opencl_release,
    .available = opencl_available, .zero = opencl_zero,         .upload = opencl_upload,
    .download = opencl_download,   .compile = opencl_compile,   .load = opencl_load,
    .unload = opencl_unload,       .launch = opencl_launch,
  };
  return strcmp(name, LQ_TABLE_DRIVER) == 0 ? &ops : NULL;
}

const lq_plugin *lq_plugin_entry(void) {
  static const lq_plugin plugin = { LQ_TABLE_HEAD(lq_plugin), .name = "opencl", .priority = 50, .table = table };
  return &plugin;
}
