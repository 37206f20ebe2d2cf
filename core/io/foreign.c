#include "core/io/foreign.h"

enum { MOST_COLOURS = 12 };

#define SIGN(text) text, sizeof(text) - 1

static const struct {
  size_t at;
  const char *sign;
  size_t bytes;
  const char *kind, *cure;
} wrappers[] = {
  { 0, SIGN("\x1F\x8B"), "compressed with gzip", "unpack it with gunzip" },
  { 0, SIGN("BZh"), "compressed with bzip2", "unpack it with bunzip2" },
  { 0,
    SIGN("\375"
         "7zXZ"),
    "compressed with xz", "unpack it with unxz" },
  { 0, SIGN("\x28\xB5\x2F\xFD"), "compressed with zstd", "unpack it with unzstd" },
  { 0, SIGN("PK\3\4"), "a zip archive", "unpack it with unzip" },
  { 257,
    SIGN("ustar\0"
         "00"),
    "a tar archive", "unpack it with tar -xf" },
  { 257, SIGN("ustar  \0"), "a tar archive", "unpack it with tar -xf" },
  { 0, SIGN("version https://git-lfs"), "a Git LFS pointer, whose data were never downloaded", "run git lfs pull" },
  { 0, SIGN("\xFF\xFE"), "text in UTF-16", "save it as ASCII or UTF-8" },
  { 0, SIGN("\xFE\xFF"), "text in UTF-16", "save it as ASCII or UTF-8" },
};

lq_status lq_refuse_wrapped(const lq_input *input, const uint8_t *start, size_t bytes) {
  for (size_t i = 0; i < G_N_ELEMENTS(wrappers); i++)
    if (bytes >= wrappers[i].at + wrappers[i].bytes &&
        memcmp(start + wrappers[i].at, wrappers[i].sign, wrappers[i].bytes) == 0)
      return lq_input_refuse(input, "the file is %s; %s", wrappers[i].kind, wrappers[i].cure);
  return LQ_OK;
}

lq_status lq_refuse_group(const lq_input *input, int colours, const char *sign) {
  return lq_input_refuse(input, "it holds an SU(%d) gauge field, %s, and lattiq has only SU(3); give an SU(3) field",
                         colours, sign);
}

lq_status lq_refuse_group_by_length(const lq_input *input, uint64_t bytes, uint64_t links, int precision,
                                    bool all_rows) {
  for (int n = 2; n <= MOST_COLOURS; n++)
    if (n != 3 && bytes == links * (uint64_t)(2 * n * (all_rows ? n : n - 1) * precision / 8))
      return lq_refuse_group(input, n, "as its length shows");
  return LQ_OK;
}

lq_status lq_refuse_volume(const lq_input *input) {
  return lq_input_refuse(input, "it is a QIO volume of several files (.vol0000, .vol0001 and so on), each with some of "
                                "the sites; join them into a single file with QIO's conversion tools");
}
