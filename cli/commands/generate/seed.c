#include "cli/commands/generate/seed.h"

#include "cli/frame/options.h"
#include "cli/frame/output.h"

/* 52 bits, which survive a reader of JSON that has only doubles. */
enum { SEED_HEX_DIGITS = 13 };

cli_run_seed cli_run_seed_read(cli_run *cli) {
  return (cli_run_seed){ .given = cli_given(cli, "seed"), .typed = cli_seed(cli, "seed", 1) };
}

void cli_run_seed_choose(cli_run_seed *seed, const char *start, bool from_file, const char *ensemble) {
  g_autofree char *text = seed->given ? g_strdup_printf("%s seed %ju", start, (uintmax_t)seed->typed)
                                      : g_strdup_printf("%s %s", start, ensemble);
  g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
  hash[SEED_HEX_DIGITS] = '\0';
  seed->used = seed->given && !from_file ? seed->typed : g_ascii_strtoull(hash, NULL, 16);
}

/* A run that lattiq 0.1 began has the seed as it was typed, from any start. */
lq_status cli_run_seed_check(cli_run *cli, const cli_run_seed *seed, uint64_t stored, const char *folder) {
  if (stored == seed->used || stored == seed->typed) return LQ_OK;
  return cli_fail(cli, LQ_ERR_ARGUMENT,
                  "--seed: the run in %s has the seed %ju, and this one %ju; resume with the same parameters", folder,
                  (uintmax_t)stored, (uintmax_t)seed->used);
}

void cli_run_seed_report(cli_run *cli, uint64_t seed) {
  g_autofree char *digits = g_strdup_printf("%ju", (uintmax_t)seed);
  if (seed <= INT64_MAX)
    cli_json_integer(cli->json, "seed", (int64_t)seed);
  else
    cli_json_text(cli->json, "seed", digits); /* json-glib has no larger integers */
  cli_fact(cli, "seed", "%s", digits);
}
