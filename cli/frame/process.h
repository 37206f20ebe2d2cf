/* What the command sets up and checks about its own process, so that every fault ends with an exit status. */
#ifndef LQ_CLI_PROCESS_H
#define LQ_CLI_PROCESS_H

#include "cli/frame/cli.h"

enum { CLI_EXIT_OTHER = 1, CLI_EXIT_BAD_INPUT = 2, CLI_EXIT_NOT_CONVERGED = 3 };

/* Call it first. From then on, a failed allocation of GLib's ends the process with a message and CLI_EXIT_OTHER,
 * and a signal that ends it removes the files that it was writing. */
void cli_process_prepare(void);

/* Take those signals back from the libraries that MPI or a driver loads as it starts: UCX takes SIGHUP. */
void cli_process_reclaim_signals(void);

/* While @p hold is in force, such a signal only cancels the library's long calls. It takes its course when that ends.
 */
void cli_process_hold_signals(bool hold);
bool cli_process_is_signalled(void);

/* From now on such a signal, unless it is SIGQUIT, is only noted on its rank. This is for a job that finishes its step,
 * saves a checkpoint and then ends by itself. */
void cli_process_postpone_signals(void);
bool cli_process_is_asked_to_stop(void);

/* Collective, between such calls: fail if a signal is waiting on any rank. */
lq_status cli_process_heed_signal(cli_run *cli);

/* Fail unless all that was printed has reached standard output. */
lq_status cli_process_flush(cli_run *cli);

#endif
