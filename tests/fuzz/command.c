/* What the lattiq command parses: its options, and the state that `generate --resume` takes up. */
#include "cli/gauge_file.h"
#include "cli/options.h"
#include "cli/quark.h"
#include "cli/run_folder.h"
#include "tests/fuzz/fuzz.h"

static const cli_command command = {
  .name = "fuzz",
  .operands = "FILE",
  .max_operands = 1,
  .groups = { &cli_action_group, &cli_source_group, &cli_solver_group, &cli_gauge_file_group },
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

static char *checkpoint_path(void) { return g_build_filename(fuzz_folder(), "checkpoint", NULL); }

static void resume_seeds(void) {
  g_auto(cli_folder) folder;
  g_autofree char *path = checkpoint_path();
  char *note = NULL;
  open_folder(&folder);
  g_array_append_vals(folder.plaquettes, ((const double[]){ 0.25, 0.5 }), 2);
  g_array_append_vals(folder.saved, ((const int[]){ 1, 2 }), 2);
  FUZZ_MUST(cli_folder_checkpoint(&folder, the_chain()));
  FUZZ_MUST(lq_chain_restore(the_chain(), path, &note));
  fuzz_seed_text(note);
  free(note);
}

/* The run's own state is a note under the checkpoint's checksum, which no mutation of the whole file would get past. */
static void try_resume(const char *bytes, G_GNUC_UNUSED size_t count) {
  g_auto(cli_run) cli = run_new();
  g_auto(cli_folder) folder;
  g_autofree char *path = checkpoint_path();
  open_folder(&folder);
  FUZZ_MUST(lq_chain_save(the_chain(), path, bytes));
  const lq_status status = cli_folder_open(&cli, &folder, the_chain(), true);
  FUZZ_CHECK(status == LQ_OK ? folder.plaquettes->len == 2 : status <= LQ_ERR_INPUT && cli.message);
}

FUZZ_TARGET(resume, resume_seeds, try_resume)
