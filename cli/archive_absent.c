/* In place of archive_read.c and archive_write.c, in a build without HDF5. */
#include "archive.h"

static lq_status refuse(cli_run *cli) {
  return cli_fail(cli, LQ_ERR_UNSUPPORTED,
                  "--out needs HDF5, which this lattiq was built without; install it and rebuild");
}

lq_status cli_archive_read(cli_run *cli, G_GNUC_UNUSED const char *path, G_GNUC_UNUSED JsonObject *parameters,
                           G_GNUC_UNUSED int length, G_GNUC_UNUSED GPtrArray *records) {
  return refuse(cli);
}

lq_status cli_archive_image(cli_run *cli, G_GNUC_UNUSED JsonObject *parameters, G_GNUC_UNUSED const GPtrArray *records,
                            G_GNUC_UNUSED GBytes **out) {
  return refuse(cli);
}
