/* Starting a context: choosing its communicator and its backend. */
#include "core/context/context.h"
#include "core/context/launcher.h"
#include "core/plugin/config.h"

#define OR_ALONE "; or give --comm single (LATTIQ_COMM=single) if each task is to run a job of its own"

enum { MOST_THREADS = 4096, MOST_CANDIDATES = 64 };

static const char *first_of(const char *argument, const char *variable, const char *configured) {
  if (argument && *argument) return argument;
  return lq_environment(variable) ? lq_environment(variable) : configured && *configured ? configured : NULL;
}

static bool adopts(const lq_context_options *options) { return options->mpi_comm || options->mpi_fortran_comm; }

static lq_status open_for_fortran(lq_context *context, const lq_plugin *plugin, int handle, lq_comm_info *info) {
  const lq_fortran_ops *ops = plugin->table ? plugin->table(LQ_TABLE_FORTRAN) : NULL;
  if (ops && ops->abi == LQ_PLUGIN_ABI && ops->size >= sizeof *ops && ops->open)
    return ops->open(&context->host, handle, info, &context->comm);
  return lq_fail(LQ_ERR_UNSUPPORTED, "the %s plugin lacks the '" LQ_TABLE_FORTRAN "' table; give mpi_comm instead",
                 plugin->name);
}

static lq_status open_comm(lq_context *context, const char *name, const lq_context_options *options,
                           const lq_launcher *launcher) {
  const lq_plugin *plugin = NULL;
  lq_comm_info info = LQ_INIT(lq_comm_info);
  if (options->mpi_comm && options->mpi_fortran_comm)
    return lq_fail(LQ_ERR_ARGUMENT, "mpi_comm and mpi_fortran_comm are both given; leave one out");
  LQ_TRY(lq_plugin_find(name, LQ_COMM_PLUGIN, &plugin));
  LQ_TRY(options->mpi_fortran_comm ? open_for_fortran(context, plugin, *options->mpi_fortran_comm, &info)
                                   : plugin->comm->open(&context->host, options->mpi_comm, &info, &context->comm));
  context->comm_ops = plugin->comm;
  context->ranks = info;
  /* Under a launcher that it does not know, an MPI makes each process a job of one rank. */
  if (adopts(options) || info.size > 1 || launcher->tasks == 1) return LQ_OK;
  return lq_fail(LQ_ERR_PLUGIN,
                 "%s is %d, but the %s plugin finds only one rank, as under another MPI's launcher or the wrong srun "
                 "--mpi; use the launcher of the MPI that lattiq was built with",
                 launcher->variable, launcher->tasks, name);
}

/* Tasks that cannot reach each other would each do the whole job, and write to the same files. */
static lq_status start_comm(lq_context *context, const lq_context_options *options, const lq_config *config) {
  const lq_launcher launcher = lq_launcher_find();
  const char *name = adopts(options) && !options->comm ? "mpi" : first_of(options->comm, "LATTIQ_COMM", config->comm);
  if (!name && !launcher.has_mpi && launcher.tasks > 1)
    return lq_fail(LQ_ERR_ARGUMENT,
                   "this job step has %d tasks (%s) and no MPI, so each would run the whole job; start it with mpirun, "
                   "srun --mpi=pmix or srun --mpi=pmi2" OR_ALONE,
                   launcher.tasks, launcher.variable);
  if (!name) name = launcher.has_mpi ? "mpi" : "single";
  if (strcmp(name, "single") == 0)
    return adopts(options) ? lq_fail(LQ_ERR_ARGUMENT, "mpi_comm is given, and comm is 'single'; leave one out") : LQ_OK;
  const lq_status status = open_comm(context, name, options, &launcher);
  if (status == LQ_OK || status == LQ_ERR_MEMORY || status == LQ_ERR_COMM || adopts(options)) return status;
  if (launcher.rank > 0) /* which has no way to tell rank 0 */
    return lq_fail(LQ_ERR_COMM, "on rank %d: %s" OR_ALONE, launcher.rank, lq_last_error());
  return launcher.variable || launcher.has_mpi ? lq_fail(status, "%s" OR_ALONE, lq_last_error()) : status;
}

