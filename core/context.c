/* Starting a context: choosing its communicator and its backend. */
#include "core/context.h"

#include "core/config.h"
#include "core/lattice.h"

enum { MOST_THREADS = 4096 };

static void G_GNUC_PRINTF(3, 4) host_log(const lq_host *host, lq_log_level level, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  lq_log_list((const lq_context *)host, level, format, arguments);
  va_end(arguments);
}

lq_context *lq_context_new_bare(const lq_context_options *options) {
  lq_context *context = g_new0(lq_context, 1);
  context->host =
    (lq_host){ LQ_TABLE_HEAD(lq_host), .fail = lq_fail, .log = host_log, .swap = lq_swap, .allocate = lq_allocate };
  context->references = 1;
  context->options = *options;
  context->options.backend = context->options.comm = NULL;
  if (options->log_level == LQ_LOG_DEFAULT) context->options.log_level = LQ_LOG_INFO;
  context->comm_ops = &lq_single_comm_ops;
  context->ranks = (lq_comm_info){ .struct_size = sizeof(lq_comm_info), .size = 1, .node_size = 1 };
  context->lattices = g_ptr_array_new_with_free_func(lq_lattice_destroy);
  context->said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  return context;
}

static const char *first_of(const char *argument, const char *variable, const char *configured) {
  if (argument && *argument) return argument;
  return lq_environment(variable) ? lq_environment(variable) : configured && *configured ? configured : NULL;
}

static bool under_launcher(void) {
  return lq_environment("OMPI_COMM_WORLD_SIZE") || lq_environment("PMI_SIZE") || lq_environment("PMIX_RANK");
}

static lq_status start_comm(lq_context *context, const lq_context_options *options, const lq_config *config) {
  const char *name = options->mpi_comm && !options->comm ? "mpi" : first_of(options->comm, "LATTIQ_COMM", config->comm);
  if (!name) name = under_launcher() ? "mpi" : "single";
  if (strcmp(name, "single") == 0)
    return options->mpi_comm ? lq_fail(LQ_ERR_ARGUMENT, "mpi_comm is given, and comm is 'single'; leave one out")
                             : LQ_OK;
  const lq_plugin *plugin = NULL;
  lq_comm_info info = LQ_INIT(lq_comm_info);
  LQ_TRY(lq_plugin_find(name, false, &plugin));
  LQ_TRY(plugin->comm->open(&context->host, options->mpi_comm, &info, &context->comm));
  context->comm_ops = plugin->comm;
  context->ranks = info;
  return LQ_OK;
}

static lq_status start_named(lq_context *context, const char *name, lq_backend *backend) {
  const lq_plugin *plugin = NULL;
  LQ_TRY(lq_plugin_find(name, true, &plugin));
  const lq_status status = lq_backend_open(context, plugin, backend);
  return status == LQ_OK ? LQ_OK : lq_fail(status, "the %s backend cannot run: %s", name, lq_last_error());
}

static gint by_priority(gconstpointer a, gconstpointer b) {
  return (*(const lq_plugin *const *)b)->priority - (*(const lq_plugin *const *)a)->priority;
}

static lq_status start_best(lq_context *context) {
  g_autoptr(GPtrArray) files = lq_plugin_files();
  g_autoptr(GArray) plugins = g_array_new(FALSE, FALSE, sizeof(const lq_plugin *));
  g_autoptr(GString) reasons = g_string_new(NULL);
  for (guint i = 0; i < files->len; i++) {
    const lq_plugin_file *file = g_ptr_array_index(files, i);
    const lq_plugin *plugin = NULL;
    if (lq_plugin_load(file->path, &plugin) != LQ_OK)
      g_string_append_printf(reasons, " (%s: %s)", file->name, lq_last_error());
    else if (plugin->device && plugin->priority > 0)
      g_array_append_val(plugins, plugin);
  }
  g_array_sort(plugins, by_priority);
  for (guint i = 0; i < plugins->len; i++) {
    const lq_plugin *plugin = g_array_index(plugins, const lq_plugin *, i);
    if (lq_backend_open(context, plugin, &context->backend) == LQ_OK) return LQ_OK;
    lq_log(context, LQ_LOG_VERBOSE, "the %s backend cannot run: %s", plugin->name, lq_last_error());
    g_string_append_printf(reasons, " (%s: %s)", plugin->name, lq_last_error());
  }
  return lq_fail(LQ_ERR_PLUGIN, "no backend can run%s; install lattiq-cpu.so, or add its folder to LATTIQ_PLUGIN_PATH",
                 reasons->str);
}

/* Rank 0 chooses where no backend is named, and all ranks must end up with the same one. */
static lq_status start_backend(lq_context *context, const char *name) {
  lq_backend *backend = &context->backend;
  char chosen[256] = "";
  lq_status status = LQ_OK;
  if (name || context->ranks.rank == 0) status = name ? start_named(context, name, backend) : start_best(context);
  LQ_TRY(lq_agree(context, status));
  if (backend->plugin) g_strlcpy(chosen, backend->plugin->name, sizeof chosen);
  LQ_TRY(lq_broadcast(context, chosen, sizeof chosen, 0));
  if (!backend->plugin)
    status = start_named(context, chosen, backend);
  else if (strncmp(chosen, backend->plugin->name, sizeof chosen - 1) != 0)
    status = lq_fail(LQ_ERR_ARGUMENT, "the backend is %s, but rank 0's is %s; give all ranks the same",
                     backend->plugin->name, chosen);
  return lq_agree(context, status);
}

