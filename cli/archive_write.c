/* Writing the HDF5 file. One that is killed while open may be lost whole, so each state is built in memory, and the
 * caller puts it in place of the last. */
#include "archive_hdf5.h"

static bool put_attribute(h5_id place, const char *name, h5_id type, const void *value) {
  g_auto(h5_id) space = H5Screate(H5S_SCALAR);
  g_auto(h5_id) attribute = H5Acreate2(place, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
  return H5Awrite(attribute, type, value) >= 0;
}

static bool put_text(h5_id place, const char *name, const char *text) {
  g_auto(h5_id) type = h5_text_type();
  return put_attribute(place, name, type, (const void *)&text);
}

/* With no columns, a list. Numbers get a checksum, which HDF5 cannot give to text of varying length. */
static bool put_dataset(h5_id file, const char *name, h5_id type, hsize_t rows, hsize_t columns, const void *values) {
  const hsize_t extent[2] = { rows, columns };
  const int rank = columns ? 2 : 1;
  g_auto(h5_id) space = H5Screate_simple(rank, extent, NULL);
  g_auto(h5_id) link = H5Pcreate(H5P_LINK_CREATE);
  g_auto(h5_id) layout = H5Pcreate(H5P_DATASET_CREATE);
  if (H5Pset_create_intermediate_group(link, 1) < 0) return false;
  if (H5Tget_class(type) != H5T_STRING && (H5Pset_chunk(layout, rank, extent) < 0 || H5Pset_fletcher32(layout) < 0))
    return false;
  g_auto(h5_id) dataset = H5Dcreate2(file, name, type, space, link, layout, H5P_DEFAULT);
  return H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0;
}

static bool put_header(h5_id file, JsonObject *parameters) {
  const int version = ARCHIVE_VERSION;
  bool good = put_text(file, "format", ARCHIVE_FORMAT) &&
              put_attribute(file, "format_version", H5T_NATIVE_INT, &version) &&
              put_text(file, "lattiq_version", lq_version());
  g_auto(h5_id) group = H5Gcreate2(file, "parameters", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
  g_autoptr(GList) names = json_object_get_members(parameters);
  for (const GList *name = names; name && good; name = name->next) {
    JsonNode *node = json_object_get_member(parameters, name->data);
    good = is_number(node)
             ? put_attribute(group, name->data, H5T_NATIVE_DOUBLE, &(double){ json_node_get_double(node) })
             : put_text(group, name->data, json_node_get_string(node));
  }
  return good;
}

static bool put_facts(h5_id file, cli_record *const *records, size_t count) {
  g_auto(h5_id) text = h5_text_type();
  g_autofree const char **texts = g_new(const char *, 3 * count);
  g_autofree double *residuals = g_new(double, count);
  g_autofree int *iterations = g_new(int, count);
  for (size_t i = 0; i < count; i++) {
    texts[i] = records[i]->file;
    texts[count + i] = records[i]->checksum;
    texts[2 * count + i] = records[i]->version;
    residuals[i] = records[i]->residual;
    iterations[i] = records[i]->iterations;
  }
  return put_dataset(file, "files", text, count, 0, (const void *)texts) &&
         put_dataset(file, "checksums", text, count, 0, (const void *)(texts + count)) &&
         put_dataset(file, "versions", text, count, 0, (const void *)(texts + 2 * count)) &&
         put_dataset(file, "residuals", H5T_NATIVE_DOUBLE, count, 0, residuals) &&
         put_dataset(file, "iterations", H5T_NATIVE_INT, count, 0, iterations);
}

static bool put_correlators(h5_id file, cli_record *const *records, size_t count) {
  const size_t length = lq_correlators_length(records[0]->correlators);
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  g_autofree double *values = g_new(double, count *length);
  const char *name = NULL;
  for (int row = 0; (name = lq_correlators_name(records[0]->correlators, row)); row++) {
    for (size_t i = 0; i < count; i++) {
      const double *measured = lq_correlators_get(records[i]->correlators, name);
      if (!measured) return false;
      memcpy(values + i * length, measured, length * sizeof *values);
    }
    g_autofree char *path = g_strconcat("correlators/", name, NULL);
    if (!put_dataset(file, path, H5T_NATIVE_DOUBLE, count, length, values)) return false;
    g_ptr_array_add(names, (void *)name);
  }
  g_auto(h5_id) text = h5_text_type();
  return put_dataset(file, "names", text, names->len, 0, (const void *)names->pdata);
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

static herr_t image_keep(G_GNUC_UNUSED void *data, G_GNUC_UNUSED H5FD_file_image_op_t occasion,
                         G_GNUC_UNUSED void *user) {
  return 0;
}
static void *user_share(void *user) { return user; }
static herr_t user_keep(G_GNUC_UNUSED void *user) { return 0; }

static bool build(image *kept, JsonObject *parameters, cli_record *const *records, size_t count) {
  H5FD_file_image_callbacks_t callbacks = { .image_realloc = image_resize,
                                            .image_free = image_keep,
                                            .udata_copy = user_share,
                                            .udata_free = user_keep,
                                            .udata = kept };
  g_auto(h5_id) access = H5Pcreate(H5P_FILE_ACCESS);
  /* The layout of 1.8 is the oldest with checksums on its metadata. */
  if (H5Pset_fapl_core(access, CLI_ARCHIVE_STEP_BYTES, false) < 0 ||
      H5Pset_file_image_callbacks(access, &callbacks) < 0 ||
      H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18) < 0)
    return false;
  /* The core driver looks at a file of this name, which therefore is one that cannot exist. */
  const h5_id file = H5Fcreate("/dev/null/spectrum", H5F_ACC_TRUNC, H5P_DEFAULT, access);
  const bool filled =
    put_header(file, parameters) && put_facts(file, records, count) && put_correlators(file, records, count);
  return H5Fclose(file) >= 0 && filled;
}

lq_status cli_archive_image(cli_run *cli, JsonObject *parameters, const GPtrArray *records, GBytes **out) {
  image kept = { NULL, 0, 0 };
  h5_prepare();
  if (!build(&kept, parameters, (cli_record *const *)records->pdata, records->len) || !kept.data) {
    g_free(kept.data);
    if (kept.refused)
      return cli_fail(cli, LQ_ERR_MEMORY, "out of memory: the HDF5 file needs %zu bytes; allow the job more memory",
                      kept.refused);
    return cli_fail(cli, LQ_ERR_OUTPUT, "HDF5 cannot build the file of %u configurations in memory", records->len);
  }
  *out = g_bytes_new_take(kept.data, kept.bytes);
  return LQ_OK;
}
