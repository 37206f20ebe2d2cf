/* A write that fails or is cut short never harms an older file, and leaves nothing under the final name. */
#include "core/io/output.h"
#include "tests/support/naive_files.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

static const int size[4] = { 4, 2, 2, 12 };

/* A communicator that looks at the file's final name after each write. test_disk_faults.c has the writes that fail. */
static struct {
  const lq_comm_ops *real;
  const char *path;
  int writes, intact;
} disk;

static lq_status watched_write(lq_comm *comm, lq_file *file, const lq_span *spans, size_t count, const void *data) {
  const lq_status status = disk.real->file_write(comm, file, spans, count, data);
  g_autofree char *text = NULL;
  disk.writes++;
  disk.intact += g_file_get_contents(disk.path, &text, NULL, NULL) && strcmp(text, "older") == 0;
  return status;
}

static bool holds(const char *path, const char *text) {
  g_autoptr(GString) found = scratch_get(path);
  return found->len == strlen(text) && strcmp(found->str, text) == 0;
}

static lq_status write_something(lq_context *context, const char *path, lq_file_format format) {
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_field) field = NULL;
  if (format == LQ_FORMAT_DEFAULT) {
    LQ_TRY(lq_field_new(context, size, &(lq_field_shape){ sizeof(lq_field_shape), LQ_SITES_ALL, .batch = 2 }, &field));
    return lq_field_write(field, path, NULL);
  }
  LQ_TRY(lq_gauge_new(context, size, NULL, &gauge));
  return lq_gauge_write(gauge, path, &(lq_write_options){ sizeof(lq_write_options), .format = format });
}

TEST(output, the_older_file_stands_until_the_new_one_is_whole) {
  static lq_comm_ops watched;
  g_auto(scratch) place = scratch_new();
  g_autoptr(lq_context) context = NULL;
  MUST(lq_context_new(NULL, &context));
  disk.real = context->comm_ops;
  disk.path = place.path;
  watched = *disk.real;
  watched.file_write = watched_write;
  context->comm_ops = &watched;
  for (lq_file_format format = LQ_FORMAT_DEFAULT; format <= LQ_FORMAT_TEXT; format++) {
    MUST(lq_file_replace(context, place.path, "older", 5));
    MUST(write_something(context, place.path, format));
    CU_ASSERT(!holds(place.path, "older"));
  }
  CU_ASSERT(disk.writes >= 7 && disk.intact == disk.writes);
}

TEST(output, a_file_size_limit_is_an_error_and_no_signal) {
  g_auto(scratch) place = scratch_new();
  g_autoptr(lq_gauge) gauge = NULL;
  MUST(lq_gauge_new(test_context(), size, NULL, &gauge));
  MUST(lq_gauge_write(gauge, place.path, NULL));
  g_autoptr(GString) whole = scratch_get(place.path);
  MUST(lq_file_replace(test_context(), place.path, "older", 5));
  struct rlimit before;
  CU_ASSERT_EQUAL(getrlimit(RLIMIT_FSIZE, &before), 0);
  const rlim_t limits[2] = { whole->len / 2, whole->len - 1 }; /* within the links, and within the last record */
  for (int i = 0; i < 2; i++) {
    CU_ASSERT_EQUAL(setrlimit(RLIMIT_FSIZE, &(struct rlimit){ limits[i], before.rlim_max }), 0);
    REFUSED(lq_gauge_write(gauge, place.path, NULL), LQ_ERR_OUTPUT, "ulimit");
    CU_ASSERT_EQUAL(setrlimit(RLIMIT_FSIZE, &before), 0);
    CU_ASSERT(holds(place.path, "older"));
    CU_ASSERT_EQUAL(scratch_count(&place), 1);
  }
}

