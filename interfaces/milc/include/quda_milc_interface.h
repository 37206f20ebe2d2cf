/* The calls by which MILC reaches an accelerator, answered by lattiq. docs/milc.md is the guide. The names and the
 * order of the arguments are what MILC's source expects; a program that was compiled for QUDA must be compiled again.
 *
 * - All arrays are on the host, with the even sites first. `precision` is that of their reals: 1 for float, 2 for
 *   double. A call on one parity leaves the other half of its vectors alone.
 * - Staggered links hold all their signs, phases and weights. D is their hop, forward minus backward, with no 1/2.
 * - `tolerance` bounds |r| / |b|, and `heavy_tolerance` the root of the mean over the sites of |r|^2 / |x|^2. A 0 turns
 *   either off. A solve that does not get there returns how far it came.
 * - Every rank makes every call. None returns after a failure: it prints the cause, and ends the job. */
#ifndef LATTIQ_QUDA_MILC_INTERFACE_H
#define LATTIQ_QUDA_MILC_INTERFACE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* ---- The start and the end ---- */

typedef enum { QUDA_SILENT, QUDA_SUMMARIZE, QUDA_VERBOSE, QUDA_DEBUG_VERBOSE } QudaVerbosity;

typedef struct {
  const int *latsize;  /**< The whole lattice. */
  const int *machsize; /**< The rank grid, in which x runs fastest. */
  int device;          /**< Ignored: ranks take the GPUs of their node in turn, or that of LATTIQ_DEVICE. */
} QudaLayout_t;

typedef struct {
  QudaVerbosity verbosity;
  QudaLayout_t layout;
} QudaInitArgs_t;

/** Before qudaInit(): the address of an MPI_Comm, or NULL for one rank. Without this call, a launcher's job has all its
 *  ranks. */
void qudaSetMPICommHandle(void *handle);
void qudaInit(QudaInitArgs_t args);
void qudaFinalize(void);

/** Ordinary host memory, aligned to 64 bytes. These two are local to the rank. */
void *qudaAllocatePinned(size_t bytes);
void qudaFreePinned(void *memory);

/* ---- Solves ---- */

typedef enum { QUDA_EVEN_PARITY, QUDA_ODD_PARITY } QudaParity;
typedef enum { QUDA_BICGSTAB_INVERTER } QudaInverterType;

typedef struct {
  int max_iter;
  QudaParity evenodd;  /**< Of staggered quarks. */
  int mixed_precision; /**< Iterate in `solver_precision` for 0, in 32 bits for 1, and in the fastest for 2. */
  /* These are ignored: the links hold what they describe, and lattiq chooses the method. */
  QudaInverterType solver_type;
  double boundary_phase[4], tadpole, naik_epsilon;
} QudaInvertArgs_t;

/** out = D in, on the parity `evenodd`. The two may be one array, and @p naik may be NULL here and in the solves. */
void qudaDslash(int precision, int solver_precision, QudaInvertArgs_t args, const void *fat, const void *naik,
                const void *in, void *out, const int *iterations);

/** (4 mass^2 - D^2) x = b on one parity, starting from what @p x holds. */
void qudaInvert(int precision, int solver_precision, double mass, QudaInvertArgs_t args, double tolerance,
                double heavy_tolerance, const void *fat, const void *naik, const void *b, void *x, double *residual,
                double *heavy_residual, int *iterations);

/** The same for @p count sources. The three results are the worst of any. */
void qudaInvertMsrc(int precision, int solver_precision, double mass, QudaInvertArgs_t args, double tolerance,
                    double heavy_tolerance, const void *fat, const void *naik, void *const *b, void *const *x,
                    double *residual, double *heavy_residual, int *iterations, int count);

/** (shifts[i] - D^2) x[i] = b on one parity, from zero. A later shift whose tolerance is 0 goes on with the first. */
void qudaMultishiftInvert(int precision, int solver_precision, int count, const double *shifts, QudaInvertArgs_t args,
                          const double *tolerances, const double *heavy_tolerances, const void *fat, const void *naik,
                          const void *b, void *const *x, double *residuals, double *heavy_residuals, int *iterations);

/** (A - kappa H) x = b on all sites, from zero, for the Wilson hop H of links that hold their boundary phases.
 *  @p clover is A, in the order LQ_CLOVER_PACKED; @p coefficient and @p inverse follow from it, and are not read. */
void qudaCloverInvert(int precision, int solver_precision, double kappa, double coefficient, QudaInvertArgs_t args,
                      double tolerance, double heavy_tolerance, const void *links, const void *clover,
                      const void *inverse, const void *b, void *x, double *residual, double *heavy_residual,
                      int *iterations);

/* ---- Fat links and their force. Six weights are those of the link, the long link, the staples of 3, 5 and 7 links,
 * and the Lepage term. ---- */

