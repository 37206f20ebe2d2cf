#include "tests/support/harness.h"

#include <stdio.h>

typedef struct test_case {
  const char *suite, *name;
  void (*run)(void);
} test_case;

static GArray *tests;
static lq_context *context;
static const char *skip_reason;

void test_register(const char *suite, const char *name, void (*run)(void)) {
  if (!tests) tests = g_array_new(FALSE, FALSE, sizeof(test_case));
  const test_case test = { suite, name, run };
  g_array_append_val(tests, test);
}

lq_context *test_context(void) { return context; }

void test_skip(const char *reason) { skip_reason = reason; }

static bool record(bool passed, const char *text, const char *file, int line) {
  return CU_assertImplementation(passed, (unsigned)line, text, file, "", CU_FALSE);
}

bool test_status(lq_status got, lq_status want, const char *word, const char *call, const char *file, int line) {
  const char *message = got == LQ_OK ? "" : lq_last_error();
  g_autofree char *text =
    g_strdup_printf("%s gave status %d \"%s\", not %d \"%s\"", call, got, message, want, word ? word : "");
  return record(got == want && (!word || strstr(message, word)), text, file, line);
}

bool test_at_most(double value, double limit, const char *file, int line, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *what = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *text = g_strdup_printf("%s: %.3g is above %.3g", what, value, limit);
  return record(value <= limit, text, file, line);
}

static bool is_chosen(const test_case *test, char **names) {
  g_autofree char *whole = g_strconcat(test->suite, ".", test->name, NULL);
  return !*names || g_strv_contains((const char *const *)names, test->suite) ||
         g_strv_contains((const char *const *)names, whole);
}

enum { PASSED, FAILED, SKIPPED };

static int run_test(const test_case *test) {
  CU_pSuite suite = CU_get_suite(test->suite) ? CU_get_suite(test->suite) : CU_add_suite(test->suite, NULL, NULL);
  const double start = lq_now();
  skip_reason = NULL;
  CU_run_test(suite, CU_add_test(suite, test->name, test->run));
  const int rank = lq_context_rank(context);
  for (CU_pFailureRecord failure = CU_get_failure_list(); failure; failure = failure->pNext)
    printf("  rank %d, %s:%u: %s\n", rank, failure->strFileName, failure->uiLineNumber, failure->strCondition);

  double seen[2] = { CU_get_number_of_failures(), CU_get_number_of_asserts() };
  const bool failed =
    lq_reduce(context, seen, 2, LQ_REDUCE_SUM) != LQ_OK || seen[0] > 0 || (seen[1] == 0 && !skip_reason);
  const int outcome = failed ? FAILED : skip_reason ? SKIPPED : PASSED;
  if (rank == 0)
    printf("%s %s.%s (%.1f s) %s\n", (const char *[]){ "ok  ", "FAIL", "skip" }[outcome], test->suite, test->name,
           lq_now() - start,
           skip_reason    ? skip_reason
           : seen[1] == 0 ? "it asserts nothing"
                          : "");
  (void)fflush(stdout);
  return outcome;
}

static void list_suites(void) {
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint i = 0; i < tests->len; i++) {
    const char *suite = g_array_index(tests, test_case, i).suite;
    if (g_hash_table_add(seen, (void *)suite)) puts(suite);
  }
}

int main(int argc, char **argv) {
  if (argc == 2 && strcmp(argv[1], "--list") == 0) {
    list_suites();
    return 0;
  }
  g_setenv("LATTIQ_PLUGIN_PATH", BUILT_PLUGINS, FALSE);
  if (CU_initialize_registry() != CUE_SUCCESS || lq_context_new(NULL, &context) != LQ_OK) {
    printf("cannot start: %s\n", lq_last_error());
    return 1;
  }
  int count[3] = { 0 };
  for (guint i = 0; i < tests->len; i++)
    if (is_chosen(&g_array_index(tests, test_case, i), argv + 1))
      count[run_test(&g_array_index(tests, test_case, i))]++;
  if (lq_context_rank(context) == 0)
    printf("%s: %d passed, %d failed, %d skipped\n", lq_context_backend(context), count[PASSED], count[FAILED],
           count[SKIPPED]);
  CU_cleanup_registry();
  lq_context_free(context);
  return count[FAILED] > 0 || count[PASSED] + count[SKIPPED] == 0;
}
