/* The tables that a driver gets from the core. */
#ifndef LQ_CORE_DRIVER_TABLES_H
#define LQ_CORE_DRIVER_TABLES_H

#include <lattiq/plugin.h>

/* What the `open` of such a device table must be given as its options. */
typedef struct lq_open_request {
  lq_device_options options;
  const lq_plugin *plugin;
} lq_open_request;

/* The plugin with the core's device, field and stencil tables. It has a driver table, and the result lasts for ever. */
lq_status lq_driver_complete(const lq_plugin *plugin, const lq_plugin **out);

/* The core's optional table of this name, or NULL. */
const void *lq_driver_table(const char *name);

extern const lq_field_ops lq_driver_field_ops;
extern const lq_stencil_ops lq_driver_stencil_ops;
extern const lq_halo_ops lq_driver_halo_ops;
extern const lq_kernel_ops lq_driver_kernel_ops;
extern const lq_multigrid_ops lq_driver_multigrid_ops;
extern const struct lq_channel_ops lq_driver_channel_ops;
extern const lq_locator lq_driver_locator;

/* Host memory that the device copies faster than any other, or NULL. It is the device's, and lasts until the next call.
 */
void *lq_driver_lend_staging(lq_device *device, size_t bytes);

/* For lq_context_cuda_device() and lq_context_wait_for_device(). */
int lq_driver_cuda_number(const lq_device *device);
lq_status lq_driver_wait_for_others(lq_device *device);

lq_status lq_driver_measure_limits(lq_device *device, double *bandwidth, double *flops);

#endif
