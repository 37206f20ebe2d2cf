/* In place of read.c and write.c, in a build without HDF5. */
#include "cli/archive/archive.h"

lq_status cli_archive_require_hdf5(cli_run *cli) {
  return cli_fail(cli, LQ_ERR_UNSUPPORTED,
                  "a spectrum file needs HDF5, which this lattiq was built without; install it and rebuild");
}

bool cli_archive_is_one(G_GNUC_UNUSED const char *path) { return false; }

lq_status cli_archive_read(cli_run *cli, G_GNUC_UNUSED const char *path, G_GNUC_UNUSED cli_archive *archive) {
  return cli_archive_require_hdf5(cli);
}

lq_status cli_archive_image(cli_run *cli, G_GNUC_UNUSED const char *base, G_GNUC_UNUSED const cli_archive *archive,
                            G_GNUC_UNUSED GBytes **out) {
  return cli_archive_require_hdf5(cli);
}
