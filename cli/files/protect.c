#include "cli/files/protect.h"

#include "cli/files/gauge_file.h"
#include "cli/frame/options.h"

#define CURE "choose another path, or add --force to replace it"

static const char *const kind_names[] = {
  [LQ_KIND_OTHER] = "a damaged file or one of another kind",
  [LQ_KIND_GAUGE] = "a gauge file",
  [LQ_KIND_PROPAGATOR] = "a propagator",
  [LQ_KIND_MULTIGRID] = "a multigrid set-up",
  [LQ_KIND_CHECKPOINT] = "a checkpoint",
  [LQ_KIND_HDF5] = "an HDF5 file",
  [LQ_KIND_FERMIONS] = "another program's file of fermion vectors",
  [LQ_KIND_SVG] = "an SVG plot",
  [LQ_KIND_MODES] = "a file of eigenvectors",
};

/* A list, because a name such as masses.b6p0 has a dot and names no format. */
static const char *const not_svg[] = { "agr",  "avif", "bmp",  "csv",  "dat",  "doc",   "docx", "emf",  "eps", "fig",
                                       "gif",  "gz",   "h5",   "hdf",  "hdf5", "heic",  "htm",  "html", "ico", "ildg",
                                       "jpeg", "jpg",  "json", "lime", "milc", "nersc", "npy",  "npz",  "pbm", "pdf",
                                       "pgf",  "pgm",  "png",  "pnm",  "ppm",  "pptx",  "ps",   "svgz", "tex", "tif",
                                       "tiff", "tikz", "tsv",  "txt",  "webp", "wmf",   "xlsx", "zip",  NULL };

static lq_status check_plot_name(cli_run *cli, const char *path) {
  const char *dot = strrchr(path, '.');
  g_autofree char *extension = g_ascii_strdown(dot ? dot + 1 : "", -1);
  if (!g_strv_contains(not_svg, extension)) return LQ_OK;
  return cli_fail(cli, LQ_ERR_ARGUMENT, "%s would hold SVG, the only format of plots, and not %s; end its name in .svg",
                  path, extension);
}

/* @p found stays LQ_KIND_NONE with --force. */
static lq_status check_kind(cli_run *cli, const char *path, lq_file_kind kind, lq_file_kind *found) {
  *found = LQ_KIND_NONE;
  if (!path) return LQ_OK;
  if (kind == LQ_KIND_SVG) CLI_TRY(check_plot_name(cli, path));
  for (int i = 0; cli_text_at(cli, "input", i); i++)
    if (cli_same_file(path, cli_text_at(cli, "input", i)))
      return cli_fail(cli, LQ_ERR_ARGUMENT, "%s is the file of --input, and would be lost; choose another path", path);
  CLI_TRY(lq_file_check_writable(cli->context, path, 0));
  if (cli_given(cli, "force")) return LQ_OK;
  const lq_status status = lq_file_identify(cli->context, path, found);
  if (status != LQ_OK) return cli_fail(cli, status, "%s, so what it holds is unknown; " CURE, lq_last_error());
  if (*found == LQ_KIND_NONE || *found == kind) return LQ_OK;
  return cli_fail(cli, LQ_ERR_ARGUMENT, "%s is %s, and would be replaced by %s; " CURE, path, kind_names[*found],
                  kind_names[kind]);
}

lq_status cli_protect(cli_run *cli, const char *path, lq_file_kind kind) {
  lq_file_kind found = LQ_KIND_NONE;
  return check_kind(cli, path, kind, &found);
}

lq_status cli_protect_links(cli_run *cli, const char *path, const lq_gauge *gauge) {
  lq_file_kind found = LQ_KIND_NONE;
  CLI_TRY(check_kind(cli, path, LQ_KIND_GAUGE, &found));
  if (found == LQ_KIND_NONE) return LQ_OK;
  bool matches = false;
  CLI_TRY(lq_gauge_matches_file(gauge, path, &matches));
  if (matches) return LQ_OK;
  return cli_fail(cli, LQ_ERR_ARGUMENT,
                  "%s is a gauge file with other links or a second field, which would be lost; " CURE, path);
}