/* These decide which messages a rank sends. LATTIQ_BACKEND and LATTIQ_SELF_HALO are compared once they are read. */
static lq_status agree_on_environment(lq_context *context) {
  static const char *const names[] = { "LATTIQ_MULTIGRID", "LATTIQ_MULTIGRID_SWEEP", "LATTIQ_CUDA_HALO" };
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) LQ_TRY(lq_agree_on_variable(context, names[i]));
  return LQ_OK;
}

/* The backends that may be chosen, the highest priority first, and why the others cannot be. */
typedef struct candidates {
  const lq_plugin *plugin[MOST_CANDIDATES + 1];
  int count;
  char reasons[LQ_MESSAGE_BYTES - 256];
} candidates;

static void consider(void *data, const char *name, const char *path) {
  candidates *found = data;
  const lq_plugin *plugin = NULL;
  if (lq_plugin_load(path, &plugin) != LQ_OK) {
    LQ_APPEND(found->reasons, " (%s: %s)", name, lq_last_error());
    return;
  }
  if (!plugin->device || plugin->priority <= 0) return;
  int place = found->count;
  for (; place > 0 && found->plugin[place - 1]->priority < plugin->priority; place--)
    found->plugin[place] = found->plugin[place - 1];
  found->plugin[place] = plugin;
  found->count = MIN(found->count + 1, MOST_CANDIDATES);
}

static lq_status start_best(lq_context *context) {
  candidates found = { .count = 0 };
  LQ_TRY(lq_plugin_visit_files(consider, &found));
  for (int i = 0; i < found.count; i++) {
    const char *name = found.plugin[i]->name;
    const lq_status status = lq_backend_open(context, found.plugin[i], &context->backend);
    if (status == LQ_OK && context->options.device > 0 && !context->backend.info.accelerator)
      return lq_fail(LQ_ERR_ARGUMENT, "the GPU %d is asked for, and none can run%s; leave the device out",
                     context->options.device, found.reasons);
    if (status == LQ_OK) return LQ_OK;
    /* A shortage passes and a wrong option gets mended, so they must not decide which backend a job gets. */
    if (status == LQ_ERR_MEMORY || status == LQ_ERR_ARGUMENT)
      return lq_fail(status, "the %s backend cannot run: %s", name, lq_last_error());
    lq_log(context, LQ_LOG_VERBOSE, "the %s backend cannot run: %s", name, lq_last_error());
    LQ_APPEND(found.reasons, " (%s: %s)", name, lq_last_error());
  }
  return lq_fail(LQ_ERR_PLUGIN, "no backend can run%s; install lattiq-cpu.so, or add its folder to LATTIQ_PLUGIN_PATH",
                 found.reasons);
}

/* Rank 0 chooses where no backend is named, and all ranks must end up with the same one. */
static lq_status start_backend(lq_context *context, const char *name) {
  lq_backend *backend = &context->backend;
  char chosen[256] = "";
  context->backend_by_default = !name;
  lq_status status = LQ_OK;
  if (name || context->ranks.rank == 0)
    status = name ? lq_backend_open_named(context, name, backend) : start_best(context);
  LQ_TRY(lq_agree(context, status));
  if (backend->plugin) g_strlcpy(chosen, backend->plugin->name, sizeof chosen);
  LQ_TRY(lq_broadcast(context, chosen, sizeof chosen, 0));
  if (!backend->plugin)
    status = lq_backend_open_named(context, chosen, backend);
  else if (strncmp(chosen, backend->plugin->name, sizeof chosen - 1) != 0)
    status = lq_fail(LQ_ERR_ARGUMENT, "the backend is %s, but rank 0's is %s; give all ranks the same",
                     backend->plugin->name, chosen);
  return lq_agree(context, status);
}