TEST(output, bad_paths_are_found_early) {
  g_auto(scratch) place = scratch_new();
  lq_context *context = test_context();
  g_autofree char *nowhere = g_build_filename(place.folder, "absent", "file", NULL);
  REFUSED(lq_file_check_writable(context, nowhere, 0), LQ_ERR_OUTPUT, "make its folder");
  REFUSED(lq_file_check_writable(context, place.folder, 0), LQ_ERR_OUTPUT, "regular file");
  REFUSED(lq_file_check_writable(context, "", 0), LQ_ERR_OUTPUT, "name");
  REFUSED(lq_file_check_writable(context, place.path, (uint64_t)1 << 62), LQ_ERR_OUTPUT, "4611686018427387904 bytes");
  MUST(lq_file_check_writable(context, place.path, 1 << 20));
  CU_ASSERT_EQUAL(scratch_count(&place), 0);
  g_autofree char *endless = g_strnfill(5000, 'n');
  REFUSED(lq_file_check_writable(context, endless, 0), LQ_ERR_OUTPUT, "too long");
  if (lq_context_rank(context) == 0) CU_ASSERT_EQUAL(symlink(place.path, place.path), 0);
  REFUSED(lq_file_check_writable(context, place.path, 0), LQ_ERR_OUTPUT, "symbolic links");
}

/* Its folder would allow the renaming. */
TEST(output, a_protected_file_is_not_replaced) {
  g_auto(scratch) place = scratch_new();
  MUST(lq_file_replace(test_context(), place.path, "older", 5));
  CU_ASSERT(chmod(place.path, 0444) == 0 && chmod(place.folder, 0755) == 0);
  const uid_t user = getuid();
  if (user == 0 && setresuid(65534, (uid_t)-1, (uid_t)-1) != 0)
    SKIP("root may write any file, and there is no other user");
  REFUSED(lq_file_replace(test_context(), place.path, "newer", 5), LQ_ERR_OUTPUT, "denied");
  CU_ASSERT_EQUAL(setresuid(user, (uid_t)-1, (uid_t)-1), 0);
  CU_ASSERT(holds(place.path, "older"));
}

TEST(output, links_modes_and_long_names_survive) {
  g_auto(scratch) place = scratch_new();
  lq_context *context = test_context();
  g_autofree char *name = g_strnfill(255, 'n');
  g_autofree char *target = g_build_filename(place.folder, name, NULL);
  MUST(lq_file_replace(context, target, "older", 5));
  if (lq_context_rank(context) == 0) CU_ASSERT(symlink(name, place.path) == 0 && chmod(target, 0640) == 0);
  MUST(lq_file_replace(context, place.path, "newer", 5));
  struct stat status;
  CU_ASSERT(holds(target, "newer"));
  CU_ASSERT(g_file_test(place.path, G_FILE_TEST_IS_SYMLINK) && stat(target, &status) == 0 &&
            (status.st_mode & 0777) == 0640);
  CU_ASSERT_EQUAL(scratch_count(&place), 2);
}

/* A group that we may give a file, other than the one that it would get; or -1. */
static gid_t another_group(void) {
  gid_t groups[256];
  if (geteuid() == 0) return 4242;
  for (int i = getgroups(G_N_ELEMENTS(groups), groups) - 1; i >= 0; i--)
    if (groups[i] != getegid()) return groups[i];
  return (gid_t)-1;
}

TEST(output, the_group_and_the_owner_survive) {
  g_auto(scratch) place = scratch_new();
  const gid_t group = another_group();
  const uid_t owner = geteuid() == 0 ? 4243 : geteuid();
  MUST(lq_file_replace(test_context(), place.path, "older", 5));
  if (group == (gid_t)-1 || chown(place.path, owner, group) != 0) SKIP("there is no other group to give a file");
  MUST(lq_agree(test_context(), LQ_OK));
  MUST(write_something(test_context(), place.path, LQ_FORMAT_ILDG));
  struct stat status;
  CU_ASSERT(!holds(place.path, "older") && stat(place.path, &status) == 0 && status.st_gid == group &&
            status.st_uid == owner);
}

