#include "core/context/backend.h"

#include "core/context/context.h"
#include "core/driver/tables.h"
#include "core/plugin/config.h"

/* In the order of the LQ_CAN_ bits. */
static const char *const capability_names[] = { "32-bits",        "16-bits",      "12-reals",        "8-reals",
                                                "complex-phases", "twisted-mass", "representations", "g-parity",
                                                "staggered",      "domain-wall" };

lq_status lq_backend_open(lq_context *context, const lq_plugin *plugin, lq_backend *backend) {
  lq_device_options options = LQ_INIT(lq_device_options);
  options.rank = context->ranks.rank;
  options.node_rank = context->ranks.node_rank;
  options.node_size = context->ranks.node_size;
  options.threads = context->options.threads;
  options.tune = !context->options.no_tune && g_strcmp0(lq_environment("LATTIQ_TUNE"), "0") != 0;
  options.profile = context->options.log && context->options.log_level == LQ_LOG_VERBOSE;
  options.compile_for = backend == &context->backend ? context->options.compile_for : NULL;
  options.memory_limit = context->options.memory_limit;
  options.by_default = context->backend_by_default;
  options.device_given = context->options.device_given;
  options.device = context->options.device;
  const lq_open_request request = { options, plugin };

  lq_backend opened = { .context = context, .plugin = plugin, .info = LQ_INIT(lq_device_info) };
  LQ_TRY(plugin->device->open(&context->host, &request.options, &opened.info, &opened.device));
  opened.info.name[sizeof opened.info.name - 1] = '\0';
  if (opened.info.fastest_precision == 0) opened.info.fastest_precision = 64;
  if (opened.info.capabilities & LQ_CAN_FIFTH_DIMENSION && !plugin->stencil->fifth) {
    lq_backend_close(&opened);
    return lq_fail(LQ_ERR_PLUGIN, "it claims LQ_CAN_FIFTH_DIMENSION, and the slot stencil.fifth is empty");
  }
  opened.kernels = lq_backend_table(&opened, LQ_TABLE_KERNEL);
  opened.memory = LQ_INIT(lq_memory_traits);
  if (opened.kernels) opened.kernels->traits(opened.device, &opened.memory);
  *backend = opened;
  return LQ_OK;
}

lq_status lq_backend_open_named(lq_context *context, const char *name, lq_backend *backend) {
  const lq_plugin *plugin = NULL;
  LQ_TRY(lq_plugin_find(name, LQ_BACKEND_PLUGIN, &plugin));
  const lq_status status = lq_backend_open(context, plugin, backend);
  return status == LQ_OK ? LQ_OK : lq_fail(status, "the %s backend cannot run: %s", name, lq_last_error());
}

void lq_backend_close(lq_backend *backend) {
  if (backend->plugin) backend->plugin->device->close(backend->device);
  backend->plugin = NULL;
}

const void *lq_backend_table(const lq_backend *backend, const char *name) {
  return lq_plugin_table(backend->plugin, name);
}

lq_status lq_backend_need_table(const lq_backend *backend, const char *name, const char *purpose, const void **out) {
  *out = lq_backend_table(backend, name);
  if (*out) return LQ_OK;
  lq_fail(LQ_ERR_UNSUPPORTED, "the %s backend lacks the '%s' table, which %s needs; choose another backend",
          backend->plugin->name, name, purpose);
  return LQ_ERR_UNSUPPORTED;
}

lq_status lq_backend_need(const lq_backend *backend, uint64_t capabilities) {
  const uint64_t missing = capabilities & ~backend->info.capabilities;
  for (size_t bit = 0; bit < G_N_ELEMENTS(capability_names); bit++)
    if (missing >> bit & 1)
      return lq_fail(LQ_ERR_UNSUPPORTED, "the %s backend lacks the capability '%s'; choose another backend",
                     backend->plugin->name, capability_names[bit]);
  return LQ_OK;
}

uint64_t lq_precision_capability(int precision) {
  return precision == 32 ? LQ_CAN_32_BITS : precision == 16 ? LQ_CAN_16_BITS : 0;
}

void lq_backend_describe(const lq_backend *backend, char *text, size_t size) {
  g_strlcpy(text, "wilson clover 64-bits", size);
  for (size_t bit = 0; bit < G_N_ELEMENTS(capability_names); bit++)
    if (backend->info.capabilities >> bit & 1) lq_printf_onto(text, size, " %s", capability_names[bit]);
  for (size_t i = 0; lq_plugin_table_name(i); i++)
    if (lq_backend_table(backend, lq_plugin_table_name(i))) lq_printf_onto(text, size, " %s", lq_plugin_table_name(i));
}
