/* With the pion C and the axial correlator A of the unsmeared sink, and one state C(t) = c (exp(-m t) + exp(-m (T -
 * t))):
 *
 *   m_q = [ (A(t-1) - A(t+1)) / 2 + cA (C(t+1) - 2 C(t) + C(t-1)) ] / (2 C(t))
 *   f   = 2 sqrt(m_q^2 + protected mass^2) sqrt(2 c / (tastes m)) / sinh(m)
 *
 * On each slice, m and c are those of the state through C(t) and C(T/2). */
#include "core/statistics/ward.h"

#include "core/statistics/jackknife.h"

enum { LOCAL, AXIAL, SMEARED, ROWS };
enum { C_BEFORE, C_HERE, C_AFTER, A_BEFORE, A_AFTER, C_MIDDLE, SMEARED_HERE, INPUTS };

/* Of a numerical derivative, relative to the size of the values. */
static const double small_step = 1e-5;

typedef struct ward {
  const lq_data *data;
  lq_ward_quantity quantity;
  lq_sample row[ROWS];
} ward;

static void ward_clear(ward *w) {
  for (int r = 0; r < ROWS; r++) lq_sample_clear(&w->row[r]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ward, ward_clear)

/* A row that is not needed has the pion in its place. */
static void name_rows(const lq_correlators *set, lq_ward_quantity quantity, const char *names[ROWS]) {
  const lq_correlator_traits *traits = lq_correlators_get_traits(set);
  const bool decay = quantity == LQ_DECAY_CONSTANT;
  const bool apart = lq_has_point_sink(set) || (decay && traits->smeared_alike);
  names[LOCAL] = apart ? LQ_ROWS_POINT_SINK "pion" : "pion";
  names[AXIAL] = decay && traits->staggered ? names[LOCAL] : apart ? LQ_ROWS_POINT_SINK "axial_pion" : "axial_pion";
  names[SMEARED] = decay && traits->smeared_alike ? "pion" : names[LOCAL];
}

bool lq_ward_has(const lq_correlators *set, lq_ward_quantity quantity) {
  const lq_correlator_traits *traits = lq_correlators_get_traits(set);
  const char *names[ROWS];
  name_rows(set, quantity, names);
  for (int r = 0; r < ROWS; r++)
    if (!lq_correlators_get(set, names[r])) return false;
  return quantity == LQ_PCAC_MASS || (traits->source_sites > 0 && !traits->open_time);
}

static lq_status ward_init(ward *w, const lq_data *data, lq_ward_quantity quantity, bool folded) {
  *w = (ward){ .data = data, .quantity = quantity };
  int model = 0;
  while (model + 1 < data->count && !lq_ward_has(data->sets[model], quantity)) model++;
  const char *names[ROWS];
  name_rows(data->sets[model], quantity, names);
  for (int r = 0; r < ROWS; r++) {
    const lq_recipe recipe = { .rows = { names[r] },
                               .needs = { names[(r + 1) % ROWS], names[(r + 2) % ROWS] },
                               .fold = { data->length, !folded      ? 0
                                                       : r == AXIAL ? -1
                                                                    : 1 } };
    LQ_TRY(lq_sample_init(&w->row[r], data, &recipe));
  }
  return LQ_OK;
}

/* Where an input of the slice t is. */
static const lq_sample *locate(const ward *w, int input, int t, int *slice) {
  static const int rows[INPUTS] = { LOCAL, LOCAL, LOCAL, AXIAL, AXIAL, LOCAL, SMEARED };
  static const int steps[INPUTS] = { -1, 0, 1, -1, 1, 0, 0 };
  const int length = w->data->length;
  *slice = input == C_MIDDLE ? length / 2 : (t + steps[input] + length) % length;
  return &w->row[rows[input]];
}

static double evaluate(const ward *w, int t, const double x[INPUTS]) {
  const lq_correlator_traits *traits = &w->data->traits;
  const double pcac = lq_pcac_mass(traits->ca, x + C_BEFORE, x[A_BEFORE], x[A_AFTER]);
  if (w->quantity == LQ_PCAC_MASS) return pcac;
  const int length = w->data->length;
  const int near = MIN(t, length - t);
  if (near == length / 2) return NAN;
  const double mass = lq_decay_mass((lq_decay){ length, 1, false }, near, length / 2, x[C_HERE] / x[C_MIDDLE]);
  /* Smearing one end multiplies the pion by a factor, and smearing both by its square. */
  const double local = x[C_HERE] * (x[C_HERE] / x[SMEARED_HERE]) / traits->source_sites;
  const double amplitude = local * exp(mass * near) / (1 + exp(-mass * (length - 2 * near)));
  const double quark = hypot(traits->staggered ? 0 : pcac, traits->protected_mass);
  return lq_finite_or_nan(2 * quark * sqrt(2 * amplitude / (traits->staggered ? 4 : 1) / mass) / sinh(mass));
}

static void means_at(const ward *w, int t, double x[INPUTS]) {
  for (int input = 0, slice = 0; input < INPUTS; input++) {
    const lq_sample *row = locate(w, input, t, &slice);
    x[input] = row->mean[slice];
  }
}

static void linearise(const ward *w, int t, lq_sample *sample) {
  double x[INPUTS];
  double *values = lq_sample_at(sample, t);
  means_at(w, t, x);
  const double mean = evaluate(w, t, x);
  for (int i = 0; i < sample->count; i++) values[i] = mean;
  for (int input = 0, slice = 0; input < (w->quantity == LQ_PCAC_MASS ? C_MIDDLE : INPUTS); input++) {
    const lq_sample *row = locate(w, input, t, &slice);
    x[input] = row->mean[slice] + small_step * row->unit[slice];
    const double above = evaluate(w, t, x);
    x[input] = row->mean[slice] - small_step * row->unit[slice];
    const double slope = (above - evaluate(w, t, x)) / (2 * small_step);
    x[input] = row->mean[slice];
    for (int i = 0; i < sample->count; i++) values[i] += slope * lq_sample_at(row, slice)[i];
  }
  lq_sample_centre(sample, t);
}

lq_status lq_ward_sample(lq_sample *sample, const lq_data *data, lq_ward_quantity quantity, bool folded) {
  g_auto(ward) w = { 0 };
  LQ_TRY(ward_init(&w, data, quantity, folded));
  LQ_TRY(lq_sample_like(sample, &w.row[LOCAL]));
  for (int t = 0; t < data->length; t++) linearise(&w, t, sample);
  return LQ_OK;
}

lq_status lq_ward_pcac_mass(const lq_data *data, double *values, double *errors) {
  g_auto(ward) w = { 0 };
  LQ_TRY(ward_init(&w, data, LQ_PCAC_MASS, false));
  const lq_sample *pion = &w.row[LOCAL];
  for (int t = 0; t < data->length; t++) {
    double x[INPUTS];
    means_at(&w, t, x);
    values[t] = evaluate(&w, t, x);
    for (int b = 0; b < lq_jackknife_count(pion); b++) {
      for (int input = 0, slice = 0; input < C_MIDDLE; input++) {
        const lq_sample *row = locate(&w, input, t, &slice);
        x[input] = lq_jackknife_mean(row, slice, b);
      }
      pion->scratch[b] = evaluate(&w, t, x) - values[t];
    }
    errors[t] = isnan(values[t]) ? NAN : lq_jackknife_error(pion, pion->scratch);
  }
  return LQ_OK;
}