static lq_status check_device(lq_context_options *options) {
  const char *named = options->device_given ? NULL : lq_environment("LATTIQ_DEVICE");
  gint64 number = options->device;
  if (!options->device_given && options->device != 0)
    return lq_fail(LQ_ERR_ARGUMENT, "device is %d, and device_given is false; set that too", options->device);
  if (named && !g_ascii_string_to_signed(named, 10, 0, INT_MAX, &number, NULL))
    return lq_fail(LQ_ERR_ARGUMENT, "LATTIQ_DEVICE is '%s'; give the number of a GPU, from 0", named);
  options->device = (int)number;
  options->device_given |= named != NULL;
  return number >= 0 ? LQ_OK
                     : lq_fail(LQ_ERR_ARGUMENT, "device is %d; give the number of a GPU, from 0", options->device);
}

static lq_status check_options(lq_context_options *options) {
  LQ_TRY(check_device(options));
  const char *self_halo = lq_environment("LATTIQ_SELF_HALO");
  if (self_halo && !options->self_halo) {
    if (strspn(self_halo, "xyzt") != strlen(self_halo))
      return lq_fail(LQ_ERR_ARGUMENT, "LATTIQ_SELF_HALO is '%s'; give directions, such as zt", self_halo);
    for (int mu = 0; mu < 4; mu++) options->self_halo |= (unsigned)(strchr(self_halo, "xyzt"[mu]) != NULL) << mu;
  }
  if (options->self_halo > 15) return lq_fail(LQ_ERR_ARGUMENT, "self_halo is %u; it has four bits", options->self_halo);
  if (options->threads < 0 || options->threads > MOST_THREADS)
    return lq_fail(LQ_ERR_ARGUMENT, "%d threads are asked for; give 1 to %d", options->threads, MOST_THREADS);
  if ((unsigned)options->log_level > LQ_LOG_VERBOSE)
    return lq_fail(LQ_ERR_ARGUMENT, "log_level is %d; give one of the LQ_LOG_ values", options->log_level);
  if (options->halo_depth < 0)
    return lq_fail(LQ_ERR_ARGUMENT, "halo_depth is %d; give 0 for the default, or more", options->halo_depth);
  return LQ_OK;
}

/* A rank that has failed already, as @p status says, or that has a bad file or variable, must still join the others to
 * tell them. */
static lq_status start(lq_context *context, const lq_context_options *given, lq_status status) {
  g_auto(lq_config) config = { 0 };
  if (status == LQ_OK) status = lq_config_read(&config);
  if (status == LQ_OK) status = check_options(&context->options);
  char message[LQ_MESSAGE_BYTES];
  g_strlcpy(message, lq_last_error(), sizeof message);
  LQ_TRY(start_comm(context, given, &config));
  LQ_TRY(lq_context_agree(context, status, message));
  LQ_TRY(agree_on_environment(context));
  if (config.warning) lq_log(context, LQ_LOG_WARNING, "%s", config.warning);
  LQ_TRY(start_backend(context, first_of(given->backend, "LATTIQ_BACKEND", config.backend)));
  context->options.compile_for = NULL;
  if (given->compile_for && !context->backend.info.rehearsal)
    return lq_fail(LQ_ERR_UNSUPPORTED, "the %s backend compiles no kernels at run time; choose cuda",
                   lq_context_backend(context));
  lq_log(context, LQ_LOG_VERBOSE, "backend %s: %s", lq_context_backend(context), lq_context_device(context));
  return LQ_OK;
}

lq_status lq_context_new(const lq_context_options *options, lq_context **out) {
  LQ_REQUIRE(out);
  *out = NULL;
  lq_context_options given;
  LQ_TRY(LQ_READ_STRUCT(&given, options));
  g_autoptr(lq_context) context = NULL;
  if (LQ_NEW_LOCAL(context, 1) != LQ_OK) {
    g_auto(lq_context) messenger;
    lq_context_init(&messenger, &given);
    return start(&messenger, &given, LQ_ERR_MEMORY);
  }
  lq_context_init(context, &given);
  LQ_TRY(start(context, &given, LQ_OK));
  *out = g_steal_pointer(&context);
  return LQ_OK;
}
