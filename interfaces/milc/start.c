/* The start and the end of a job. */
#include "solve.h"

#include <stdlib.h>

static bool told_communicator;
static const void *communicator;
static int grid[4];

void qudaSetMPICommHandle(void *handle) {
  told_communicator = true;
  communicator = handle;
}

static int rank_at(void *user, const int at[4]) {
  const int *ranks = user;
  return at[0] + ranks[0] * (at[1] + ranks[1] * (at[2] + ranks[2] * at[3]));
}

static void print_log(__attribute__((unused)) void *user, lq_log_level level, const char *message) {
  milc_say(QUDA_SILENT, "%s%s", level == LQ_LOG_WARNING ? "warning: " : "", message);
}

static void describe_lattice(const int size[4]) {
  milc_must(
    lq_gauge_new(milc.context, size, &(lq_gauge_options){ sizeof(lq_gauge_options), .precision = 32 }, &milc.unit));
  milc.geometry = *lq_gauge_geometry(milc.unit);
  milc.sites = 1;
  for (int mu = 0; mu < 4; mu++) milc.sites *= (size_t)milc.geometry.local[mu];
  milc.links = milc.momenta = LQ_INIT(lq_layout);
  milc_must(lq_gauge_layout(milc.unit, LQ_GAUGE_MILC, &milc.links));
  milc_must(lq_gauge_layout(milc.unit, LQ_GAUGE_MILC_MOMENTA, &milc.momenta));
}

void qudaInit(QudaInitArgs_t args) {
  MILC_BEGIN("WANTQUDA");
  const int *size = args.layout.latsize;
  if (milc.context) milc_fail("it has been called before");
  if (!size || !args.layout.machsize) milc_fail("latsize or machsize is NULL");
  milc.verbosity = args.verbosity;
  lq_context_options options = LQ_INIT(lq_context_options);
  for (int mu = 0; mu < 4; mu++) options.ranks[mu] = grid[mu] = args.layout.machsize[mu];
  options.rank_map = rank_at;
  options.user = grid;
  options.mpi_comm = communicator;
  if (told_communicator && !communicator) options.comm = "single";
  options.log = print_log;
  options.log_level = args.verbosity == QUDA_SILENT          ? LQ_LOG_WARNING
                      : args.verbosity == QUDA_DEBUG_VERBOSE ? LQ_LOG_VERBOSE
                                                             : LQ_LOG_INFO;
  if (lq_context_new(&options, &milc.context) != LQ_OK) milc_fail_alone(lq_last_error());
  describe_lattice(size);
  milc_say(QUDA_SUMMARIZE, "version %s, on %s (%s): %dx%dx%dx%d sites on %dx%dx%dx%d ranks", lq_version(),
           lq_context_backend(milc.context), lq_context_device(milc.context), size[0], size[1], size[2], size[3],
           grid[0], grid[1], grid[2], grid[3]);
  milc_end();
}

void qudaFinalize(void) {
  if (!milc.context) return;
  milc_summarize();
  milc_staggered_clear();
  milc_clover_clear();
  lq_gauge_free(milc.unit);
  lq_context_free(milc.context);
  milc = (milc_session){ .context = NULL };
  told_communicator = false;
  communicator = NULL;
}

void *qudaAllocatePinned(size_t bytes) {
  MILC_BEGIN("WANTQUDA");
  void *memory = milc_allocate(bytes);
  milc_end();
  return memory;
}

void qudaFreePinned(void *memory) { free(memory); }
