/* The calls that MILC can be built to make, and that lattiq does not answer. Without them such a build would not link,
 * even if its job never came to one. */
#include "session.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the parameters are parts of a declaration */
#define UNSUPPORTED(declaration, make_variable)                                                                        \
  declaration {                                                                                                        \
    MILC_BEGIN(make_variable);                                                                                         \
    milc_fail("lattiq does not have it");                                                                              \
  }
/* NOLINTEND(bugprone-macro-parentheses) */
#define UNUSED __attribute__((unused))

/* MILC declares this one itself, with types of its own. */
LQ_API void qudaContractFT(int precision, ...);

/* clang-format off */
UNSUPPORTED(void qudaShift(UNUSED int precision, ...), "WANT_SHIFT_GPU")
UNSUPPORTED(void qudaSpinTaste(UNUSED int precision, ...), "WANT_SPIN_TASTE_GPU")
UNSUPPORTED(void qudaContractFT(UNUSED int precision, ...), "WANT_KS_CONT_GPU")
UNSUPPORTED(void qudaTwoLinkGaussianSmear(UNUSED int precision, ...), "WANT_GSMEAR_GPU")
UNSUPPORTED(void qudaFreeTwoLink(void), "WANT_GSMEAR_GPU")
UNSUPPORTED(void qudaGaugeFixingOVR(UNUSED int precision, ...), "WANT_GAUGEFIX_OVR_GPU")
UNSUPPORTED(void *qudaMultigridCreate(UNUSED int precision, ...), "WANT_MULTIGRID")
UNSUPPORTED(void qudaInvertMG(UNUSED int precision, ...), "WANT_MULTIGRID")
UNSUPPORTED(void qudaMultigridDestroy(UNUSED void *setup), "WANT_MULTIGRID")
/* clang-format on */
