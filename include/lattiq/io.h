/* Files of gauge fields and of fermion fields. Each rank reads and writes only its own block, and a file is the same on
 * any rank grid. A file gets its name only once it is whole and on the disk: a failed write leaves an older one intact.
 * docs/files.md has the formats and their limits. */
#ifndef LATTIQ_IO_H
#define LATTIQ_IO_H

#include <lattiq/layout.h>

LQ_BEGIN_DECLS

/* ---- Gauge fields ---- */

typedef enum lq_file_format {
  LQ_FORMAT_DEFAULT = 0, /**< In options only. Reading tells the format from the contents, and writing takes ILDG. */
  LQ_FORMAT_MILC = 1,
  LQ_FORMAT_NERSC = 2,
  LQ_FORMAT_ILDG = 3,
  LQ_FORMAT_SCIDAC = 4,
  LQ_FORMAT_OPENQCD = 5,
  LQ_FORMAT_DDALPHAAMG = 6,
  LQ_FORMAT_HIREP = 7,
  LQ_FORMAT_TEXT = 8 /**< That of Bridge++. It does not state its size. */
} lq_file_format;

/** "milc", "nersc", "ildg", "scidac", "openqcd", "ddalphaamg", "hirep" or "text"; NULL for any other value. */
LQ_API const char *lq_file_format_name(lq_file_format format);
/** The reverse, in any letter case. */
LQ_API lq_status lq_file_format_parse(const char *name, lq_file_format *out);
/** Whether the format can store links in this many bits. */
LQ_API bool lq_file_format_has_precision(lq_file_format format, int precision);

typedef enum lq_checksum_state {
  LQ_CHECKSUM_ABSENT = 0,
  LQ_CHECKSUM_OK = 1,
  LQ_CHECKSUM_BAD = 2,
  LQ_CHECKSUM_UNCHECKED = 3 /**< The file has one, and only its header was read. */
} lq_checksum_state;

typedef struct lq_read_options {
  size_t struct_size;
  lq_file_format format;
  int size[4];          /**< For a file that does not state it. A conflict with one that does is an error. */
  bool ignore_checksum; /**< Only warn of a wrong checksum, and of a wrong plaquette or link trace in the header. */
  bool reunitarize;     /**< Project the links on SU(3). Zero links stay zero, and a stored time sign never stays. */
  bool keep_time_sign;  /**< Else an antiperiodic sign in the last slice's time links is taken out, with a log line. */
  /** Keep that sign only if the file turns out to have this format. */
  lq_file_format keep_time_sign_of;
  /** Take links outside SU(3) as they are stored, with a warning. Else they are refused, unless `reunitarize` is set;
   *  that overrides this, and still refuses stray zero links and folded-in signs. */
  bool any_links;
} lq_read_options;

enum { LQ_MAX_LABEL = 255, LQ_MAX_LFN = 1023 };

typedef struct lq_file_info {
  size_t struct_size;
  lq_file_format format;
  int size[4];
  int precision;
  lq_checksum_state checksum;
  bool time_sign_stored; /**< The file holds the antiperiodic sign in the last slice's time links. */
  uint64_t zero_links;   /**< How many links are zero matrices. */
  uint64_t fingerprint;  /**< A hash of the size and the stored links: the same in any format that holds their bits. */
  /* What the header says of the configuration. */
  bool has_sequence;
  int64_t sequence;             /**< Its number in its chain. Many writers state 0 where they know none. */
  double beta;                  /**< From the header, or from the label that `lattiq generate` writes; else NaN. */
  int fields;                   /**< How many gauge fields the file holds. The first is the one that is read. */
  char label[LQ_MAX_LABEL + 1]; /**< The name of its ensemble, cut to fit; or empty. */
  /* What the links are. */
  bool open_time; /**< The t links of the last slice are zero, and no others: the boundaries in time are open. */
  bool in_su3;    /**< As stored, but for rounding, the time sign and open boundaries. */
  char lfn[LQ_MAX_LFN + 1]; /**< ILDG's logical file name; or empty. */
} lq_file_info;

/** Read, check and widen a file's links to 64 bits and 18 reals. @p info may be NULL. */
LQ_API lq_status lq_gauge_read(lq_context *context, const char *path, const lq_read_options *options, lq_gauge **out,
                               lq_file_info *info);

