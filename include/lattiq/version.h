/* The version of these headers. lq_version() gives that of the library which a program has loaded. */
#ifndef LATTIQ_VERSION_H
#define LATTIQ_VERSION_H

/* configure reads these three lines. */
#define LQ_VERSION_MAJOR 0
#define LQ_VERSION_MINOR 2
#define LQ_VERSION_PATCH 0

/** For #if. */
#define LQ_VERSION_AT_LEAST(major, minor, patch)                                                                       \
  (1000000 * LQ_VERSION_MAJOR + 1000 * LQ_VERSION_MINOR + LQ_VERSION_PATCH >=                                          \
   1000000 * (major) + 1000 * (minor) + (patch))

#endif
