#include "session.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { LINE_BYTES = 2048, ALIGNMENT = 64 };

milc_session milc;

static milc_call *calls; /* in the order of their first use */
static milc_call *present;
static double began;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

void milc_begin(milc_call *call) {
  milc_call **end = &calls;
  while (*end && *end != call) end = &(*end)->next;
  *end = present = call;
  call->count++;
  began = now();
}

void milc_end(void) {
  const double seconds = now() - began;
  present->seconds += seconds;
  milc_say(QUDA_VERBOSE, "%s took %.3g s", present->name, seconds);
  present = NULL;
}

void milc_count_rebuild(void) { present->rebuilds++; }

void milc_summarize(void) {
  milc_say(QUDA_SUMMARIZE, "%-28s %8s %10s %10s", "call", "count", "new links", "seconds");
  while (calls) {
    milc_call *call = calls;
    milc_say(QUDA_SUMMARIZE, "%-28s %8ld %10ld %10.3f", call->name, call->count, call->rebuilds, call->seconds);
    calls = call->next;
    *call = (milc_call){ .name = call->name, .variable = call->variable };
  }
}

void milc_say(QudaVerbosity least, const char *format, ...) {
  if (milc.verbosity < least || lq_context_rank(milc.context) != 0) return;
  char line[LINE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  fprintf(stderr, "lattiq: %s\n", line);
}

static void report(const char *cause) {
  fflush(NULL);
  fprintf(stderr, "lattiq: %s failed: %s. To do without this call, build MILC with %s=false.\n",
          present ? present->name : "a call", cause, present ? present->variable : "WANTQUDA");
}

/* A rank that leaves without MPI_Finalize makes the launcher end the others. */
void milc_fail_alone(const char *cause) {
  report(cause);
  exit(EXIT_FAILURE);
}

void milc_fail(const char *format, ...) {
  char cause[LINE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  if (lq_context_rank(milc.context) == 0) report(cause);
  if (milc.context) (void)lq_context_agree(milc.context, LQ_OK, NULL); /* none leaves before the cause is out */
  exit(EXIT_FAILURE);
}

void milc_must(lq_status status) {
  if (status == LQ_OK) return;
  if (!milc.context) milc_fail_alone("qudaInit has not been called");
  if (status == LQ_ERR_COMM) milc_fail_alone(lq_last_error());
  milc_fail("%s", lq_last_error());
}

bool milc_any(bool holds) {
  const lq_status status = lq_context_agree(milc.context, holds ? LQ_ERR_CANCELLED : LQ_OK, NULL);
  if (status != LQ_ERR_CANCELLED) milc_must(status);
  return status == LQ_ERR_CANCELLED;
}

void *milc_allocate(size_t bytes) {
  void *memory = NULL;
  if (posix_memalign(&memory, ALIGNMENT, bytes ? bytes : 1) == 0) return memory;
  char cause[128];
  snprintf(cause, sizeof cause, "a rank cannot get %zu bytes of host memory; use more nodes", bytes);
  milc_fail_alone(cause);
}
