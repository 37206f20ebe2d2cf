/* Files that are sound, but of a kind that we do not read. Each is refused by its name, with the cure. */
#ifndef LQ_CORE_IO_FOREIGN_H
#define LQ_CORE_IO_FOREIGN_H

#include "core/io/input.h"

/* Compressed files, archives and stand-ins for data, from their first bytes. Any other file passes. */
lq_status lq_refuse_wrapped(const lq_input *input, const uint8_t *start, size_t bytes);

/* @p sign says how that shows, such as "as its length shows". */
lq_status lq_refuse_group(const lq_input *input, int colours, const char *sign);

/* Refuse @p bytes that are so many @p links of another group, with all rows or without the last. Others pass. */
lq_status lq_refuse_group_by_length(const lq_input *input, uint64_t bytes, uint64_t links, int precision,
                                    bool all_rows);

lq_status lq_refuse_volume(const lq_input *input);

#endif
