/* The test program. A test registers itself:
 *
 *   TEST(algebra, norm_of_a_known_field) { ... CU_ASSERT(...); }
 *
 * `run-tests` runs them all, `run-tests SUITE...` or `SUITE.NAME` some, and `run-tests --list` names the suites. Tests
 * use the backend that LATTIQ_BACKEND names, and pass on any number of ranks or skip. */
#ifndef LQ_TESTS_HARNESS_H
#define LQ_TESTS_HARNESS_H

#include "core/context/context.h"

#include <CUnit/CUnit.h>

#define TEST(suite, name)                                                                                              \
  static void suite##_##name(void);                                                                                    \
  __attribute__((constructor)) static void register_##suite##_##name(void) {                                           \
    test_register(#suite, #name, suite##_##name);                                                                      \
  }                                                                                                                    \
  static void suite##_##name(void)

/* End the test, with the library's message, unless the call succeeds. */
#define MUST(call)                                                                                                     \
  do {                                                                                                                 \
    if (!test_status((call), LQ_OK, NULL, #call, __FILE__, __LINE__)) return;                                          \
  } while (0)

/* The call fails with this status, and a message that contains the word. */
#define REFUSED(call, status, word) test_status((call), status, word, #call, __FILE__, __LINE__)

/* value <= limit, which NaN is not. The rest describes the case, as for printf. */
#define AT_MOST(value, limit, ...) test_at_most(value, limit, __FILE__, __LINE__, __VA_ARGS__)

#define SKIP(reason)                                                                                                   \
  do {                                                                                                                 \
    test_skip(reason);                                                                                                 \
    return;                                                                                                            \
  } while (0)

/* For what is one process's own business. */
#define SKIP_UNLESS_ALONE()                                                                                            \
  do {                                                                                                                 \
    if (lq_context_rank_count(test_context()) > 1) SKIP("it is for one rank");                                         \
  } while (0)

/* A context with default options that lasts for the whole program. Do not free it. */
lq_context *test_context(void);

void test_register(const char *suite, const char *name, void (*run)(void));
bool test_status(lq_status got, lq_status want, const char *word, const char *call, const char *file, int line);
bool test_at_most(double value, double limit, const char *file, int line, const char *format, ...) G_GNUC_PRINTF(5, 6);
void test_skip(const char *reason);

#endif
