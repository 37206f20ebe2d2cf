/* Making an ensemble of a list of gauge files: which of them count, in what order, and whether they belong together.
 * docs/spectrum.md has the rules. But for lq_member_describe(), these calls are local to the calling rank. */
#ifndef LATTIQ_ENSEMBLE_H
#define LATTIQ_ENSEMBLE_H

#include <lattiq/io.h>

LQ_BEGIN_DECLS

/** What is known of one file. Only `path` and `fingerprint` are required: zero is "not known" for all the others. */
typedef struct lq_member {
  size_t struct_size;
  const char *path;     /**< Folders are compared as they are spelled. */
  uint64_t fingerprint; /**< This and the next three are those of lq_file_info. */
  const char *label;
  int64_t sequence;
  double beta;
  double sites; /**< The lattice's volume, if the next two are known. */
  double plaquette;
  double signature[2]; /**< A weighted mean of tr U. Rounding the links keeps it, and translating them does not. */
} lq_member;

/** Describe the @p gauge that lq_gauge_read() gave with @p info. The result points into @p path and @p info. */
LQ_API lq_status lq_member_describe(lq_gauge *gauge, const char *path, const lq_file_info *info, lq_member *member);

/** Files sorted into streams, each in the order of its Markov chain, with the copies left out. */
typedef struct lq_roster lq_roster;

/** The roster keeps no pointer to the members. */
LQ_API lq_status lq_roster_new(const lq_member *const *members, int count, lq_roster **out);
LQ_API void lq_roster_free(lq_roster *roster);

/** How many of the members count. */
LQ_API int lq_roster_count(const lq_roster *roster);

/** For each of those in order: its index among the members, and its stream. Streams are consecutive, from 0 on. */
LQ_API const int *lq_roster_order(const lq_roster *roster);
LQ_API const int *lq_roster_streams(const lq_roster *roster);

/** The index of the member that counts in place of @p member, which is its own unless it is a copy; -1 for no member.
 */
LQ_API int lq_roster_original(const lq_roster *roster, int member);

/** Fail with LQ_ERR_INPUT if the couplings or the plaquettes show two ensembles, or a chain's warm-up; or if two
 *  streams have one seed. */
LQ_API lq_status lq_roster_check(const lq_roster *roster);

LQ_END_DECLS
#endif
