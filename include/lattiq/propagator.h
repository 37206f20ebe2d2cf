/* Quark propagators and the hadron correlators made from them. docs/hadrons.md has the definitions.
 *
 * A propagator is a four-dimensional field whose batch is the columns: column j = spin * colours + colour is the
 * solution for a source in that component, of flavour 0. lq_propagator_measure() does the whole job; the calls after it
 * are its steps, and lattiq/contract.h has contractions of your own choice. */
#ifndef LATTIQ_PROPAGATOR_H
#define LATTIQ_PROPAGATOR_H

#include <lattiq/correlators.h>
#include <lattiq/io.h>
#include <lattiq/solver.h>

LQ_BEGIN_DECLS

typedef enum lq_source {
  LQ_SOURCE_POINT = 0,
  LQ_SOURCE_WALL = 1,  /**< 1 at every site of the source's time slice. */
  LQ_SOURCE_Z2 = 2,    /**< +1 or -1 there, from the seed and the global site: the same in every column. */
  LQ_SOURCE_FILE = 3,  /**< The vectors of a file. Unless they are as many as the columns, there is only the pion. */
  LQ_SOURCE_CORNER = 4 /**< For staggered quarks: the wall's sites whose x, y and z are all even. */
} lq_source;

typedef enum lq_three_point {
  LQ_NO_THREE_POINT = 0,
  LQ_THREE_POINT_PION = 1,
  LQ_THREE_POINT_NUCLEON = 2
} lq_three_point;

/** P = (1 + gt) / 2, or P i g5 g_i: spin up along that axis, minus spin down. */
typedef enum lq_projector { LQ_UNPOLARIZED = 0, LQ_SPIN_X = 1, LQ_SPIN_Y = 2, LQ_SPIN_Z = 3 } lq_projector;

/** `steps` times: eta <- (eta + alpha (the covariant sum of the six spatial neighbours)) / (1 + 6 alpha). */
typedef struct lq_smearing {
  double alpha;
  int steps;
} lq_smearing;

typedef struct lq_propagator_options {
  size_t struct_size;
  lq_source source;
  int source_at[4];        /**< Times and positions in the correlators count from here. See `exact_place`. */
  uint64_t seed;           /**< For LQ_SOURCE_Z2. */
  const char *source_path; /**< For LQ_SOURCE_FILE. */
  lq_smearing source_smearing, sink_smearing;
  const int *momenta; /**< `momentum_count` triples nx, ny, nz, for the pion, the nucleon and the currents. */
  int momentum_count;
  int batch;             /**< The most columns to solve for at once. By default as many as fit the memory. */
  const char *save_path; /**< Write the propagator, before any smearing of the sink, to this file. */
  /** Without this, a `source_at` of zeros stands for the usual place: where a source file says that its source was,
   *  else the time slice 1 of an open field, else the origin. */
  bool exact_place;
  bool no_baryons; /**< Leave them out, and with a twisted mass their second solve. */

  lq_gauge *smearing_links; /**< Those that source and sink are smeared with. By default the operator's. */
  /** Further quarks, for mesons of the first with each one's antiquark. Of each, only mass, csw, mu, naik_epsilon and
   *  boundary_angle count. One that differs in no more than mass and mu shares the operator's multigrid set-up. */
  const lq_operator_options *const *partners;
  int partner_count;
  int sources;         /**< The correlators are the mean of so many, spread evenly in time from `source_at`. */
  bool scattered;      /**< Each also gets a random place in space. */
  uint64_t place_seed; /**< Of those places. */
  double ca;           /**< The axial current's improvement coefficient in "pcac_mass". */
  lq_three_point three_point;
  int sink_time; /**< From the source. */
  int sink_momentum[3];
  lq_projector projector;
  int source_momentum[3]; /**< For lq_propagator_source() alone: multiply by exp(+i p.x) before any smearing. */
  bool has_basis;         /**< For a source file whose format does not fix the spin basis. */
  lq_basis basis;
  lq_field_format save_format; /**< lattiq's own, or USQCD's with the sources. */
  int save_precision;          /**< 64 (default) or 32. */
} lq_propagator_options;