/** Fill @p info up to `checksum`, from `has_sequence` to `label`, and `lfn`, from the header, and check the file's
 *  length. openQCD's and DDalphaAMG's headers look alike, so unless the options name the format such a file is read
 *  whole. */
LQ_API lq_status lq_gauge_probe(lq_context *context, const char *path, const lq_read_options *options,
                                lq_file_info *info);

typedef struct lq_write_options {
  size_t struct_size;
  lq_file_format format;
  int precision;     /**< 64 or 32. By default the field's, or the only one that the format has. */
  const char *label; /**< Free text that names the ensemble, kept by NERSC, ILDG and SciDAC files. */
  int64_t sequence;  /**< The configuration's number, kept by the same. */
  /** The gauge file at the path is being rewritten. Keep its header's dates and other entries, and fail with
   *  LQ_ERR_UNSUPPORTED if anything but its label, its number and its first field would be changed or lost. */
  bool keep_header;
  /** The logical file name, kept by NERSC, ILDG and SciDAC files. By default, and in place of one that lattiq made, an
   *  ILDG file gets one from the label and the number. */
  const char *lfn;
} lq_write_options;

LQ_API lq_status lq_gauge_write(const lq_gauge *gauge, const char *path, const lq_write_options *options);

/** Whether the links of @p gauge can replace the file with none lost: it holds one field, and that has the same links,
 *  perhaps rounded to 32 bits or with the opposite time sign. False for a file that is no whole gauge file. */
LQ_API lq_status lq_gauge_matches_file(const lq_gauge *gauge, const char *path, bool *matches);

/* ---- Fermion fields, such as propagators, in LIME files ---- */

/** The first two can be written. */
typedef enum lq_field_format {
  LQ_FIELD_FORMAT_LATTIQ = 0,
  LQ_FIELD_FORMAT_USQCD = 1,  /**< A propagator with its sources, as MILC and Chroma exchange them. */
  LQ_FIELD_FORMAT_SCIDAC = 2, /**< Other vectors of MILC and Chroma. */
  LQ_FIELD_FORMAT_QUDA = 3,
  LQ_FIELD_FORMAT_ETMC = 4 /**< tmLQCD's. */
} lq_field_format;

/** "lattiq", "usqcd", "scidac", "quda" or "etmc"; NULL for any other value. */
LQ_API const char *lq_field_format_name(lq_field_format format);

typedef struct lq_field_writer lq_field_writer;

typedef struct lq_field_write_options {
  size_t struct_size;
  int precision;           /**< 64 or 32. By default the field's, and 32 for a field of 16 bits. */
  const char *description; /**< Free text of at most LQ_MAX_DESCRIPTION bytes. */
  lq_field_format format;
} lq_field_write_options;

enum { LQ_MAX_DESCRIPTION = 2047 };

/** Write all the vectors of @p field. */
LQ_API lq_status lq_field_write(const lq_field *field, const char *path, const lq_field_write_options *options);

/** The same in steps, for a caller who holds only some vectors at a time. A path that cannot be written fails here. */
LQ_API lq_status lq_field_writer_new(lq_context *context, const char *path, const lq_field_write_options *options,
                                     lq_field_writer **out);
/** Add the vectors of @p field. It differs from the earlier ones in batch and precision only. */
LQ_API lq_status lq_field_writer_append(lq_field_writer *writer, const lq_field *field);
/** The same for the USQCD format, which takes the 12 or 3 columns of a propagator in their order, each with its source.
 */
LQ_API lq_status lq_field_writer_append_pairs(lq_field_writer *writer, const lq_field *sources,
                                              const lq_field *solutions);
/** Give the file its name. */
LQ_API lq_status lq_field_writer_finish(lq_field_writer *writer);
/** A file that was not finished is removed. */
LQ_API void lq_field_writer_free(lq_field_writer *writer);

