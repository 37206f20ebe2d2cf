#include "cli/frame/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#define OUT_OF_MEMORY "lattiq: error: out of memory: "
#define CURE "; allow the job more memory, or make it smaller\n"

static char last_words[160];

/* No other clean-up, which would need memory or the other ranks. A launcher ends those when one rank leaves like this.
 */
static _Noreturn void leave(const char *line) {
  G_GNUC_UNUSED const ssize_t written = write(STDERR_FILENO, line, strlen(line));
  lq_file_abandon_writes();
  _exit(CLI_EXIT_OTHER);
}

/* GLib says "FILE:LINE: failed to allocate N bytes", and would trap on our return. */
static void on_glib_message(const char *domain, GLogLevelFlags level, const char *message, void *user) {
  const char *cause = level & G_LOG_LEVEL_ERROR && message ? strstr(message, "failed to allocate") : NULL;
  if (cause) {
    char line[256];
    (void)snprintf(line, sizeof line, OUT_OF_MEMORY "%.100s" CURE, cause);
    leave(line);
  }
  g_log_default_handler(domain, level, message, user);
}

/* GLib aborts with no message of that kind if its slices run out, or if it has no room to format one. Any other abort
 * takes its course when this returns. */
static void on_abort(G_GNUC_UNUSED int signal_number) {
  if (errno == ENOMEM) leave(last_words);
}

static void catch_failed_allocations(void) {
  struct rlimit space = { RLIM_INFINITY, RLIM_INFINITY };
  struct rlimit data = space;
  (void)getrlimit(RLIMIT_AS, &space);
  (void)getrlimit(RLIMIT_DATA, &data);
  const rlim_t limit = MIN(space.rlim_cur, data.rlim_cur);
  (void)snprintf(last_words, sizeof last_words,
                 limit == RLIM_INFINITY ? OUT_OF_MEMORY "the system refuses even a few bytes" CURE
                                        : OUT_OF_MEMORY "the process needs more than its limit of %ju bytes" CURE,
                 (uintmax_t)limit);
  (void)sigaction(SIGABRT, &(struct sigaction){ .sa_handler = on_abort, .sa_flags = SA_RESETHAND }, NULL);
  g_log_set_default_handler(on_glib_message, NULL);
}

/* Those of terminals and batch systems. */
static const int ending_signals[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU };
static sigset_t caught;

static atomic_bool holding, postponing, stop_requested;
static atomic_int held_signal;

static void end_by(int signal_number) {
  lq_file_abandon_writes();
  (void)signal(signal_number, SIG_DFL);
  (void)raise(signal_number);
  _exit(128 + signal_number); /* the first process of a container survives its own signals */
}

/* A batch system may send its signal more than once, so only SIGQUIT is the way to insist. */
static void on_ending_signal(int signal_number) {
  if (postponing && signal_number != SIGQUIT) {
    stop_requested = true;
    return;
  }
  held_signal = signal_number;
  if (!holding || signal_number == SIGQUIT) end_by(signal_number);
}

void cli_process_reclaim_signals(void) {
  const struct sigaction action = { .sa_handler = on_ending_signal, .sa_flags = SA_RESTART | SA_NODEFER };
  for (size_t i = 0; i < G_N_ELEMENTS(ending_signals); i++)
    if (sigismember(&caught, ending_signals[i])) (void)sigaction(ending_signals[i], &action, NULL);
}

void cli_process_hold_signals(bool hold) {
  holding = hold;
  cli_process_reclaim_signals();
  if (!hold && held_signal) end_by(held_signal);
}

/* A shell has its background jobs ignore SIGINT, and they can be stopped by it all the same. */
void cli_process_postpone_signals(void) {
  postponing = true;
  sigaddset(&caught, SIGINT);
  sigaddset(&caught, SIGTERM);
  cli_process_reclaim_signals();
}

bool cli_process_is_asked_to_stop(void) { return stop_requested; }

bool cli_process_is_signalled(void) { return held_signal != 0; }

lq_status cli_process_heed_signal(cli_run *cli) {
  bool signalled = cli_process_is_signalled();
  CLI_TRY(cli_any_rank(cli, &signalled));
  return signalled ? cli_fail(cli, LQ_ERR_CANCELLED, "stopped by a signal") : LQ_OK;
}

/* One that is ignored, as under nohup, stays so. */
static void catch_ending_signals(void) {
  sigemptyset(&caught);
  for (size_t i = 0; i < G_N_ELEMENTS(ending_signals); i++) {
    struct sigaction before;
    if (sigaction(ending_signals[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
      sigaddset(&caught, ending_signals[i]);
  }
  cli_process_reclaim_signals();
}

/* The next file to be opened would take the number of a closed stream, and get its text. Writing to this one fails. */
static void fill_closed_streams(void) {
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
    if (fcntl(stream, F_GETFD) < 0) (void)open("/dev/null", O_RDONLY);
}

void cli_process_prepare(void) {
  catch_failed_allocations();
  catch_ending_signals();
  fill_closed_streams();
  /* A closed pipe or a file size limit is then a failed write like any other. */
  (void)signal(SIGPIPE, SIG_IGN);
  (void)signal(SIGXFSZ, SIG_IGN);
  /* HDF5's locks fail on file systems that have none, and its files are only ever replaced whole. The environment can
   * safely change only now, before MPI or a driver has threads. */
  g_setenv("HDF5_USE_FILE_LOCKING", "FALSE", TRUE);
}

/* A network file system may report a failed write only when a descriptor is closed. */
static bool closes_well(void) {
  const int copy = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  return copy < 0 || close(copy) == 0;
}

lq_status cli_process_flush(cli_run *cli) {
  errno = 0;
  if (fflush(stdout) == 0 && !ferror(stdout) && closes_well()) return LQ_OK;
  return cli_fail(cli, LQ_ERR_OUTPUT, "cannot write to standard output: %s; the results are incomplete",
                  errno ? g_strerror(errno) : "a write failed");
}
