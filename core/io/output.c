#include "core/io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

static bool leads(const lq_output *output) { return output->context->ranks.rank == 0; }

static lq_status refuse(const lq_output *output, const char *reason) {
  return lq_fail(LQ_ERR_OUTPUT, "cannot write %s: %s", output->path, reason);
}

static lq_status refuse_errno(const lq_output *output, int error) {
  const bool full = error == ENOSPC || error == EDQUOT || error == EFBIG;
  return lq_fail(LQ_ERR_OUTPUT, "cannot write %s: %s; %s", output->path, strerror(error),
                 full              ? "make room, or choose another path"
                 : error == ENOENT ? "make its folder first"
                                   : "choose another path");
}

/* Renaming onto a symbolic link would replace the link, and leave its file as it was. Says whether the result fits. */
static bool follow_links(const char *path, char target[PATH_MAX]) {
  if (g_strlcpy(target, path, PATH_MAX) >= PATH_MAX) return false;
  for (int i = 0; i < MOST_LINKS; i++) {
    char next[PATH_MAX + 1] = "";
    if (readlink(target, next, PATH_MAX) < 0) break;
    const size_t kept = *next == '/' ? 0 : (size_t)lq_name_offset(target);
    if (g_strlcpy(target + kept, next, PATH_MAX - kept) >= PATH_MAX - kept) return false;
  }
  return true;
}

static lq_status create_temporary(lq_output *output, const char *path) {
  if (!path[lq_name_offset(path)]) return lq_fail(LQ_ERR_OUTPUT, "cannot write '%s': it lacks a file name", path);
  if (!follow_links(path, output->target))
    return lq_fail(LQ_ERR_OUTPUT, "cannot write %.100s: the path is too long; choose a shorter one", path);
  struct stat old;
  const bool exists = stat(path, &old) == 0;
  if (!exists && errno != ENOENT) return refuse_errno(output, errno);
  if (exists && !S_ISREG(old.st_mode)) return refuse(output, "it is not a regular file; choose another path");
  if (exists && access(output->target, W_OK) != 0) return refuse_errno(output, errno);
  /* What will replace a file is private until it gets that file's rights. */
  const int error = lq_temporary_create(&output->made, output->target, output->context->ranks.size > 1,
                                        exists ? 0600 : 0666, output->temporary);
  return error ? refuse_errno(output, error) : LQ_OK;
}

lq_status lq_output_open(lq_output *output, lq_context *context, const char *path) {
  *output = (lq_output){ .context = context };
  g_strlcpy(output->path, path, sizeof output->path);
  LQ_TRY(lq_agree(context, leads(output) ? create_temporary(output, path) : LQ_OK));
  LQ_TRY(lq_broadcast(context, output->temporary, sizeof output->temporary, 0));
  /* On every rank: a launcher may kill rank 0 outright once a signal has ended another. */
  if (!leads(output) || *output->made.name) output->ticket = lq_unfinished_add(output->temporary);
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
                 output->path, (uintmax_t)bytes, strerror(error));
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
  const char *message = lq_last_error();
  const char *name = status == LQ_OK ? NULL : strstr(message, output->temporary);
  if (!name) return status;
  return lq_fail(status, "%.*s%s%s", (int)(name - message), message, output->path, name + strlen(output->temporary));
}

lq_status lq_output_begin(lq_output *output) {
  lq_context *context = output->context;
  uint64_t length = 0;
  return under_final_name(output, lq_agree(context, context->comm_ops->file_open(context->comm, output->temporary, true,
                                                                                 &length, &output->file)));
}

lq_status lq_output_end(lq_output *output, lq_status status) {
  lq_context *context = output->context;
  char message[LQ_MESSAGE_BYTES];
  g_strlcpy(message, lq_last_error(), sizeof message);
  const lq_status closed = lq_agree(context, context->comm_ops->file_close(context->comm, output->file));
  output->file = NULL;
  return under_final_name(output, status == LQ_OK ? closed : lq_fail(status, "%s", message));
}

void lq_output_flush(const lq_output *output) {
  if (leads(output)) (void)sync_file_range(output->made.descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
}

/* The new file may have a list from its folder's default, where the old one has none. Says whether it is as the old. */
static bool copy_access_lists(const char *old, int descriptor) {
  static const char *const names[] = { "system.posix_acl_access", "system.nfs4_acl" };
  char list[XATTR_SIZE_MAX];
  bool copied = true;
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
    const ssize_t bytes = getxattr(old, names[i], list, sizeof list);
    if (bytes >= 0)
      copied &= fsetxattr(descriptor, names[i], list, (size_t)bytes, 0) == 0;
    else if (errno == ENODATA)
      (void)fremovexattr(descriptor, names[i]);
  }
  return copied;
}

/* The owner comes last, since a file that is given away can no longer be changed. */
static void inherit_access(const lq_output *output) {
  const int descriptor = output->made.descriptor;
  struct stat old;
  struct stat ours;
  if (fstatat(output->made.folder, output->made.target, &old, 0) != 0 || fstat(descriptor, &ours) != 0) return;
  const bool group = ours.st_gid == old.st_gid || fchown(descriptor, (uid_t)-1, old.st_gid) == 0;
  const bool kept = group && copy_access_lists(output->target, descriptor);
  mode_t mode = (old.st_mode & 0777) | S_IRUSR | S_IWUSR;
  if (!kept) {
    mode &= ~(mode_t)S_IRWXG | (mode & S_IRWXO) << 3; /* those rights were meant for other people */
    lq_log(output->context, LQ_LOG_WARNING, "%s cannot keep its %s, so the new file's group has no rights of its own",
           output->path, group ? "access list" : "group, which is not one of yours");
  }
  (void)fchmod(descriptor, mode); /* not every file system has modes */
  if (ours.st_uid != old.st_uid && fchown(descriptor, old.st_uid, (gid_t)-1) != 0)
    lq_log(output->context, LQ_LOG_INFO, "%s was another user's, and is now yours", output->path);
  if (old.st_nlink > 1)
    lq_log(output->context, LQ_LOG_INFO, "%s had other hard links, and they keep the older file", output->path);
}

static lq_status commit(lq_output *output) {
  int error = fsync(output->made.descriptor) == 0 ? lq_temporary_link(&output->made) : errno;
  if (!error) {
    inherit_access(output);
    error = lq_temporary_rename(&output->made, output->target);
  }
  if (error == ENOENT) return refuse(output, "its folder was moved or deleted meanwhile; write it again");
  return error ? refuse_errno(output, error) : LQ_OK;
}

lq_status lq_output_commit(lq_output *output) {
  LQ_TRY(lq_agree(output->context, leads(output) ? commit(output) : LQ_OK));
  lq_output_clear(output);
  return LQ_OK;
}

void lq_output_clear(lq_output *output) {
  lq_temporary_clear(&output->made);
  lq_unfinished_remove(output->ticket);
  output->ticket = 0;
  *output->temporary = '\0';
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
