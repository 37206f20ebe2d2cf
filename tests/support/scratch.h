/* A temporary folder that all ranks share, and whole files in it. Every rank makes every call. */
#ifndef LQ_TESTS_SCRATCH_H
#define LQ_TESTS_SCRATCH_H

#include "tests/support/harness.h"

typedef struct scratch {
  char folder[512];
  char path[640]; /* of a file in it that does not exist yet */
} scratch;

/* The names have blanks, quotes, a colon and an accent, so that every test of files is one of such paths too. */
scratch scratch_new(void);
void scratch_clear(scratch *place);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(scratch, scratch_clear)

void scratch_put(const char *path, const GString *bytes);
GString *scratch_get(const char *path); /* empty where there is no file */

/* The entries of the folder, hidden ones included. */
int scratch_count(const scratch *place);

/* The path of the entry, of which the test expects exactly one. */
char *scratch_only_entry(const scratch *place);

#endif
