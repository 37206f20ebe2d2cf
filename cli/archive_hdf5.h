/* What reading and writing the HDF5 file share. */
#ifndef LQ_CLI_ARCHIVE_HDF5_H
#define LQ_CLI_ARCHIVE_HDF5_H

#include "archive.h"

#include <hdf5.h>

#define ARCHIVE_FORMAT "lattiq-spectrum"
enum { ARCHIVE_VERSION = 1, H5_HEADROOM_BYTES = 8 << 20 };

/* Any HDF5 identifier. A call that is given a failed one, which is negative, fails too. */
typedef hid_t h5_id;
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(h5_id, H5Idec_ref, H5I_INVALID_HID)

/* HDF5 may crash if one of its own small allocations fails, so a lack of memory has to show here first. And it would
 * print its call stack on every failure. */
static inline void h5_prepare(void) {
  void *volatile room = g_malloc(H5_HEADROOM_BYTES);
  g_free(room);
  H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

static inline h5_id h5_text_type(void) {
  const h5_id type = H5Tcopy(H5T_C_S1);
  H5Tset_size(type, H5T_VARIABLE);
  H5Tset_cset(type, H5T_CSET_UTF8);
  return type;
}

static inline bool is_number(JsonNode *node) { return json_node_get_value_type(node) == G_TYPE_DOUBLE; }

#endif
