#include "core/io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <limits.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

static bool leads(const lq_output *output) { return output->context->ranks.rank == 0; }

static lq_status refuse(const lq_output *output, const char *reason) {
  return lq_fail(LQ_ERR_OUTPUT, "cannot write %s: %s", output->path, reason);
}

static lq_status refuse_errno(const lq_output *output, int error) {
  const bool full = error == ENOSPC || error == EDQUOT || error == EFBIG;
  return lq_fail(LQ_ERR_OUTPUT, "cannot write %s: %s; %s", output->path, g_strerror(error),
                 full              ? "make room, or choose another path"
                 : error == ENOENT ? "make its folder first"
                                   : "choose another path");
}

/* Renaming onto a symbolic link would replace the link, and leave its file as it was. */
static char *follow_links(const char *path) {
  char *target = g_strdup(path);
  for (int i = 0; i < MOST_LINKS; i++) {
    g_autofree char *next = g_file_read_link(target, NULL);
    if (!next) break;
    g_autofree char *folder = g_path_get_dirname(target);
    g_free(target);
    target = g_path_is_absolute(next) ? g_strdup(next) : g_build_filename(folder, next, NULL);
  }
  return target;
}

static lq_status create_temporary(lq_output *output, char name[PATH_MAX]) {
  if (!*output->path || g_str_has_suffix(output->path, "/"))
    return lq_fail(LQ_ERR_OUTPUT, "cannot write '%s': it lacks a file name", output->path);
  output->target = follow_links(output->path);
  struct stat old;
  const bool exists = stat(output->path, &old) == 0;
  if (!exists && errno != ENOENT) return refuse_errno(output, errno);
  if (exists && !S_ISREG(old.st_mode)) return refuse(output, "it is not a regular file; choose another path");
  if (exists && access(output->target, W_OK) != 0) return refuse_errno(output, errno);

  g_autofree char *folder = g_path_get_dirname(output->target);
  g_autofree char *base = g_path_get_basename(output->target);
  /* The name must fit NAME_MAX, and MPI-IO takes what comes before a colon for the kind of file system. */
  const char *stem = strlen(base) > NAME_MAX / 2 ? "lattiq" : g_strdelimit(base, ":", '_');
  if (g_snprintf(name, PATH_MAX, "%s/.%s.XXXXXX.part", folder, stem) >= PATH_MAX)
    return refuse_errno(output, ENAMETOOLONG);
  const int descriptor = g_mkstemp_full(name, O_RDWR | O_CLOEXEC, 0666);
  if (descriptor < 0) return refuse_errno(output, errno);
  output->temporary = g_strdup(name);
  if (exists) (void)fchmod(descriptor, (old.st_mode & 0777) | S_IRUSR | S_IWUSR); /* not every file system has modes */
  close(descriptor);
  return LQ_OK;
}

lq_status lq_output_open(lq_output *output, lq_context *context, const char *path) {
  *output = (lq_output){ .context = context, .path = g_strdup(path) };
  char name[PATH_MAX] = "";
  LQ_TRY(lq_agree(context, leads(output) ? create_temporary(output, name) : LQ_OK));
  LQ_TRY(lq_broadcast(context, name, sizeof name, 0));
  if (!output->temporary) output->temporary = g_strdup(name);
  return LQ_OK;
}

/* A write beyond this limit would end the process with SIGXFSZ. */
static lq_status check_limit(const lq_output *output, uint64_t bytes) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY || bytes <= limit.rlim_cur) return LQ_OK;
  return lq_fail(LQ_ERR_OUTPUT, "cannot write %s: it needs %ju bytes, and a file may have %ju; raise ulimit -f",
                 output->path, (uintmax_t)bytes, (uintmax_t)limit.rlim_cur);
}

static int claim_space(int descriptor, uint64_t bytes) {
  struct stat file;
  struct statvfs disk;
  /* Ask first: a claim that fails would fill the disk for everyone until the file is removed. */
  if (fstat(descriptor, &file) == 0 && fstatvfs(descriptor, &disk) == 0 && disk.f_blocks > 0 &&
      (double)bytes - (double)file.st_size > (double)disk.f_bfree * (double)disk.f_frsize)
    return ENOSPC;
  if (bytes == 0 || fallocate(descriptor, 0, 0, (off_t)MIN(bytes, INT64_MAX)) == 0) return 0;
  return errno == ENOSPC || errno == EDQUOT || errno == EFBIG ? errno : 0;
}

