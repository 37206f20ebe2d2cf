/* MPI as a state of the whole process: which library it is, starting it, and ending it. */
#include "mpi/comm.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef OPEN_MPI
static const bool built_for_open_mpi = true;
static const char built_for[] = "Open MPI";
#else
static const bool built_for_open_mpi = false;
static const char built_for[] = "MPICH";
#endif

enum {
  VERSION_BYTES = 16384, /* more than any MPI's MPI_MAX_LIBRARY_VERSION_STRING */
  PATIENCE_SECONDS = 10
};

typedef int (*version_function)(char *, int *);

/* The process that MPI knows as a rank, once it has been joined. A forked child has a copy of its state and shares its
 * connections: it would take the rank's messages, and wait for ever for its own. */
static _Atomic pid_t rank_process;

static bool is_forked(void) { return rank_process && rank_process != getpid(); }

lq_status mpi_refuse_fork(const lq_host *host) {
  if (!is_forked()) return LQ_OK;
  return host->fail(LQ_ERR_COMM,
                    "this process was forked from an MPI rank, and cannot use MPI; give it a context with the comm "
                    "'single'");
}

static bool is_finalised(void) {
  int finalised = 0;
  MPI_Finalized(&finalised);
  return finalised;
}

bool mpi_is_usable(void) { return !is_forked() && !is_finalised(); }

/* The two families differ in every handle and constant, but not in this function, which needs no MPI_Init. A vendor's
 * Open MPI, such as Fujitsu's, may give another name, but its @p library has Open MPI's symbols. That may be NULL. */
static lq_status check_family(const lq_host *host, void *library, version_function get_version) {
  char version[VERSION_BYTES] = "";
  int length = 0;
  get_version(version, &length);
  const bool is_open_mpi = strstr(version, "Open MPI") || (library && dlsym(library, "ompi_mpi_comm_world"));
  if (is_open_mpi == built_for_open_mpi) return LQ_OK;
  return host->fail(LQ_ERR_PLUGIN,
                    "the mpi plugin was built for %s, and this program uses %.*s; build lattiq with that MPI's MPICC",
                    built_for, (int)strcspn(version, ",\n"), g_strdelimit(version, "\t", ' '));
}

/* One of the loaded MPI libraries. They are found one at a time, since dlopen() may not be called during the search. */
typedef struct mpi_library {
  int skip;
  char path[PATH_MAX];
} mpi_library;

static int find_mpi_library(struct dl_phdr_info *object, G_GNUC_UNUSED size_t size, void *data) {
  mpi_library *found = data;
  if (!strstr(object->dlpi_name, "/libmpi") || found->skip-- > 0) return 0;
  g_strlcpy(found->path, object->dlpi_name, sizeof found->path);
  return 1;
}

/* The library that our calls are bound to, or NULL. A profiler's may stand before it, but lacks the PMPI_ names. */
static void *open_own_library(int flags) {
  Dl_info library;
  return dladdr((void *)PMPI_Init_thread, &library) ? dlopen(library.dli_fname, flags | RTLD_NOLOAD) : NULL;
}

/* Check the MPI that our calls are bound to, and any that a module (of Python, say) has started out of our sight. */
static lq_status check_libraries(const lq_host *host) {
  void *own = open_own_library(RTLD_LAZY);
  lq_status status = check_family(host, own, MPI_Get_library_version);
  if (own) dlclose(own);
  for (int i = 0; status == LQ_OK; i++) {
    mpi_library found = { .skip = i };
    if (!dl_iterate_phdr(find_mpi_library, &found)) break;
    void *library = dlopen(found.path, RTLD_LAZY | RTLD_NOLOAD);
    if (!library) continue;
    int (*is_started)(int *) = NULL;
    version_function get_version = NULL;
    *(void **)&is_started = dlsym(library, "MPI_Initialized");
    *(void **)&get_version = dlsym(library, "MPI_Get_library_version");
    int started = 0;
    if (is_started && get_version) is_started(&started);
    if (started) status = check_family(host, library, get_version);
    dlclose(library);
  }
  return status;
}

static lq_status refuse_launcher(const lq_host *host) {
  return host->fail(LQ_ERR_PLUGIN,
                    "the mpi plugin was built for %s, and another MPI's launcher started this job; use the mpiexec of "
                    "%s, or build lattiq with the launcher's MPICC",
                    built_for, built_for);
}

/* MPI cannot be started twice, so the one that we started runs until the process exits. */
static MPI_Comm own_world;
static _Atomic bool given_up;

void mpi_process_give_up(void) { given_up = true; }

/* Ranks that fail together wait for each other, or the launcher would kill the one that is still printing why. A rank
 * that fails alone must not wait for ever: leaving without MPI_Finalize is what makes the launcher end the others. */
static void finalise(int exit_status, G_GNUC_UNUSED void *unused) {
  if (!mpi_is_usable() || given_up) return;
  (void)fflush(NULL);
  const gint64 deadline = g_get_monotonic_time() + PATIENCE_SECONDS * G_TIME_SPAN_SECOND;
  MPI_Request meeting = MPI_REQUEST_NULL;
  int met = 0;
  if (MPI_Ibarrier(own_world, &meeting) != MPI_SUCCESS) return;
  while (MPI_Test(&meeting, &met, MPI_STATUS_IGNORE) == MPI_SUCCESS && !met) {
    if (exit_status != 0 && g_get_monotonic_time() > deadline) return;
    g_usleep(500);
  }
  MPI_Comm_free(&own_world);
  MPI_Finalize();
}

static lq_status start(const lq_host *host) {
  const bool foreign = built_for_open_mpi ? g_getenv("MPI_LOCALNRANKS") && !g_getenv("OMPI_COMM_WORLD_SIZE")
                                          : g_getenv("OMPI_COMM_WORLD_SIZE") != NULL;
  if (foreign) return refuse_launcher(host); /* MPI_Init might abort */

  /* Open MPI's own modules look for libmpi's symbols in the global scope, where a plugin's libraries are not.
   * MPICH stays out of it, or a module that is loaded later for another MPI would be bound to it, and abort. */
  if (built_for_open_mpi) (void)open_own_library(RTLD_NOW | RTLD_GLOBAL);

  int provided = 0;
  int code = MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
  if (code == MPI_SUCCESS) code = MPI_Comm_dup(MPI_COMM_WORLD, &own_world);
  if (code != MPI_SUCCESS)
    return host->fail(LQ_ERR_COMM, "MPI cannot start, with the error code %d; try another MPI program here", code);
  on_exit(finalise, NULL);
  return LQ_OK;
}

static lq_status join(const lq_host *host, bool adopting) {
  static GMutex lock;
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  lq_status status = check_libraries(host);
  if (status != LQ_OK) return status;
  if (is_finalised()) return host->fail(LQ_ERR_COMM, "MPI has been finalised; make the context before MPI_Finalize");
  int running = 0;
  MPI_Initialized(&running);
  if (running || !adopting) rank_process = getpid();
  if (adopting)
    return running ? LQ_OK
                   : host->fail(LQ_ERR_ARGUMENT, "mpi_comm is given, and MPI is not running; call MPI_Init first");
  return running ? LQ_OK : start(host);
}

/* The lock may have been held at the fork. */
lq_status mpi_process_join(const lq_host *host, bool adopting) {
  return is_forked() ? mpi_refuse_fork(host) : join(host, adopting);
}
