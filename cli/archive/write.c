/* Writing the HDF5 file. One that is killed while open may be lost whole, so the last state is changed in memory, and
 * the caller puts the result in its place. Our datasets grow where they are, so that all that the user has added stays,
 * attributes on them and references to them included. */
#include "cli/archive/h5.h"
#include "cli/archive/stale.h"

#include <math.h>

/* Each of the many datasets starts with one chunk and one node of an index, which HDF5 would make 2 kB. */
enum { CHUNK_BYTES = 1024, INDEX_NODE_CHUNKS = 16 };

static bool put_attribute(h5_id place, const char *name, h5_id type, const void *value) {
  if (H5Aexists(place, name) > 0 && H5Adelete(place, name) < 0) return false;
  g_auto(h5_id) space = H5Screate(H5S_SCALAR);
  g_auto(h5_id) attribute = H5Acreate2(place, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
  return H5Awrite(attribute, type, value) >= 0;
}

/* Each text that is written again leaves a hole in the file. */
static bool put_text(h5_id place, const char *name, const char *text) {
  g_auto(h5_id) type = h5_text_type();
  char *old = NULL;
  const bool same = h5_get_attribute(place, name, type, (void *)&old) && g_strcmp0(old, text) == 0;
  H5free_memory(old);
  return same || put_attribute(place, name, type, (const void *)&text);
}

static herr_t copy_attribute(hid_t from, const char *name, G_GNUC_UNUSED const H5A_info_t *info, void *to) {
  g_auto(h5_id) attribute = H5Aopen(from, name, H5P_DEFAULT);
  g_auto(h5_id) type = H5Aget_type(attribute);
  g_auto(h5_id) space = H5Aget_space(attribute);
  g_auto(h5_id) settings = H5Aget_create_plist(attribute);
  g_auto(h5_id) copy = H5Acreate2(*(h5_id *)to, name, type, space, settings, H5P_DEFAULT);
  const hssize_t count = H5Sget_simple_extent_npoints(space);
  if (copy < 0 || count <= 0) return copy < 0 ? -1 : 0;
  g_autofree void *values = g_malloc0_n(count, H5Tget_size(type));
  if (H5Aread(attribute, type, values) < 0) return -1;
  const herr_t status = H5Awrite(copy, type, values);
  H5Dvlen_reclaim(type, space, H5P_DEFAULT, values);
  return status;
}

/* Numbers get a checksum, which HDF5 cannot give to text of varying length. */
static h5_id new_dataset(h5_id file, h5_id type, int rank, const hsize_t extent[2]) {
  const hsize_t chunk[2] = { MAX(1, CHUNK_BYTES / (MAX(extent[1], 1) * H5Tget_size(type))), extent[1] };
  g_auto(h5_id) space = H5Screate_simple(rank, extent, (const hsize_t[]){ H5S_UNLIMITED, extent[1] });
  g_auto(h5_id) layout = H5Pcreate(H5P_DATASET_CREATE);
  if (H5Pset_chunk(layout, rank, chunk) < 0 || (H5Tget_class(type) != H5T_STRING && H5Pset_fletcher32(layout) < 0))
    return H5I_INVALID_HID;
  return H5Dcreate_anon(file, type, space, layout, H5P_DEFAULT);
}

static bool can_grow(h5_id dataset, int rank) {
  g_auto(h5_id) space = H5Dget_space(dataset);
  hsize_t most[2] = { 0, 0 };
  return H5Sget_simple_extent_ndims(space) == rank && H5Sget_simple_extent_dims(space, NULL, most) == rank &&
         most[0] == H5S_UNLIMITED;
}

/* With no columns, a list. Those of version 1 cannot grow, and are made anew. */
static bool put_dataset(h5_id file, const char *name, h5_id type, hsize_t rows, hsize_t columns, const void *values) {
  const hsize_t extent[2] = { rows, columns };
  const int rank = columns ? 2 : 1;
  g_auto(h5_id) old = H5Dopen2(file, name, H5P_DEFAULT);
  if (can_grow(old, rank))
    return H5Dset_extent(old, extent) >= 0 && H5Dwrite(old, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0;
  g_auto(h5_id) dataset = new_dataset(file, type, rank, extent);
  if (old >= 0 && (H5Aiterate2(old, H5_INDEX_NAME, H5_ITER_INC, NULL, copy_attribute, &dataset) < 0 ||
                   H5Ldelete(file, name, H5P_DEFAULT) < 0))
    return false;
  g_auto(h5_id) link = H5Pcreate(H5P_LINK_CREATE);
  return H5Pset_create_intermediate_group(link, 1) >= 0 && H5Olink(dataset, file, name, link, H5P_DEFAULT) >= 0 &&
         H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0;
}

static bool put_texts(h5_id file, const char *name, const GPtrArray *texts) {
  g_auto(h5_id) type = h5_text_type();
  return put_dataset(file, name, type, texts->len, 0, (const void *)texts->pdata);
}

/* The attributes stay in the group's own header: HDF5 1.10 crashes when it copies texts from anywhere else. */
static h5_id parameters_group(h5_id file) {
  if (H5Lexists(file, "parameters", H5P_DEFAULT) > 0) return H5Gopen2(file, "parameters", H5P_DEFAULT);
  g_auto(h5_id) creation = H5Pcreate(H5P_GROUP_CREATE);
  if (H5Pset_attr_phase_change(creation, G_MAXUINT16, 0) < 0) return H5I_INVALID_HID;
  return H5Gcreate2(file, "parameters", H5P_DEFAULT, creation, H5P_DEFAULT);
}

static bool put_header(h5_id file, JsonObject *parameters) {
  const int version = ARCHIVE_VERSION;
  bool good = put_text(file, "format", ARCHIVE_FORMAT) &&
              put_attribute(file, "format_version", H5T_NATIVE_INT, &version) &&
              put_text(file, "lattiq_version", lq_version());
  g_auto(h5_id) group = parameters_group(file);
  g_autoptr(GList) members = json_object_get_members(parameters);
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (const GList *name = members; name && good; name = name->next) {
    const char *text = cli_parameter_text(parameters, name->data);
    const double number = cli_parameter_number(parameters, name->data);
    good = text ? put_text(group, name->data, text) : put_attribute(group, name->data, H5T_NATIVE_DOUBLE, &number);
    g_ptr_array_add(names, name->data);
  }
  return good && put_texts(file, ARCHIVE_PARAMETER_NAMES, names);
}

static bool put_columns(h5_id file, const GPtrArray *records) {
  g_autofree h5_cell *cells = g_new(h5_cell, records->len);
  for (const cli_column *column = cli_columns; column->name; column++) {
    g_auto(h5_id) type = h5_cell_type(column->type);
    for (guint i = 0; i < records->len; i++)
      memcpy(&cells[i], &CLI_CELL(char, records->pdata[i], column), sizeof *cells);
    if (!put_dataset(file, column->name, type, records->len, 0, cells)) return false;
  }
  return true;
}

static bool put_correlator(h5_id file, const cli_archive *archive, const char *name) {
  const size_t count = archive->records->len;
  const size_t length = archive->size[3];
  g_autofree double *values = g_malloc_n(count, length * sizeof *values);
  g_autofree uint8_t *stale = g_malloc_n(count, length);
  bool any_stale = false;
  for (size_t i = 0; i < count; i++) {
    const cli_record *record = archive->records->pdata[i];
    const double *row = lq_correlators_get(record->correlators, name);
    for (size_t t = 0; t < length; t++) values[i * length + t] = row ? row[t] : NAN;
    any_stale |= cli_stale_slices(archive, record, name, stale + i * length);
  }
  g_autofree char *place = g_strconcat("correlators/", name, NULL);
  g_autofree char *mask = g_strconcat(ARCHIVE_GROUP "/stale/", name, NULL);
  if (!any_stale) (void)H5Ldelete(file, mask, H5P_DEFAULT); /* if it is there */
  return put_dataset(file, place, H5T_NATIVE_DOUBLE, count, length, values) &&
         (!any_stale || put_dataset(file, mask, H5T_NATIVE_UINT8, count, length, stale));
}

static bool put_correlators(h5_id file, const cli_archive *archive) {
  g_autoptr(GPtrArray) names = cli_records_rows((cli_record *const *)archive->records->pdata, archive->records->len);
  for (guint i = 0; i < names->len; i++)
    if (!put_correlator(file, archive, names->pdata[i])) return false;
  return put_texts(file, "names", names);
}

/* Move aside what the user has put into a version 1 file under the name that version 2 needs. */
static bool make_way(cli_run *cli, h5_id file) {
  int version = ARCHIVE_VERSION;
  (void)h5_get_attribute(file, "format_version", H5T_NATIVE_INT, &version); /* a new file has none */
  if (version > 1 || H5Lexists(file, ARCHIVE_GROUP, H5P_DEFAULT) <= 0) return true;
  cli_log(cli, LQ_LOG_WARNING, "the spectrum file's /" ARCHIVE_GROUP " is now /" ARCHIVE_GROUP "-user");
  return H5Lmove(file, ARCHIVE_GROUP, file, ARCHIVE_GROUP "-user", H5P_DEFAULT, H5P_DEFAULT) >= 0;
}

/* The core driver's buffer, which outlives the file. H5Fget_file_image() would copy it from the open file, but in
 * HDF5 1.10 that leaves the superblock with a wrong checksum. */
typedef struct image {
  void *data;
  size_t bytes;
  size_t refused; /* a size that could not be had */
} image;

static void *image_resize(void *data, size_t bytes, G_GNUC_UNUSED H5FD_file_image_op_t occasion, void *user) {
  void *resized = g_try_realloc(data, bytes);
  image *kept = user;
  if (resized || !bytes)
    *kept = (image){ resized, bytes, kept->refused };
  else
    kept->refused = bytes;
  return resized;
}

static void *image_new(size_t bytes, H5FD_file_image_op_t occasion, void *user) {
  return image_resize(NULL, bytes, occasion, user);
}

static herr_t image_keep(G_GNUC_UNUSED void *data, G_GNUC_UNUSED H5FD_file_image_op_t occasion,
                         G_GNUC_UNUSED void *user) {
  return 0;
}
static void *user_share(void *user) { return user; }
static herr_t user_keep(G_GNUC_UNUSED void *user) { return 0; }

static bool build(cli_run *cli, image *kept, const char *base, const cli_archive *archive) {
  H5FD_file_image_callbacks_t callbacks = { .image_malloc = image_new,
                                            .image_realloc = image_resize,
                                            .image_free = image_keep,
                                            .udata_copy = user_share,
                                            .udata_free = user_keep,
                                            .udata = kept };
  g_auto(h5_id) access = H5Pcreate(H5P_FILE_ACCESS);
  /* The layout of 1.8 is the oldest with checksums on its metadata. A file that the user has repacked may be newer. */
  if (H5Pset_fapl_core(access, CLI_ARCHIVE_STEP_BYTES, false) < 0 ||
      H5Pset_file_image_callbacks(access, &callbacks) < 0 ||
      H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_LATEST) < 0)
    return false;
  g_auto(h5_id) creation = H5Pcreate(H5P_FILE_CREATE);
  if (H5Pset_istore_k(creation, INDEX_NODE_CHUNKS / 2) < 0) return false;
  /* The core driver looks at a new file's name too, which therefore is one that cannot exist. */
  const h5_id file =
    base ? H5Fopen(base, H5F_ACC_RDWR, access) : H5Fcreate("/dev/null/spectrum", H5F_ACC_TRUNC, creation, access);
  const bool filled = make_way(cli, file) && put_header(file, archive->parameters) &&
                      put_columns(file, archive->records) && put_correlators(file, archive);
  return H5Fclose(file) >= 0 && filled;
}

lq_status cli_archive_image(cli_run *cli, const char *base, const cli_archive *archive, GBytes **out) {
  image kept = { NULL, 0, 0 };
  h5_prepare();
  if (!build(cli, &kept, base, archive) || !kept.data) {
    g_free(kept.data);
    if (kept.refused)
      return cli_fail(cli, LQ_ERR_MEMORY, "out of memory: the HDF5 file needs %zu bytes; allow the job more memory",
                      kept.refused);
    return cli_fail(cli, LQ_ERR_OUTPUT,
                    "HDF5 cannot put %u configurations into %s; merge them into a new file with 'lattiq analyse --out'",
                    archive->records->len, base ? base : "a file in memory");
  }
  *out = g_bytes_new_take(kept.data, kept.bytes);
  return LQ_OK;
}
