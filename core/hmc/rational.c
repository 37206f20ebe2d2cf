/* Rational approximations of powers, with no iteration that could fail to converge.
 *
 * Zolotarev's best approximation of the square root equals it at points that elliptic functions give. Interpolating any
 * other power between -1 and 1 at those points is nearly as good as its best approximation, and has real, simple,
 * negative zeros and poles. The interpolant is Thiele's continued fraction, which loses as many digits as it is
 * accurate to, and so is computed in 113 bits. */
#include "core/hmc/rational.h"

#include <math.h>

#ifdef __SIZEOF_FLOAT128__
__extension__ typedef __float128 wide;
#else
typedef long double wide; /* which has those bits where there is no other type for them */
#endif

enum { MOST_NODES = 2 * LQ_MAX_POLES + 1, LOOKS_BETWEEN_NODES = 6 };

/* factor times the product of (x + zeros[i]) / (x + poles[i]) */
typedef struct product {
  int count;
  long double factor, zeros[LQ_MAX_POLES], poles[LQ_MAX_POLES];
} product;

/* term[0] + (x - node[0]) / (term[1] + (x - node[1]) / ...), for x^power from exp(-reach) to exp(reach). */
typedef struct fraction {
  double power, reach;
  int nodes;
  wide node[MOST_NODES], term[MOST_NODES];
} fraction;

static wide wide_exp(wide t) {
  enum { HALVINGS = 12, ORDER = 16 };
  wide sum = 1;
  t /= 1 << HALVINGS;
  for (int n = ORDER; n > 0; n--) sum = 1 + sum * t / n;
  for (int i = 0; i < HALVINGS; i++) sum *= sum;
  return sum;
}

/* The logarithm of the point at a @p share of the way through the range, in the measure in which the error swings
 * evenly: the lower end over dn^2(share K). Jacobi's dn comes from the arithmetic-geometric mean. */
static double place(double reach, double share) {
  enum { MEANS = 12 };
  const double complement = exp(-reach);
  double a[MEANS + 1] = { 1 };
  double c[MEANS + 1] = { 0 };
  double b = complement;
  for (int i = 1; i <= MEANS; i++) {
    a[i] = (a[i - 1] + b) / 2;
    c[i] = (a[i - 1] - b) / 2;
    b = sqrt(a[i - 1] * b);
  }
  double angle = ldexp(G_PI / 2 * fmin(share, 1 - share), MEANS);
  for (int i = MEANS; i > 0; i--) angle = (angle + asin(c[i] / a[i] * sin(angle))) / 2;
  const double lower = -reach - log(pow(cos(angle), 2) + pow(complement * sin(angle), 2));
  return share <= 0.5 ? lower : -lower;
}

static void interpolate(fraction *f, int poles) {
  f->nodes = 2 * poles + 1;
  for (int j = 0; j < f->nodes; j++) {
    const wide t = place(f->reach, (j + 0.5) / f->nodes);
    f->node[j] = wide_exp(t);
    f->term[j] = wide_exp(f->power * t);
  }
  for (int k = 1; k < f->nodes; k++)
    for (int j = k; j < f->nodes; j++) f->term[j] = (f->node[j] - f->node[k - 1]) / (f->term[j] - f->term[k - 1]);
}

/* The numerator and the denominator. */
static void evaluate(const fraction *f, wide x, wide parts[2]) {
  parts[0] = f->term[f->nodes - 1];
  parts[1] = 1;
  for (int k = f->nodes - 2; k >= 0; k--) {
    const wide upper = f->term[k] * parts[0] + (x - f->node[k]) * parts[1];
    parts[1] = parts[0];
    parts[0] = upper;
  }
}

static double fraction_error(const fraction *f) {
  double worst = 0;
  for (int j = 0; j <= f->nodes * LOOKS_BETWEEN_NODES; j++) {
    const wide t = place(f->reach, (double)j / (f->nodes * LOOKS_BETWEEN_NODES));
    wide parts[2];
    evaluate(f, wide_exp(t), parts);
    const double error = fabs((double)(parts[0] / (parts[1] * wide_exp(f->power * t)) - 1));
    if (!(error <= worst)) worst = error;
  }
  return worst;
}

static bool is_negative(const fraction *f, int part, long double minus_x) {
  wide parts[2];
  evaluate(f, -(wide)minus_x, parts);
  return parts[part] < 0;
}

