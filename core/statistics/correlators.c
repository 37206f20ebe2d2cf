/* A set of named correlators, and the rows that derive from others. */
#include "core/statistics/correlators.h"

/* One allocation, so that a row stays where it is when others come. Its name follows the values. */
typedef struct row {
  char *name;
  double values[];
} row;

struct lq_correlators {
  int length;
  lq_correlator_traits traits;
  GPtrArray *rows;    /* in the order of their arrival */
  GHashTable *values; /* by name: there may be thousands, one for each momentum */
};

lq_status lq_correlators_new(int length, lq_correlators **out) {
  LQ_REQUIRE(out);
  *out = NULL;
  if (length < 2 || length > LQ_MAX_EXTENT || length % 2)
    return lq_fail(LQ_ERR_ARGUMENT, "correlators of %d time slices; give an even number from 2 to %d", length,
                   LQ_MAX_EXTENT);
  LQ_TRY(LQ_NEW_LOCAL(*out, 1));
  (*out)->length = length;
  (*out)->traits = LQ_INIT(lq_correlator_traits);
  (*out)->rows = g_ptr_array_new_with_free_func(g_free);
  (*out)->values = g_hash_table_new(g_str_hash, g_str_equal);
  return LQ_OK;
}

void lq_correlators_free(lq_correlators *correlators) {
  if (!correlators) return;
  g_hash_table_unref(correlators->values);
  g_ptr_array_unref(correlators->rows);
  g_free(correlators);
}

int lq_correlators_length(const lq_correlators *correlators) { return correlators ? correlators->length : 0; }

const lq_correlator_traits *lq_correlators_get_traits(const lq_correlators *correlators) {
  return correlators ? &correlators->traits : NULL;
}

lq_status lq_correlators_set_traits(lq_correlators *correlators, const lq_correlator_traits *traits) {
  LQ_REQUIRE(correlators);
  lq_correlator_traits given;
  LQ_TRY(LQ_READ_STRUCT(&given, traits));
  if (given.source_time < 0 || given.source_time >= correlators->length)
    return lq_fail(LQ_ERR_ARGUMENT, "source_time is %d; give 0 to %d", given.source_time, correlators->length - 1);
  correlators->traits = given;
  return lq_correlators_derive(correlators);
}

const char *lq_correlators_name(const lq_correlators *correlators, int index) {
  if (!correlators || index < 0 || (guint)index >= correlators->rows->len) return NULL;
  return ((const row *)correlators->rows->pdata[index])->name;
}

const double *lq_correlators_get(const lq_correlators *correlators, const char *name) {
  return correlators && name ? g_hash_table_lookup(correlators->values, name) : NULL;
}

lq_status lq_correlators_row(lq_correlators *correlators, const char *name, double **values) {
  if ((*values = g_hash_table_lookup(correlators->values, name))) return LQ_OK;
  const size_t name_bytes = strlen(name) + 1;
  row *added = lq_allocate(1, sizeof *added + correlators->length * sizeof(double) + name_bytes);
  if (!added) return LQ_ERR_MEMORY;
  added->name = memcpy(added->values + correlators->length, name, name_bytes);
  g_ptr_array_add(correlators->rows, added);
  g_hash_table_insert(correlators->values, added->name, added->values);
  *values = added->values;
  return LQ_OK;
}

lq_status lq_correlators_set(lq_correlators *correlators, const char *name, const double *values) {
  LQ_REQUIRE(correlators);
  LQ_REQUIRE(name);
  LQ_REQUIRE(values);
  double *ours = NULL;
  LQ_TRY(lq_correlators_row(correlators, name, &ours));
  memmove(ours, values, correlators->length * sizeof *values);
  return LQ_OK;
}

double lq_effective_mass_entry(const lq_correlators *correlators, int t, double here, double next) {
  const bool open = correlators->traits.open_time;
  if (open && !(here > 0 && next > 0)) return NAN;
  return lq_decay_mass((lq_decay){ correlators->length, open ? 0 : 1, false }, t, t + 1, here / next);
}

static lq_status derive_effective_mass(lq_correlators *correlators, const char *from, const char *name) {
  const int length = correlators->length;
  const double *pion = lq_correlators_get(correlators, from);
  double *mass = NULL;
  if (!pion) return LQ_OK;
  LQ_TRY(lq_correlators_row(correlators, name, &mass));
  for (int t = 0; t < length; t++) mass[t] = lq_effective_mass_entry(correlators, t, pion[t], pion[(t + 1) % length]);
  return LQ_OK;
}

static lq_status derive_pcac_mass(lq_correlators *correlators) {
  const int length = correlators->length;
  const bool apart = lq_has_point_sink(correlators);
  const double *pion = lq_correlators_get(correlators, apart ? LQ_ROWS_POINT_SINK "pion" : "pion");
  const double *axial = lq_correlators_get(correlators, apart ? LQ_ROWS_POINT_SINK "axial_pion" : "axial_pion");
  double *mass = NULL;
  if (!pion || !axial) return LQ_OK;
  LQ_TRY(lq_correlators_row(correlators, "pcac_mass", &mass));
  for (int t = 0; t < length; t++) {
    const int before = (t + length - 1) % length;
    const int after = (t + 1) % length;
    mass[t] = lq_pcac_mass(correlators->traits.ca, (const double[]){ pion[before], pion[t], pion[after] },
                           axial[before], axial[after]);
  }
  return LQ_OK;
}

lq_status lq_correlators_derive(lq_correlators *correlators) {
  const int length = correlators->length;
  const double *midpoint = lq_correlators_get(correlators, LQ_ROW_MIDPOINT);
  const double *local = lq_correlators_get(correlators, LQ_ROW_LOCAL_PION);
  double *mass = NULL;
  LQ_TRY(derive_effective_mass(correlators, "pion", "effective_mass"));
  LQ_TRY(derive_effective_mass(correlators, LQ_ROWS_POINT_SINK "pion", LQ_ROWS_POINT_SINK "effective_mass"));
  LQ_TRY(derive_pcac_mass(correlators));
  if (midpoint && local) {
    LQ_TRY(lq_correlators_row(correlators, "residual_mass", &mass));
    for (int t = 0; t < length; t++) mass[t] = lq_finite_or_nan(midpoint[t] / local[t]);
  }
  return LQ_OK;
}
