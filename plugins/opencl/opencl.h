/* The opencl plugin: a driver, as <lattiq/plugin/driver.h> describes it, for any device of OpenCL 1.2. It needs only
 * lattiq's installed headers and the ICD loader. */
#ifndef LQ_OPENCL_H
#define LQ_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <lattiq/plugin.h>

typedef struct opencl_block {
  cl_mem memory; /* NULL if its number is free */
} opencl_block;

struct lq_device {
  const lq_host *host;
  cl_device_id id;
  cl_context context;
  cl_command_queue queue;
  size_t group;
  size_t capacity, used; /* bytes */
  opencl_block *blocks;
  size_t block_count;
  char compiler[1024];
};

lq_status opencl_check(const lq_device *device, cl_int error, const char *call);

/* choose.c: set `id`, or say why no device serves. */
lq_status opencl_choose(lq_device *device, const lq_device_options *options);

/* A device's property that is a text, or "". */
enum { OPENCL_TEXT_BYTES = 256 };
const char *opencl_text(cl_device_id id, cl_device_info what, char text[OPENCL_TEXT_BYTES]);

/* A property that is a number of any size, or 0. */
cl_ulong opencl_number(cl_device_id id, cl_device_info what);

/* memory.c: the buffer and the offset that an address stands for. The address 0 is no buffer. */
lq_status opencl_resolve(const lq_device *device, uint64_t address, cl_mem *memory, size_t *offset);

void *opencl_allocate(lq_device *device, size_t bytes);
void opencl_release(lq_device *device, void *block, size_t bytes);
size_t opencl_available(lq_device *device);
lq_status opencl_zero(lq_device *device, void *address, size_t bytes);
lq_status opencl_upload(lq_device *device, void *address, const void *host, size_t bytes);
lq_status opencl_download(lq_device *device, void *host, const void *address, size_t bytes);

/* program.c */
extern const char opencl_options[];
lq_status opencl_compile(lq_device *device, const char *name, const char *source, lq_program **out, void **binary,
                         size_t *bytes);
lq_status opencl_load(lq_device *device, const void *binary, size_t bytes, lq_program **out);
void opencl_unload(lq_device *device, lq_program *program);
lq_status opencl_launch(lq_device *device, lq_program *program, const lq_driver_launch *launch);

#define OPENCL_TRY(call)                                                                                               \
  do {                                                                                                                 \
    const lq_status tried = (call);                                                                                    \
    if (tried != LQ_OK) return tried;                                                                                  \
  } while (0)

#endif
