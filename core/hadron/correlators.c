/* A set of named correlators, and the rows that derive from others. */
#include "core/hadron/correlators.h"

#include <math.h>

struct lq_correlators {
  int length;
  GPtrArray *names; /* in the order of their coming */
  GHashTable *rows;
};

lq_status lq_correlators_new(int length, lq_correlators **out) {
  LQ_REQUIRE(out);
  *out = NULL;
  if (length < 2 || length > LQ_MAX_EXTENT || length % 2)
    return lq_fail(LQ_ERR_ARGUMENT, "correlators of %d time slices; give an even number from 2 to %d", length,
                   LQ_MAX_EXTENT);
  *out = g_new(lq_correlators, 1);
  **out = (lq_correlators){ length, g_ptr_array_new(), g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free) };
  return LQ_OK;
}

void lq_correlators_free(lq_correlators *correlators) {
  if (!correlators) return;
  g_ptr_array_unref(correlators->names);
  g_hash_table_unref(correlators->rows);
  g_free(correlators);
}

int lq_correlators_length(const lq_correlators *correlators) { return correlators->length; }

const char *lq_correlators_name(const lq_correlators *correlators, int index) {
  return (guint)index < correlators->names->len ? g_ptr_array_index(correlators->names, index) : NULL;
}

const double *lq_correlators_get(const lq_correlators *correlators, const char *name) {
  return name ? g_hash_table_lookup(correlators->rows, name) : NULL;
}

double *lq_correlators_row(lq_correlators *correlators, const char *name) {
  double *row = g_hash_table_lookup(correlators->rows, name);
  if (row) return row;
  char *key = g_strdup(name);
  row = g_new0(double, correlators->length);
  g_ptr_array_add(correlators->names, key);
  g_hash_table_insert(correlators->rows, key, row);
  return row;
}

lq_status lq_correlators_set(lq_correlators *correlators, const char *name, const double *values) {
  LQ_REQUIRE(correlators);
  LQ_REQUIRE(name);
  LQ_REQUIRE(values);
  memmove(lq_correlators_row(correlators, name), values, correlators->length * sizeof *values);
  return LQ_OK;
}

/* log(2 cosh x) - x, which cannot overflow. */
static double log_cosh_tail(double x) { return log1p(exp(-2 * x)); }

double lq_cosh_mass(const double *c, int t, int length) {
  const int half = length / 2;
  const double ratio = c[t] / c[(t + 1) % length];
  const double fall = t < half ? log(ratio) : -log(ratio);
  const int inner = t < half ? half - t - 1 : t - half; /* the nearer slice's distance from the middle */
  if (!(fall > 0 && isfinite(fall))) return fall == 0 ? 0 : NAN;
  /* The fall of log cosh grows with m, and lies between m - log 2 and m. */
  double low = fall;
  double high = fall + G_LN2;
  for (int step = 0; step < 64; step++) {
    const double m = (low + high) / 2;
    *(m + log_cosh_tail(m * (inner + 1)) - log_cosh_tail(m * inner) < fall ? &low : &high) = m;
  }
  return (low + high) / 2;
}

void lq_correlators_derive(lq_correlators *correlators) {
  const int length = correlators->length;
  const double *pion = lq_correlators_get(correlators, "pion");
  const double *midpoint = lq_correlators_get(correlators, LQ_ROW_MIDPOINT);
  const double *local = lq_correlators_get(correlators, LQ_ROW_LOCAL_PION);
  for (int t = 0; t < length; t++) {
    if (pion) lq_correlators_row(correlators, "effective_mass")[t] = lq_cosh_mass(pion, t, length);
    if (midpoint && local) lq_correlators_row(correlators, "residual_mass")[t] = midpoint[t] / local[t];
  }
}
