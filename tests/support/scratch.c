#include "tests/support/scratch.h"

#include <ftw.h>
#include <stdio.h>

static bool is_root(void) { return lq_context_rank(test_context()) == 0; }

static void wait_for_all(void) { CU_ASSERT_EQUAL(lq_agree(test_context(), LQ_OK), LQ_OK); }

scratch scratch_new(void) {
  scratch place = { "", "" };
  if (is_root()) {
    g_autofree char *folder = g_dir_make_tmp("lattiq's \"test\" XXXXXX", NULL);
    CU_ASSERT_PTR_NOT_NULL(folder);
    g_strlcpy(place.folder, folder ? folder : "/nonexistent", sizeof place.folder);
    g_snprintf(place.path, sizeof place.path, "%s/r\xC3\xA9seau: <1>", place.folder);
  }
  CU_ASSERT_EQUAL(lq_broadcast(test_context(), &place, sizeof place, 0), LQ_OK);
  return place;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int kind,
                        G_GNUC_UNUSED struct FTW *walk) {
  return remove(path);
}

void scratch_clear(scratch *place) {
  wait_for_all();
  if (is_root()) CU_ASSERT_EQUAL(nftw(place->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

void scratch_put(const char *path, const GString *bytes) {
  wait_for_all();
  FILE *file = is_root() ? fopen(path, "wb") : NULL;
  const bool written = file && fwrite(bytes->str, 1, bytes->len, file) == bytes->len;
  CU_ASSERT(!is_root() || (file && fclose(file) == 0 && written));
  wait_for_all();
}

GString *scratch_get(const char *path) {
  g_autofree char *bytes = NULL;
  gsize count = 0;
  wait_for_all();
  GString *text =
    g_file_get_contents(path, &bytes, &count, NULL) ? g_string_new_len(bytes, (gssize)count) : g_string_new("");
  wait_for_all();
  return text;
}

int scratch_count(const scratch *place) {
  wait_for_all();
  g_autoptr(GDir) folder = g_dir_open(place->folder, 0, NULL);
  int count = 0;
  while (folder && g_dir_read_name(folder)) count++;
  wait_for_all();
  return count;
}

char *scratch_only_entry(const scratch *place) {
  g_autoptr(GDir) folder = g_dir_open(place->folder, 0, NULL);
  CU_ASSERT_EQUAL(scratch_count(place), 1);
  return g_build_filename(place->folder, g_dir_read_name(folder), NULL);
}