static lq_status reserve(const lq_output *output, uint64_t bytes) {
  LQ_TRY(check_limit(output, bytes));
  if (!leads(output)) return LQ_OK;
  const int descriptor = open(output->temporary, O_WRONLY | O_CLOEXEC);
  if (descriptor < 0) return refuse_errno(output, errno);
  const int error = claim_space(descriptor, bytes);
  close(descriptor);
  if (!error) return LQ_OK;
  return lq_fail(LQ_ERR_OUTPUT, "cannot write %s, which needs %ju bytes: %s; make room, or choose another path",
                 output->path, (uintmax_t)bytes, g_strerror(error));
}

lq_status lq_output_reserve(const lq_output *output, uint64_t bytes) {
  return lq_agree(output->context, reserve(output, bytes));
}

static lq_status put(const lq_output *output, uint64_t offset, const char *data, size_t bytes) {
  LQ_TRY(check_limit(output, offset + bytes));
  const int descriptor = open(output->temporary, O_WRONLY | O_CLOEXEC);
  int error = descriptor < 0 ? errno : 0;
  for (size_t done = 0; done < bytes && !error;) {
    const ssize_t written = pwrite(descriptor, data + done, bytes - done, (off_t)(offset + done));
    if (written > 0)
      done += (size_t)written;
    else if (written == 0 || errno != EINTR)
      error = written == 0 ? ENOSPC : errno;
  }
  if (descriptor >= 0 && close(descriptor) != 0 && !error) error = errno;
  return error ? refuse_errno(output, error) : LQ_OK;
}

lq_status lq_output_put(const lq_output *output, uint64_t offset, const void *data, size_t bytes) {
  return lq_agree(output->context, leads(output) ? put(output, offset, data, bytes) : LQ_OK);
}

/* The communicator knows only the temporary name, which would mean nothing to the user. */
static lq_status under_final_name(const lq_output *output, lq_status status) {
  if (status == LQ_OK) return LQ_OK;
  g_auto(GStrv) parts = g_strsplit(lq_last_error(), output->temporary, -1);
  g_autofree char *message = g_strjoinv(output->path, parts);
  return lq_fail(status, "%s", message);
}

lq_status lq_output_begin(lq_output *output) {
  lq_context *context = output->context;
  uint64_t length = 0;
  return under_final_name(output, lq_agree(context, context->comm_ops->file_open(context->comm, output->temporary, true,
                                                                                 &length, &output->file)));
}

lq_status lq_output_end(lq_output *output, lq_status status) {
  lq_context *context = output->context;
  g_autofree char *message = g_strdup(lq_last_error());
  const lq_status closed = lq_agree(context, context->comm_ops->file_close(context->comm, output->file));
  output->file = NULL;
  return under_final_name(output, status == LQ_OK ? closed : lq_fail(status, "%s", message));
}

static int sync_path(const char *path, int flags) {
  const int descriptor = open(path, flags | O_CLOEXEC);
  if (descriptor < 0) return errno;
  const int error = fsync(descriptor) == 0 ? 0 : errno;
  close(descriptor);
  return error;
}

static lq_status commit(const lq_output *output) {
  const int error = sync_path(output->temporary, O_WRONLY);
  if (error) return refuse_errno(output, error);
  if (g_rename(output->temporary, output->target) != 0) return refuse_errno(output, errno);
  g_autofree char *folder = g_path_get_dirname(output->target);
  (void)sync_path(folder, O_RDONLY | O_DIRECTORY); /* some file systems cannot, and the file is whole either way */
  return LQ_OK;
}

lq_status lq_output_commit(lq_output *output) {
  LQ_TRY(lq_agree(output->context, leads(output) ? commit(output) : LQ_OK));
  g_clear_pointer(&output->temporary, g_free);
  return LQ_OK;
}

void lq_output_clear(lq_output *output) {
  if (output->temporary && leads(output)) (void)g_unlink(output->temporary);
  g_clear_pointer(&output->temporary, g_free);
  g_clear_pointer(&output->target, g_free);
  g_clear_pointer(&output->path, g_free);
}

lq_status lq_file_check_writable(lq_context *context, const char *path, uint64_t bytes) {
  LQ_REQUIRE(context);
  LQ_REQUIRE(path);
  g_auto(lq_output) output = { 0 };
  LQ_TRY(lq_output_open(&output, context, path));
  return lq_output_reserve(&output, MAX(bytes, 1));
}

lq_status lq_file_replace(lq_context *context, const char *path, const void *data, size_t bytes) {
  LQ_REQUIRE(context);
  LQ_REQUIRE(path);
  const bool missing = context->ranks.rank == 0 && bytes > 0 && !data;
  LQ_TRY(lq_agree(context, missing ? lq_fail(LQ_ERR_ARGUMENT, "%s: 'data' is NULL", __func__) : LQ_OK));
  g_auto(lq_output) output = { 0 };
  LQ_TRY(lq_output_open(&output, context, path));
  LQ_TRY(lq_output_put(&output, 0, data, bytes));
  return lq_output_commit(&output);
}