typedef struct lq_field_file_info {
  size_t struct_size;
  int size[4];
  lq_sites sites;
  int precision;
  int vectors;
  int spins, colours, flavours, ls;
  char description[LQ_MAX_DESCRIPTION + 1];
  lq_field_format format;
  int sources; /**< How many it holds beside its `vectors`. In a file of sources alone, they are those. */
  lq_checksum_state checksum; /**< Absent if any record lacks one. */
  lq_basis basis;             /**< The one that the format has, unless the file `needs_basis`. */
  bool needs_basis;           /**< Its writer has several, so the reader must be told. */
  bool needs_parity;          /**< It has one parity and does not say which, so `sites` means nothing. */
} lq_field_file_info;

/** Read what a file holds, and check that all its records are there. */
LQ_API lq_status lq_field_probe(lq_context *context, const char *path, lq_field_file_info *info);

/** The same, and read it all: check every checksum, and give the sum of the vectors' squared norms. It takes no room on
 *  the backend. @p info and @p norm2 may be NULL. */
LQ_API lq_status lq_field_check_file(lq_context *context, const char *path, lq_field_file_info *info, double *norm2);

/** Fill the batch of @p field with the file's vectors from the number @p first on, and check their checksums. The field
 *  has the file's size, spins, colours, flavours and ls, and any precision and sites. The vectors come in the
 *  DeGrand-Rossi basis, and with the antiperiodic sign between the last time slice and the first. QIO's files state no
 *  ls, so the field's says how many of their vectors make one. */
LQ_API lq_status lq_field_read(lq_field *field, const char *path, int first);

typedef struct lq_field_read_options {
  size_t struct_size;
  /** A file that `needs_basis` is refused without one, and any other file with one that is not its own. */
  bool has_basis;
  lq_basis basis;
  bool sources; /**< Read the sources that the file has beside its vectors. */
  /** The 12 vectors are the columns of a propagator, so their sources' spin changes its basis too. */
  bool as_propagator;
  int source_time; /**< The time slice that keeps its phase when tmLQCD's boundary becomes ours. */
} lq_field_read_options;

/** As lq_field_read(), with options. */
LQ_API lq_status lq_field_read_with(lq_field *field, const char *path, int first, const lq_field_read_options *options);

/* ---- Any file ---- */

typedef enum lq_file_kind {
  LQ_KIND_NONE = 0,  /**< There is no such file, or it is empty. */
  LQ_KIND_OTHER = 1, /**< Also a folder or a device, and a file that is too damaged to tell. */
  LQ_KIND_GAUGE = 2,
  LQ_KIND_PROPAGATOR = 3, /**< Fermion vectors, in either format, as lattiq stores them. */
  LQ_KIND_MULTIGRID = 4,
  LQ_KIND_CHECKPOINT = 5,
  LQ_KIND_HDF5 = 6,
  LQ_KIND_SVG = 7,
  LQ_KIND_FERMIONS = 8, /**< The vectors of another program. */
  LQ_KIND_MODES = 9     /**< Eigenvectors, as lq_modes_save() stores them. */
} lq_file_kind;

typedef struct lq_read_ahead lq_read_ahead;

/** Have a thread bring a file into the system's cache while you do other work, so that reading it later does not
 *  wait for the disk. With a @p geometry it takes only this rank's time slices. It is not collective, needs no context,
 *  and never fails: the result is NULL where there is nothing to gain. Freeing it stops the thread. */
LQ_API lq_read_ahead *lq_read_ahead_new(const char *path, const lq_geometry *geometry);
LQ_API void lq_read_ahead_free(lq_read_ahead *ahead);

/** Tell from its headers what a file holds. The calls that write replace any file, so ask this first. */
LQ_API lq_status lq_file_identify(lq_context *context, const char *path, lq_file_kind *kind);

/** Find out before a long job that a file of @p bytes, which may be 0, can be written under this name. */
LQ_API lq_status lq_file_check_writable(lq_context *context, const char *path, uint64_t bytes);

/** Write a small file as safely as the ones above. Only rank 0's @p data and @p bytes count. */
LQ_API lq_status lq_file_replace(lq_context *context, const char *path, const void *data, size_t bytes);

/** Remove the hidden files of the writes that this process has under way, which then fail. It is for a signal handler
 *  that ends the process, and is safe there. It is not collective. Without it, a later write removes them. */
LQ_API void lq_file_abandon_writes(void);

LQ_END_DECLS
#endif
