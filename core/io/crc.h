/* zlib's CRC-32, for the few hundred bytes of a site. */
#ifndef LQ_CORE_IO_CRC_H
#define LQ_CORE_IO_CRC_H

#include <stddef.h>
#include <stdint.h>

uint32_t lq_crc32(const uint8_t *bytes, size_t count);

#endif