typedef struct {
  int su3_source; /**< Ignored. */
} QudaFatLinkArgs_t;

/** Make fat links, and long ones unless @p naik is NULL. */
void qudaLoadKSLink(int precision, QudaFatLinkArgs_t args, const double weights[6], const void *thin, void *fat,
                    void *naik);

/** Make the fat links V, which may be NULL, and W = V (V^+ V)^(-1/2). */
void qudaLoadUnitarizedLink(int precision, QudaFatLinkArgs_t args, const double weights[6], const void *thin, void *v,
                            void *w);

typedef struct {
  double force_filter; /**< See lq_unitary_links_filtered_gradient(). */
  /* These are ignored: the projection always goes through the singular values. */
  int reunit_allow_svd, reunit_svd_only;
  double reunit_svd_abs_error, reunit_svd_rel_error;
} QudaHisqParams_t;

void qudaHisqParamsInit(QudaHisqParams_t params);

/** Set the momenta @p force to step G, where dS = tr(X G) for U -> exp(X) U and S = -sum_i Re(odd_i^+ D_i even_i), with
 *  the two halves of vectors[i]. D_i has factors[i][0] times the fat links of W, and factors[i][1] times W W W. Further
 *  rows of @p factors are for the last @p corrected vectors: they add multiples of W itself, and of W W W. */
void qudaHisqForce(int precision, int count, int corrected, double step, double *const *factors, void *const *vectors,
                   const double second_weights[6], const double first_weights[6], const void *w, const void *v,
                   const void *thin, void *force);

/* ---- The links and momenta of the site structs. With `signed_links`, the links hold MILC's staggered signs and the
 * antiperiodic one, which take no part in these calls. ---- */

typedef struct {
  void *site;                     /**< The array of structs. */
  size_t size;                    /**< The bytes of one. */
  size_t link_offset, mom_offset; /**< Where it has its four links and its four momenta. The latter is 0 for none. */
  void *link, *mom;               /**< Both are NULL. */
} QudaMILCSiteArg_t;

/** P -= step TA(U staples), with weights for the first @p kinds of: plaquettes, rectangles and the loops around a cube.
 */
void qudaGaugeForcePhased(int precision, int kinds, const double *weights, double step, const QudaMILCSiteArg_t *sites,
                          int signed_links);

/** U = exp(step P) U. @p keep is ignored. */
void qudaUpdateUPhasedPipeline(int precision, double step, const QudaMILCSiteArg_t *sites, int signed_links, int keep);

/** Move the links to SU(3). It is a failure if they are further away than @p tolerance. */
void qudaUnitarizeSU3Phased(int precision, double tolerance, const QudaMILCSiteArg_t *sites, int signed_links);

/** Says that there are new momenta, which changes nothing: every call takes them from the structs. */
void qudaMomLoad(int precision, const QudaMILCSiteArg_t *sites);

/** The sum over all links of -tr P^2 / 2 - 4. */
double qudaMomAction(int precision, const QudaMILCSiteArg_t *sites);

/** The mean of Re tr / 3 over all plaquettes, the spatial ones and the temporal ones. */
void qudaPlaquettePhased(int precision, double plaquettes[3], const QudaMILCSiteArg_t *sites, int signed_links);

/** The mean trace as re, im. @p direction is 3. */
void qudaPolyakovLoopPhased(int precision, double loop[2], int direction, const QudaMILCSiteArg_t *sites,
                            int signed_links);

/** factor weights[i] times the sum over the sites of the trace of each closed path, as pairs of re, im. A step is mu
 *  forward, and 7 - mu backward. */
void qudaGaugeLoopTracePhased(int precision, double *traces, int *const *paths, const int *lengths,
                              const double *weights, int count, int longest, double factor,
                              const QudaMILCSiteArg_t *sites, int signed_links);

/** The last three together. */
void qudaGaugeMeasurementsPhased(int precision, double plaquettes[3], double loop[2], int direction, double *traces,
                                 int *const *paths, const int *lengths, const double *weights, int count, int longest,
                                 double factor, const QudaMILCSiteArg_t *sites, int signed_links);

/* ---- What lattiq does not do. Each ends the job, and names the make variable of MILC that leads to it. ---- */

typedef struct {
  int n_steps, compute_2link, delete_2link, t0, laplaceDim;
  double width;
} QudaTwoLinkQuarkSmearArgs_t;

void qudaShift(int precision, ...);
void qudaSpinTaste(int precision, ...);
void qudaTwoLinkGaussianSmear(int precision, ...);
void qudaFreeTwoLink(void);
void qudaGaugeFixingOVR(int precision, ...);
void *qudaMultigridCreate(int precision, ...);
void qudaInvertMG(int precision, ...);
void qudaMultigridDestroy(void *setup);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