typedef struct lq_propagator_result {
  size_t struct_size;
  double residual;     /**< The worst column's true relative residual. */
  int iterations;      /**< The most that any column took. */
  lq_method method;    /**< The method that finished the last solve. */
  int inner_precision; /**< And its precision. */
  int batch;           /**< The columns that were solved for at once. */
  double setup_seconds, solve_seconds, contraction_seconds;
  lq_stop stop;     /**< Why the last solve ended. */
  int source_at[4]; /**< Where the source was; of several, the first before it is scattered. */
  int deflated;     /**< The most low modes that any solve had. */
} lq_propagator_result;

/** Make the sources, solve, and contract. Bad options, a path that cannot be written and a job that cannot fit the
 *  memory fail before any solve. A solve that does not converge gives no correlators. @p result may be NULL.
 *  Unless @p solve has a `slice_tolerance`, it gets one that makes every time slice accurate. With a twisted mass the
 *  baryons take a second solve, with -mu. */
LQ_API lq_status lq_propagator_measure(lq_operator *op, const lq_propagator_options *options,
                                       const lq_solve_options *solve, lq_correlators **out,
                                       lq_propagator_result *result);

typedef struct lq_job_estimate {
  size_t struct_size;
  size_t peak_bytes; /**< About the most that a rank's backend would hold, with what it holds now. */
  int64_t solves;    /**< Single sources, in all. */
  int batch;         /**< Those that would be solved for at once. */
  lq_method method;  /**< The method that the solves would start with. */
} lq_job_estimate;

/** Refuse all that lq_propagator_measure() would before its first solve, and say what the job would take. */
LQ_API lq_status lq_propagator_estimate(lq_operator *op, const lq_propagator_options *options,
                                        const lq_solve_options *solve, lq_job_estimate *estimate);

/** The place that these options give a source, on a field that has open boundaries in time or not. */
LQ_API lq_status lq_propagator_source_place(lq_context *context, const lq_propagator_options *options, bool open_time,
                                            int at[4]);

/** Make a zeroed 64-bit field for @p batch columns of a propagator of @p op, or with 0 for all of them. */
LQ_API lq_status lq_propagator_new_field(const lq_operator *op, int batch, lq_field **out);

/** Fill the batch of @p eta with the sources of the columns from @p first on, smeared as the options say. */
LQ_API lq_status lq_propagator_source(lq_operator *op, const lq_propagator_options *options, int first, lq_field *eta);

/** Gaussian smearing in place, with the links, representation and boundaries of @p op. Staggered quarks hop
 *  two links at a time. */
LQ_API lq_status lq_propagator_smear(lq_operator *op, lq_smearing smearing, lq_field *field);

/** The same with other @p links of the same lattice, such as smeared ones. NULL stands for the operator's. */
LQ_API lq_status lq_propagator_smear_with(lq_operator *op, lq_gauge *links, lq_smearing smearing, lq_field *field);

/** Replace the sources in @p field by their solutions, for any action, in batches that fit the memory and with every
 *  time slice accurate. A sequential source needs the quark @p reversed, which is g5 M^+ g5: it has the opposite
 *  mu, and the conjugate omega. After a failure the field holds nothing of use. @p result may be NULL. */
LQ_API lq_status lq_propagator_solve(lq_operator *op, lq_field *field, bool reversed, const lq_solve_options *solve,
                                     lq_propagator_result *result);

/** The two-point correlators of a whole propagator as it stands, without the residual mass, and with a twisted mass
 *  without baryons. Of the options, this takes the kind and place of the source, the momenta, `ca` and `no_baryons`. */
LQ_API lq_status lq_propagator_contract(const lq_operator *op, const lq_propagator_options *options,
                                        const lq_field *propagator, lq_correlators **out);

LQ_END_DECLS
#endif
