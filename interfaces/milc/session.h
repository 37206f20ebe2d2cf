/* What all of MILC's calls share: the context, the log, and the way out after a failure. They name no object, so this
 * is the state of the process. */
#ifndef LQ_MILC_SESSION_H
#define LQ_MILC_SESSION_H

#include <lattiq/lattiq.h>
#include <quda_milc_interface.h>

typedef struct milc_session {
  lq_context *context;
  lq_geometry geometry;
  size_t sites; /* of this rank */
  QudaVerbosity verbosity;
  lq_gauge *unit;           /* the field of operators that do not hop with it */
  lq_layout links, momenta; /* of MILC's arrays of doubles */
} milc_session;

extern milc_session milc;

/* One kind of call, and what those have cost. */
typedef struct milc_call {
  const char *name, *variable; /* MILC's make variable that leads to it */
  long count, rebuilds;
  double seconds;
  struct milc_call *next;
} milc_call;

/* Every call of the interface stands between these two. */
#define MILC_BEGIN(make_variable)                                                                                      \
  static milc_call this_call = { .name = __func__, .variable = (make_variable) };                                      \
  milc_begin(&this_call)
void milc_begin(milc_call *call);
void milc_end(void);

/* Count an operator that the present call has made anew. */
void milc_count_rebuild(void);

/* Print the counts and times of all calls, and forget them. */
void milc_summarize(void);

/* One line on standard error, from rank 0, unless the verbosity is below @p least. */
void milc_say(QudaVerbosity least, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* End the job in the name of the present call: for a cause that all ranks have; or that this one may have alone. */
_Noreturn void milc_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void milc_fail_alone(const char *cause);

/* End it unless a call of the library has succeeded. */
void milc_must(lq_status status);

/* Whether that holds on any rank. */
bool milc_any(bool holds);

/* Local to the rank, and never NULL. */
void *milc_allocate(size_t bytes);

#endif
