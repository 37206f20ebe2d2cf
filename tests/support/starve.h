/* Running out of memory at each allocation of a job in turn: first the host's, then the backend's. */
#ifndef LQ_TESTS_STARVE_H
#define LQ_TESTS_STARVE_H

#include "tests/support/harness.h"

#include <sys/resource.h>

/* A job frees all that it makes, and gives one number that depends on all of its work. */
typedef lq_status (*starved_job)(lq_context *context, void *user, double *result);

/* All runs share one context, made with @p options or with the defaults, and the last rank is the one that is starved.
 * Each run either fails with the size that was needed, or gets the result of an undisturbed one. None may leave
 * anything on the backend or any file open; the sanitizers' build finds leaks on the host. */
void starve(const char *name, const lq_context_options *options, starved_job job, void *user);

/* LQ_TRY for a collective call that can be repeated: after the injected failure it is made again, with the same
 * objects. */
#define AGAIN(call)                                                                                                    \
  do {                                                                                                                 \
    lq_status first_try = (call);                                                                                      \
    if (starved_together(first_try)) first_try = (call);                                                               \
    LQ_TRY(first_try);                                                                                                 \
  } while (0)

/* Whether this is a lack of memory. If so it waits for all ranks, so that one that failed alone cannot catch up. */
bool starved_together(lq_status status);

/* Let the address space grow by only @p room bytes, until setrlimit() is given @p before again. False, and no limit, if
 * the size of the process is unknown. */
bool limit_address_space(rlim_t room, struct rlimit *before);

/* How many files this process has open. */
int open_files(void);

#endif
