#include "core/io/input.h"

#include "core/io/foreign.h"
#include "core/plugin/loader.h"

#include <unistd.h>

lq_status lq_input_open(lq_input *input, const char *path) {
  *input = (lq_input){ .path = path };
  const lq_status status = lq_single_comm_ops.file_open(NULL, path, false, &input->length, &input->file);
  if (status != LQ_ERR_INPUT) return status;
  g_autofree char *volume = g_strconcat(path, ".vol0000", NULL); /* QIO's users know a volume by the name before it */
  return access(path, F_OK) != 0 && access(volume, F_OK) == 0 ? lq_refuse_volume(input) : status;
}

void lq_input_clear(lq_input *input) {
  if (input->file) (void)lq_single_comm_ops.file_close(NULL, input->file);
  input->file = NULL;
}

lq_status lq_input_refuse(const lq_input *input, const char *format, ...) {
  char text[LQ_MESSAGE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  g_vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  return lq_fail(LQ_ERR_INPUT, "%s: %s", input->path, lq_text_printable(text, "")); /* it may quote a damaged file */
}

lq_status lq_input_get(const lq_input *input, uint64_t offset, void *data, size_t bytes) {
  if (offset > input->length || bytes > input->length - offset)
    return lq_input_refuse(input, "the file is truncated: it ends within a header, after %ju bytes; copy it again",
                           (uintmax_t)input->length);
  const lq_span span = { offset, bytes };
  return lq_single_comm_ops.file_read(NULL, input->file, &span, 1, data);
}

lq_status lq_input_check_size(const lq_input *input, const int size[4]) {
  for (int mu = 0; mu < 4; mu++)
    if (size[mu] < 1 || size[mu] > LQ_MAX_EXTENT)
      return lq_input_refuse(input,
                             "the size " LQ_SIZE_FORMAT " is beyond the limit of 1 to %d sites in a direction; "
                             "the header may be damaged",
                             LQ_SIZE_VALUES(size), LQ_MAX_EXTENT);
  return LQ_OK;
}
