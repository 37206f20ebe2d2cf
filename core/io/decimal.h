/* A gauge file of decimal numbers, as if it were one of doubles in the host's byte order. */
#ifndef LQ_CORE_IO_DECIMAL_H
#define LQ_CORE_IO_DECIMAL_H

#include "core/io/input.h"

enum { LQ_DECIMAL_BYTES = 25 }; /* of a line that we write */

/* It only goes forward. Zero all but the input to start. */
typedef struct lq_decimal_reader {
  const lq_input *input;
  uint64_t offset;           /* of the byte after the buffer's */
  size_t at, end;            /* within the buffer */
  uint64_t words, line_ends; /* that have been passed */
  char buffer[1 << 16];
} lq_decimal_reader;

/* An lq_fetch. */
lq_status lq_decimal_fetch(void *reader, const lq_span *spans, size_t count, void *data);

/* How many words the file has, without reading them as numbers. */
lq_status lq_decimal_count(const lq_input *input, uint64_t *words);

/* Lines of LQ_DECIMAL_BYTES, which give back the same bits. */
void lq_decimal_store(uint8_t *bytes, const double *values, size_t count);

#endif
