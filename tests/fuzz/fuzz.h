/* The libFuzzer harnesses. They are one program, in which each target registers itself:
 *
 *   FUZZ_TARGET(name, write_seeds, try_input)
 *
 * `run` in this folder builds and runs them. */
#ifndef LQ_TESTS_FUZZ_H
#define LQ_TESTS_FUZZ_H

#include <glib.h>
#include <lattiq/gauge.h>

typedef struct fuzz_target {
  const char *name;
  void (*write_seeds)(void);
  void (*try_input)(const char *bytes, size_t count); /* a NUL follows the bytes */
} fuzz_target;

#define FUZZ_TARGET(name, write_seeds, try_input)                                                                      \
  __attribute__((constructor)) static void register_##name(void) {                                                     \
    fuzz_register((fuzz_target){ #name, write_seeds, try_input });                                                     \
  }
void fuzz_register(fuzz_target target);

/* A finding: abort unless the condition holds. */
#define FUZZ_CHECK(condition) fuzz_check(condition, #condition)
#define FUZZ_MUST(call) fuzz_check((call) == LQ_OK, #call)
void fuzz_check(bool holds, const char *text);

/* Bad input is refused as such, with a message, and never ends as another kind of failure. Says whether it passed. */
bool fuzz_accepted(lq_status status);

const char *fuzz_name(void); /* of the running target */
lq_context *fuzz_context(void);

/* A hot 2x2x2x2 field. */
lq_gauge *fuzz_gauge(void);

/* A new path in the corpus, to write a seed to; and a seed of text. The path lasts until the next call. */
const char *fuzz_seed_path(void);
void fuzz_seed_text(const char *text);

/* A private folder; and a file in it with these bytes, whose path lasts until the next call. */
const char *fuzz_folder(void);
const char *fuzz_file(const char *name, const char *bytes, size_t count);

#endif
