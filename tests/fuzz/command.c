/* What the lattiq command parses: its options, and the state that `generate --resume` takes up. */
#include "cli/commands/generate/folder.h"
#include "cli/files/gauge_file.h"
#include "cli/frame/input.h"
#include "cli/frame/options.h"
#include "cli/quark/quark.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

static const cli_command command = {
  .name = "fuzz",
  .operands = "FILE",
  .max_operands = 1,
  .groups = { &cli_action_group, &cli_source_group, &cli_hadron_group, &cli_solver_group, &cli_gauge_file_group },
};

static cli_run run_new(void) {
  return (cli_run){ .command = &command,
                    .context = fuzz_context(),
                    .options.log_level = LQ_LOG_WARNING,
                    .values =
                      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref) };
}

static void run_clear(cli_run *cli) {
  g_hash_table_unref(cli->values);
  g_strfreev(cli->operands);
  g_clear_pointer(&cli->origins, g_array_unref);
  g_free(cli->message);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_run, run_clear)

static void option_seeds(void) {
  fuzz_seed_text(
    "fuzz file --action clover --kappa=0.12 --csw 1.5 --source-at 1,2,3,4 --momentum 1,0,-1 --momentum=0,0,2 "
    "--stout 0.1,2 --tol 1e-9 --size 4x4x4x8 --format ildg --reunitarize --inner-precision 16");
  fuzz_seed_text("fuzz --action=mobius --mass -0.4 --m5 1.8 --ls 2 --b 1.5 --c .5 --omega 1.4,0.3+0.1i --gparity xy "
                 "--source z2 --seed 7 --smear-sink 2,10 --solver cg --max-iterations 100 -- file");
  fuzz_seed_text("fuzz --action hisq --mass 0.1 --naik-epsilon -0.1 --time-boundary periodic --representation adjoint");
}

static void try_options(const char *bytes, G_GNUC_UNUSED size_t count) {
  g_auto(GStrv) words = g_strsplit(bytes, " ", 64);
  const guint argc = g_strv_length(words);
  g_autofree char **argv = g_new0(char *, argc + 1); /* parsing takes words out of it */
  memcpy((void *)argv, (const void *)words, argc * sizeof *argv);
  g_auto(cli_run) cli = run_new();
  if (argc == 0 || cli_parse(&cli, (int)argc, argv) != LQ_OK) return;
  g_auto(cli_quark) quark = { 0 };
  cli_quark_options(&cli, &quark);
  FUZZ_CHECK(cli.status == LQ_OK || (cli.status <= LQ_ERR_UNSUPPORTED && cli.message));
}

FUZZ_TARGET(options, option_seeds, try_options)

static void input_seeds(void) { fuzz_seed_text("\xef\xbb\xbf# a job\r\n--mass 0.1 \\\n 'a b'\"c\\\"\" d\\ e\t# end"); }

static void try_input(const char *bytes, size_t count) {
  g_auto(cli_run) cli = run_new();
  g_autoptr(GArray) words = cli_words_new();
  FUZZ_CHECK(cli_input_split(&cli, "input", bytes, count, words) == LQ_OK ? words->len <= count : cli.message != NULL);
}

FUZZ_TARGET(input, input_seeds, try_input)

static lq_chain *the_chain(void) {
  static lq_chain *chain;
  if (chain) return chain;
  g_autoptr(lq_gauge) gauge = fuzz_gauge();
  FUZZ_MUST(lq_chain_new(gauge, &(lq_chain_options){ sizeof(lq_chain_options), .beta = 5.5, .updates = 2 }, &chain));
  return chain;
}

static void open_folder(cli_folder *folder) {
  cli_folder_init(folder);
  folder->path = fuzz_folder();
  folder->writing.format = LQ_FORMAT_ILDG;
}

static void make_history(cli_history *history) {
  cli_history_add_update(history, 0.25);
  cli_history_add_file(history, &(cli_saved){ 1, "0123456789abcdef" });
  cli_history_add_update(history, 0.5);
}

static void resume_seeds(void) {
  g_auto(cli_folder) folder;
  open_folder(&folder);
  make_history(&folder.history);
  fuzz_file(CLI_HISTORY, folder.history.text->str, folder.history.text->len);
  g_autofree char *note = cli_folder_note(&folder);
  fuzz_seed_text(note);
  fuzz_seed_text("[generate]\nstart=\nwarmup=0\nsave-every=none\nto=ildg\nversion=1\n"
                 "plaquettes=0.25;0.5;\nsaved=1;2;\n");
}

/* The run's own state is a note under the checkpoint's checksum, which no mutation of the whole file would get past. */
static void try_resume(const char *bytes, G_GNUC_UNUSED size_t count) {
  g_auto(cli_run) cli = run_new();
  g_auto(cli_folder) folder;
  g_autofree char *path = g_build_filename(fuzz_folder(), CLI_CHECKPOINT, NULL);
  open_folder(&folder);
  FUZZ_MUST(lq_chain_save(the_chain(), path, bytes));
  const lq_status status = cli_folder_restore(&cli, &folder, the_chain(), path);
  FUZZ_CHECK(status == LQ_OK ? folder.history.plaquettes->len == 2
                             : status <= LQ_ERR_INPUT && (cli.message || *lq_last_error()));
}

FUZZ_TARGET(resume, resume_seeds, try_resume)

static void history_seeds(void) {
  g_auto(cli_history) history;
  cli_history_init(&history);
  make_history(&history);
  cli_history_add_update(&history, NAN);
  fuzz_seed_text(history.text->str);
}

static void try_history(const char *bytes, size_t count) {
  g_auto(cli_history) history;
  cli_history_init(&history);
  if (cli_history_parse(&history, bytes, count))
    FUZZ_CHECK(history.text->len == count && memcmp(history.text->str, bytes, count) == 0);
}

FUZZ_TARGET(history, history_seeds, try_history)
