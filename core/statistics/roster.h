/* What ordering an ensemble's files (roster.c) and checking them (roster_check.c) share. */
#ifndef LQ_CORE_STATISTICS_ROSTER_H
#define LQ_CORE_STATISTICS_ROSTER_H

#include "core/runtime/memory.h"

typedef struct lq_roster_entry {
  lq_member member; /* with a path of its own, and no label */
  int index;        /* as it was given */
  int original;     /* the index of the entry that counts for it */
  int links;        /* the same for all entries with the same links */

  char *texts;           /* holds the path and what follows */
  const char *folder;    /* with its last slash */
  const char *extension; /* such as ".lime", or empty */
  const char *shape;     /* the name without that, and with a slash for each run of digits */
  char *stem;            /* the name without that and without its number; empty if it has none */
  char *seed;            /* from the label */

  /* From a label of `lattiq generate`. */
  const char *chain; /* all of it but the warm-up; empty for any other label */
  uint64_t key;      /* the seed of its random numbers */
  int64_t warmup;    /* the updates that its sequence number leaves out, or -1 if it does not say */
  int64_t update;    /* with those, if all of the chain's labels say */

  int64_t number;   /* its place in its chain, or -1 */
  bool from_header; /* and not from the name */
  int layer;        /* parts unlike files that have one name */
  int stream;
  int stream_length; /* before those of one chain are joined */
} lq_roster_entry;

struct lq_roster {
  int given, count;
  lq_roster_entry *entries; /* as they were given */
  int *order, *streams;
};

#endif