TEST(output, an_access_list_survives_and_none_is_gained) {
  /* Little-endian: the version; then tag, rights and number for the owner, user 7, the group, the mask and others. */
  static const char list[] = "\2\0\0\0"
                             "\1\0\6\0\377\377\377\377"
                             "\2\0\4\0\7\0\0\0"
                             "\4\0\0\0\377\377\377\377"
                             "\20\0\4\0\377\377\377\377"
                             "\40\0\0\0\377\377\377\377";
  const char *name = "system.posix_acl_access";
  const ssize_t bytes = sizeof list - 1;
  char found[2 * sizeof list];
  SKIP_UNLESS_ALONE();
  g_auto(scratch) place = scratch_new();
  MUST(lq_file_replace(test_context(), place.path, "older", 5));
  if (setxattr(place.folder, "system.posix_acl_default", list, bytes, 0) != 0) SKIP("the file system has no ACLs");
  MUST(lq_file_replace(test_context(), place.path, "newer", 5));
  CU_ASSERT(getxattr(place.path, name, found, sizeof found) < 0);
  CU_ASSERT(removexattr(place.folder, "system.posix_acl_default") == 0 &&
            setxattr(place.path, name, list, bytes, 0) == 0);
  MUST(lq_file_replace(test_context(), place.path, "newest", 6));
  CU_ASSERT(getxattr(place.path, name, found, sizeof found) == bytes && memcmp(found, list, bytes) == 0);
}

TEST(output, a_write_removes_only_what_dead_writers_left) {
  SKIP_UNLESS_ALONE();
  g_auto(scratch) place = scratch_new();
  char live[PATH_MAX];
  char dead[PATH_MAX];
  lq_temporary writer[2];
  for (int i = 0; i < 2; i++)
    CU_ASSERT(lq_temporary_create(&writer[i], place.path, true, 0600, i ? dead : live) == 0 &&
              write(writer[i].descriptor, "links", 5) == 5);
  *writer[1].name = '\0'; /* so that the file stays, as after SIGKILL */
  lq_temporary_clear(&writer[1]);
  static const char *const names[] = { ".a.lattiq-00000000-abcdef.part", ".b.lattiq-00000000-abcdef.part",
                                       ".download.abcdef.part" };
  for (int i = 0; i < 3; i++) { /* another host's of today and of long ago, and another program's */
    g_autofree char *path = g_build_filename(place.folder, names[i], NULL);
    CU_ASSERT(g_file_set_contents(path, "links", 5, NULL));
    if (i > 0) CU_ASSERT_EQUAL(utimensat(AT_FDCWD, path, (struct timespec[2]){ 0 }, 0), 0);
  }
  MUST(lq_file_replace(test_context(), place.path, "newer", 5));
  CU_ASSERT(holds(live, "links") && !g_file_test(dead, G_FILE_TEST_EXISTS));
  for (int i = 0; i < 3; i++) {
    g_autofree char *path = g_build_filename(place.folder, names[i], NULL);
    CU_ASSERT_EQUAL(holds(path, "links"), i != 1);
  }
  lq_temporary_clear(&writer[0]);
}

TEST(output, a_write_does_not_end_in_another_folder) {
  SKIP_UNLESS_ALONE();
  g_auto(scratch) place = scratch_new();
  g_auto(scratch) moved = scratch_new();
  g_auto(lq_output) output = { 0 };
  MUST(lq_output_open(&output, test_context(), place.path));
  MUST(lq_output_put(&output, 0, "first", 5));
  CU_ASSERT(rename(place.folder, moved.folder) == 0 && mkdir(place.folder, 0700) == 0);
  MUST(lq_file_replace(test_context(), place.path, "second", 6));
  REFUSED(lq_output_commit(&output), LQ_ERR_OUTPUT, "moved");
  lq_output_clear(&output);
  CU_ASSERT(holds(place.path, "second") && scratch_count(&moved) == 0);
}
