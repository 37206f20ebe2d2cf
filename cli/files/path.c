#include "cli/files/path.h"

#include <gio/gio.h>

/* The default file system would load the desktop's modules. */
char *cli_absolute_path(const char *path) {
  g_autoptr(GFile) file = g_vfs_get_file_for_path(g_vfs_get_local(), *path ? path : ".");
  return g_file_get_path(file);
}
