/* What reading and writing the HDF5 file share. */
#ifndef LQ_CLI_ARCHIVE_H5_H
#define LQ_CLI_ARCHIVE_H5_H

#include "cli/archive/archive.h"

#include <hdf5.h>

#define ARCHIVE_FORMAT "lattiq-spectrum"
#define ARCHIVE_GROUP "lattiq" /* all that came after version 1, where it meets no name of the user's */
#define ARCHIVE_PARAMETER_NAMES ARCHIVE_GROUP "/parameter_names"
enum { ARCHIVE_VERSION = 3 };

/* Any HDF5 identifier. A call that is given a failed one, which is negative, fails too. */
typedef hid_t h5_id;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(h5_id, H5Idec_ref, H5I_INVALID_HID)

/* HDF5 would print its call stack on every failure. cli_process_prepare() has turned its locks off. */
static inline void h5_prepare(void) { H5Eset_auto2(H5E_DEFAULT, NULL, NULL); }

static inline h5_id h5_text_type(void) {
  const h5_id type = H5Tcopy(H5T_C_S1);
  H5Tset_size(type, H5T_VARIABLE);
  H5Tset_cset(type, H5T_CSET_UTF8);
  return type;
}

/* The type in memory of a column's cells, which all have the same size. */
typedef union h5_cell {
  char *text;
  double number;
  int64_t whole;
} h5_cell;
G_STATIC_ASSERT(sizeof(char *) == sizeof(h5_cell));

static inline h5_id h5_cell_type(char type) {
  return type == 's' ? h5_text_type() : H5Tcopy(type == 'd' ? H5T_NATIVE_DOUBLE : H5T_NATIVE_INT64);
}

static inline bool h5_get_attribute(h5_id place, const char *name, h5_id type, void *value) {
  g_auto(h5_id) attribute = H5Aopen(place, name, H5P_DEFAULT);
  g_auto(h5_id) space = H5Aget_space(attribute);
  return H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, type, value) >= 0;
}

#endif