static lq_status check_options(lq_context_options *options) {
  const char *self_halo = lq_environment("LATTIQ_SELF_HALO");
  if (self_halo && !options->self_halo) {
    if (strspn(self_halo, "xyzt") != strlen(self_halo))
      return lq_fail(LQ_ERR_ARGUMENT, "LATTIQ_SELF_HALO is '%s'; give directions, such as zt", self_halo);
    for (int mu = 0; mu < 4; mu++) options->self_halo |= (unsigned)(strchr(self_halo, "xyzt"[mu]) != NULL) << mu;
  }
  if (options->self_halo > 15) return lq_fail(LQ_ERR_ARGUMENT, "self_halo is %u; it has four bits", options->self_halo);
  if (options->threads < 0 || options->threads > MOST_THREADS)
    return lq_fail(LQ_ERR_ARGUMENT, "%d threads are asked for; give 1 to %d", options->threads, MOST_THREADS);
  return LQ_OK;
}

lq_status lq_context_new(const lq_context_options *options, lq_context **out) {
  LQ_REQUIRE(out);
  *out = NULL;
  lq_context_options given;
  LQ_TRY(LQ_READ_STRUCT(&given, options));
  g_autoptr(lq_context) context = lq_context_new_bare(&given);
  g_auto(lq_config) config = { 0 };
  /* A rank with a bad file or variable must still join the others, to tell them. */
  lq_status status = lq_config_read(&config);
  if (status == LQ_OK) status = check_options(&context->options);
  g_autofree char *message = g_strdup(lq_last_error());
  LQ_TRY(start_comm(context, &given, &config));
  LQ_TRY(lq_context_agree(context, status, message));
  if (config.warning) lq_log(context, LQ_LOG_WARNING, "%s", config.warning);
  LQ_TRY(start_backend(context, first_of(given.backend, "LATTIQ_BACKEND", config.backend)));
  context->options.compile_for = NULL;
  if (given.compile_for && !context->backend.info.rehearsal)
    return lq_fail(LQ_ERR_UNSUPPORTED, "the %s backend compiles no kernels at run time; choose cuda",
                   lq_context_backend(context));
  lq_log(context, LQ_LOG_VERBOSE, "backend %s: %s", lq_context_backend(context), lq_context_device(context));
  *out = g_steal_pointer(&context);
  return LQ_OK;
}

void lq_context_free(lq_context *context) {
  if (!context || --context->references > 0) return;
  g_ptr_array_unref(context->lattices);
  lq_backend_close(&context->helper);
  lq_backend_close(&context->backend);
  context->comm_ops->close(context->comm);
  g_hash_table_unref(context->said);
  g_free(context);
}

lq_status lq_context_worker(lq_context *context, const char *table, const char *purpose, lq_backend **out) {
  *out = &context->backend;
  if (lq_backend_table(*out, table)) return LQ_OK;
  lq_log_once(context, LQ_LOG_INFO, "the %s backend lacks the '%s' table, so the cpu plugin is used for %s",
              lq_context_backend(context), table, purpose);
  return lq_context_helper(context, out);
}

lq_status lq_context_helper(lq_context *context, lq_backend **out) {
  *out = &context->helper;
  if (context->helper.plugin) return LQ_OK;
  const lq_status status = lq_agree(context, start_named(context, "cpu", &context->helper));
  if (status != LQ_OK) lq_backend_close(&context->helper);
  return status;
}

const char *lq_context_backend(const lq_context *context) { return context->backend.plugin->name; }
const char *lq_context_device(const lq_context *context) { return context->backend.info.name; }
bool lq_context_is_accelerated(const lq_context *context) { return context->backend.info.accelerator; }
int lq_context_rank(const lq_context *context) { return context->ranks.rank; }
int lq_context_rank_count(const lq_context *context) { return context->ranks.size; }

lq_status lq_context_synchronize(lq_context *context) {
  LQ_REQUIRE(context);
  const lq_device_ops *ops = context->backend.plugin->device;
  return lq_agree(context, ops->synchronize ? ops->synchronize(context->backend.device) : LQ_OK);
}

static lq_status report_memory(lq_context *context, bool release, lq_memory_usage *usage) {
  const lq_device_ops *ops = context->backend.plugin->device;
  *usage = LQ_INIT(lq_memory_usage);
  usage->available = SIZE_MAX;
  return lq_agree(context, ops->memory ? ops->memory(context->backend.device, release, usage) : LQ_OK);
}

lq_status lq_context_memory(lq_context *context, lq_memory_usage *out) {
  LQ_REQUIRE(context);
  LQ_REQUIRE(out);
  lq_memory_usage usage;
  LQ_TRY(report_memory(context, false, &usage));
  return LQ_WRITE_STRUCT(out, &usage);
}

lq_status lq_context_release_memory(lq_context *context) {
  LQ_REQUIRE(context);
  lq_memory_usage usage;
  lq_lattices_prune(context);
  return report_memory(context, true, &usage);
}

lq_status lq_context_measure_limits(lq_context *context, double *bandwidth, double *flops) {
  LQ_REQUIRE(context);
  LQ_REQUIRE(bandwidth);
  LQ_REQUIRE(flops);
  const lq_device_ops *ops = context->backend.plugin->device;
  if (!ops->measure_limits)
    return lq_fail(LQ_ERR_UNSUPPORTED, "the %s backend cannot measure its limits: it lacks device.measure_limits",
                   lq_context_backend(context));
  return lq_agree(context, ops->measure_limits(context->backend.device, bandwidth, flops));
}
