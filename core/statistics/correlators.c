/* A set of named correlators, and the rows that derive from others. */
#include "core/statistics/correlators.h"

/* One allocation, so that a row stays where it is when others come. Its name follows the values. */
typedef struct row {
  const char *name;
  double values[];
} row;

/* Two orders of the same rows. There may be thousands, one for each momentum. */
typedef struct entry {
  row *by_arrival, *by_name;
} entry;

struct lq_correlators {
  int length;
  lq_correlator_traits traits;
  int count, room;
  entry *entries;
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
  return LQ_OK;
}

void lq_correlators_free(lq_correlators *correlators) {
  if (!correlators) return;
  for (int i = 0; i < correlators->count; i++) g_free(correlators->entries[i].by_arrival);
  g_free(correlators->entries);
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
  return correlators && index >= 0 && index < correlators->count ? correlators->entries[index].by_arrival->name : NULL;
}

/* The row's values; or NULL, and then *place is where it belongs in the order of names. */
static double *find(const lq_correlators *correlators, const char *name, int *place) {
  *place = 0;
  for (int end = correlators->count; *place < end;) {
    const int middle = *place + (end - *place) / 2;
    row *found = correlators->entries[middle].by_name;
    const int order = strcmp(name, found->name);
    if (order == 0) return found->values;
    if (order < 0)
      end = middle;
    else
      *place = middle + 1;
  }
  return NULL;
}

const double *lq_correlators_get(const lq_correlators *correlators, const char *name) {
  int place = 0;
  return correlators && name ? find(correlators, name, &place) : NULL;
}

static lq_status make_room(lq_correlators *correlators) {
  if (correlators->count < correlators->room) return LQ_OK;
  const int room = MAX(32, 2 * correlators->room);
  entry *entries = NULL;
  LQ_TRY(LQ_NEW_LOCAL(entries, room));
  for (int i = 0; i < correlators->count; i++) entries[i] = correlators->entries[i];
  g_free(correlators->entries);
  correlators->entries = entries;
  correlators->room = room;
  return LQ_OK;
}

lq_status lq_correlators_row(lq_correlators *correlators, const char *name, double **values) {
  int place = 0;
  if ((*values = find(correlators, name, &place))) return LQ_OK;
  LQ_TRY(make_room(correlators));
  const size_t name_bytes = strlen(name) + 1;
  row *added = lq_allocate(1, sizeof *added + correlators->length * sizeof(double) + name_bytes);
  if (!added) return LQ_ERR_MEMORY;
  added->name = memcpy(added->values + correlators->length, name, name_bytes);
  entry *entries = correlators->entries;
  for (int i = correlators->count; i > place; i--) entries[i].by_name = entries[i - 1].by_name;
  entries[place].by_name = entries[correlators->count++].by_arrival = added;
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
  return lq_decay_mass((lq_decay){ correlators->length, open ? 0 : 1 }, t, t + 1, here / next);
}

lq_status lq_correlators_derive(lq_correlators *correlators) {
  const int length = correlators->length;
  const double *pion = lq_correlators_get(correlators, "pion");
  const double *midpoint = lq_correlators_get(correlators, LQ_ROW_MIDPOINT);
  const double *local = lq_correlators_get(correlators, LQ_ROW_LOCAL_PION);
  double *mass = NULL;
  if (pion) {
    LQ_TRY(lq_correlators_row(correlators, "effective_mass", &mass));
    for (int t = 0; t < length; t++) mass[t] = lq_effective_mass_entry(correlators, t, pion[t], pion[(t + 1) % length]);
  }
  if (midpoint && local) {
    LQ_TRY(lq_correlators_row(correlators, "residual_mass", &mass));
    for (int t = 0; t < length; t++) mass[t] = lq_finite_or_nan(midpoint[t] / local[t]);
  }
  return LQ_OK;
}
