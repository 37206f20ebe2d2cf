#include "core/io/input.h"

#include "core/plugin/loader.h"

#include <math.h>

lq_status lq_input_open(lq_input *input, const char *path) {
  *input = (lq_input){ .path = path };
  return lq_single_comm_ops.file_open(NULL, path, false, &input->length, &input->file);
}

void lq_input_clear(lq_input *input) {
  if (input->file) (void)lq_single_comm_ops.file_close(NULL, input->file);
  input->file = NULL;
}

lq_status lq_input_refuse(const lq_input *input, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  /* The message may quote a damaged file. */
  g_autofree char *printable = lq_text_printable(text, "");
  return lq_fail(LQ_ERR_INPUT, "%s: %s", input->path, printable);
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

bool lq_text_integer(const char *text, int *out) {
  gint64 value = 0;
  if (!text || !g_ascii_string_to_signed(text, 10, INT_MIN, INT_MAX, &value, NULL)) return false;
  *out = (int)value;
  return true;
}

bool lq_text_hex(const char *text, uint32_t *out) {
  guint64 value = 0;
  if (!text) return false;
  if (g_ascii_strncasecmp(text, "0x", 2) == 0) text += 2;
  if (!g_ascii_string_to_unsigned(text, 16, 0, UINT32_MAX, &value, NULL)) return false;
  *out = (uint32_t)value;
  return true;
}

bool lq_text_real(const char *text, double *out) {
  if (!text) return false;
  /* Some writers follow their locale, and some Fortran's exponents. */
  g_autofree char *plain = g_strdelimit(g_strdelimit(g_strdup(text), ",", '.'), "dD", 'e');
  char *end = NULL;
  *out = g_ascii_strtod(plain, &end);
  return end != plain && !*end && isfinite(*out);
}

char *lq_text_printable(const char *text, const char *kept) {
  char *copy = g_utf8_make_valid(text, -1);
  for (char *c = copy; *c; c++)
    if (g_ascii_iscntrl(*c) && !strchr(kept, *c)) *c = ' ';
  return copy;
}
