/* The interface between the lattiq core and a plugin. A plugin is the file lattiq-NAME.so, exports lq_plugin_entry()
 * and nothing else, and links to no symbol of the core: it gets what it needs through lq_host.
 *
 * Rules for every slot:
 * - Errors: return host->fail(status, ...). Never exit, abort or print. Leave *out alone and hold nothing on failure.
 * - Ordering: a slot may only enqueue its work, but work runs in the order of the calls. A slot that fills host memory
 *   waits for the result. One that reads host memory, descriptors included, is done with it when it returns.
 * - Ownership: the core destroys what it created, buffers before their device. It passes a device only its own objects.
 * - Threads: one thread at a time calls a device. Several devices may be open at once, so keep no global state.
 * - Ranks: a backend sees one rank's block. Its sums cover that block, and the core adds the ranks.
 * - Repeatability: the same call on the same data gives the same bits, whatever the timing or the tuning.
 * - Growth: only the structs that start with their size grow. They gain members past their old size, never in its
 *   padding, and the zero of a new member means what its absence did. The core asks nothing of a device that its
 *   capabilities do not list, and takes a table of an older size as one whose new slots are empty, so a built plugin
 *   goes on working. New abilities come as new named tables, and the core ignores a table that it does not know. Any
 *   other change to the device, field or stencil table, also of an LQ_MAX_ constant, raises LQ_PLUGIN_ABI. */
#ifndef LATTIQ_PLUGIN_H
#define LATTIQ_PLUGIN_H

#include <lattiq/plugin/comm.h>
#include <lattiq/plugin/device.h>
#include <lattiq/plugin/driver.h>
#include <lattiq/plugin/field.h>
#include <lattiq/plugin/halo.h>
#include <lattiq/plugin/kernel.h>
#include <lattiq/plugin/multigrid.h>
#include <lattiq/plugin/stencil.h>

LQ_BEGIN_DECLS

/** A backend fills `device`, `field` and `stencil`, or has the driver table. A communicator fills `comm`. */
typedef struct lq_plugin {
  uint32_t abi, size;
  const char *name; /**< The NAME of the file. */
  int priority; /**< With no backend named, the highest that starts is used: cpu 10, opencl 50, cuda 100. 0 is never. */
  const lq_device_ops *device;
  const lq_field_ops *field;
  const lq_stencil_ops *stencil;
  const lq_comm_ops *comm;
  /** Optional: the table of this name, such as LQ_TABLE_KERNEL, or NULL. Every table starts with abi and size. */
  const void *(*table)(const char *name);
} lq_plugin;

/** Return a description that lives as long as the plugin is loaded. Touch no hardware here. */
LQ_API const lq_plugin *lq_plugin_entry(void);

LQ_END_DECLS
#endif