/* Minus the roots of one part, rising. Returns how many there are. Neighbours differ by more than the ratio below. */
static int find_roots(const fraction *f, int part, long double *roots) {
  const long double ratio = 1.1L;
  const long double end = expl(f->reach + 25);
  int count = 0;
  long double from = 1 / end;
  bool negative = is_negative(f, part, from);
  while (from < end && count < f->nodes / 2) {
    long double low = from;
    long double high = from *= ratio;
    if (is_negative(f, part, high) == negative) continue;
    for (int i = 0; i < 60; i++) {
      const long double middle = (low + high) / 2;
      *(is_negative(f, part, middle) == negative ? &low : &high) = middle;
    }
    roots[count++] = low;
    negative = !negative;
  }
  return count;
}

static lq_status approximate(double power, double low, double high, double error, product *out, double *reached) {
  const double least_reach = 0.5; /* a narrower range gains nothing, and its nodes crowd */
  fraction f = { .power = fabs(power), .reach = fmax(least_reach, (log(high) - log(low)) / 2) };
  const long double centre = sqrtl((long double)low * high);
  int poles = 0;
  for (*reached = INFINITY; !(*reached <= error) && poles < LQ_MAX_POLES;) {
    interpolate(&f, ++poles);
    *reached = 1.05 * fraction_error(&f); /* for what lies between the looks */
  }
  long double *upper = power > 0 ? out->zeros : out->poles;
  long double *lower = power > 0 ? out->poles : out->zeros;
  if (!(*reached <= error) || find_roots(&f, 0, upper) != poles || find_roots(&f, 1, lower) != poles)
    return lq_fail(LQ_ERR_CONVERGENCE,
                   "%d poles cannot give the power %g from %.3g to %.3g within %.1e; narrow the range, or for sea "
                   "quarks raise the mass",
                   LQ_MAX_POLES, power, low, high, error);
  wide parts[2];
  evaluate(&f, 1, parts);
  out->count = poles;
  out->factor = (long double)(power > 0 ? parts[0] / parts[1] : parts[1] / parts[0]) * powl(centre, power);
  for (int i = 0; i < poles; i++) {
    out->factor *= (1 + out->poles[i]) / (1 + out->zeros[i]);
    out->zeros[i] *= centre;
    out->poles[i] *= centre;
  }
  return LQ_OK;
}

/* The partial fractions, after the variable has become (x + light) / (x + heavy), or x + light. */
static void expand(product p, double light, double heavy, lq_rational *out) {
  for (int i = 0; i < p.count; i++) {
    const long double zero = heavy > 0 ? 1 + p.zeros[i] : 1;
    const long double pole = heavy > 0 ? 1 + p.poles[i] : 1;
    p.factor *= zero / pole;
    p.zeros[i] = (light + p.zeros[i] * (heavy > 0 ? heavy : 1)) / zero;
    p.poles[i] = (light + p.poles[i] * (heavy > 0 ? heavy : 1)) / pole;
  }
  out->poles = p.count;
  out->constant = (double)p.factor;
  for (int i = 0; i < p.count; i++) {
    long double residue = p.factor;
    for (int j = 0; j < p.count; j++) residue *= (p.zeros[j] - p.poles[i]) / (j == i ? 1 : p.poles[j] - p.poles[i]);
    out->residues[i] = (double)residue;
    out->shifts[i] = (double)p.poles[i];
  }
}

lq_status lq_rational_ratio(double power, double light, double heavy, const double range[2], double error,
                            lq_rational *out) {
  double ends[2];
  for (int i = 0; i < 2; i++) ends[i] = (range[i] + light) / (heavy > 0 ? range[i] + heavy : 1);
  product p = { 0 };
  *out = LQ_INIT(lq_rational);
  LQ_TRY(approximate(power, ends[0], ends[1], error, &p, &out->error));
  expand(p, light, heavy, out);
  return LQ_OK;
}

lq_status lq_rational_power(double power, double low, double high, double error, lq_rational *out) {
  LQ_REQUIRE(out);
  if (!(fabs(power) >= 1e-3 && fabs(power) <= 1 - 1e-3))
    return lq_fail(LQ_ERR_ARGUMENT, "%s: the power is %g; give one whose modulus is from 0.001 to 0.999", __func__,
                   power);
  if (!(low >= 1e-100 && low <= high && high <= 1e100 && high <= 1e20 * low))
    return lq_fail(LQ_ERR_ARGUMENT,
                   "%s: the range is from %g to %g; give positive, rising ends, at most 1e20 times apart", __func__,
                   low, high);
  if (!(error >= 1e-14 && error < 1))
    return lq_fail(LQ_ERR_ARGUMENT, "%s: the error is %g; give one from 1e-14 to below 1", __func__, error);
  lq_rational ours;
  LQ_TRY(lq_rational_ratio(power, 0, 0, (const double[]){ low, high }, error, &ours));
  return LQ_WRITE_STRUCT(out, &ours);
}
