#include "core/statistics/slices.h"

#include "core/statistics/gamma.h"

enum {
  FEWEST_SLICES = 4, /* two states need as many, and only they can show whether one is enough */
  DENSE_SLICES = 64  /* later ones are thinned out, which bounds the work on a very long lattice */
};

/* In errors of the mean: a slice has a signal, and it surely has its sign. */
static const double signal_errors = 2.5, sure_errors = 4;

/* One configuration's part of a slice: it carries the mean, or it is enough to make the error hide the signal. */
static const double carrying_share = 0.5, hiding_share = 0.25;

/* The solver's accuracy: configurations that agree to this are copies, such as gauge transforms of one field. */
static const double rounding = 1e-7;

/* The mean over its error, with its sign. It is infinite without scatter. */
static double significance(const lq_sample *s, int t) {
  if (s->mean[t] == 0) return 0;
  const lq_series series = { lq_sample_at(s, t), (size_t)s->count, 1, 0, s->stream };
  return s->mean[t] / s->unit[t] / (s->count > 1 ? lq_gamma_error(&series, lq_gamma_tau(&series)) : 0);
}

/* Staggered states of both parities may cancel on every other slice, so there it takes two slices to show anything. */
static int stride(const lq_channel *c) { return c->data->traits.staggered ? 2 : 1; }

/* What comes back from an open boundary is exp(-2 m distance) of the correlator. */
static int clear_of_boundary(const lq_channel *c, bool exact) {
  const int zero = c->last + 1;
  const int from = zero / 4;
  const int to = from + 2 * MAX(1, zero / 8);
  const double mass = c->constant || exact || to > c->last ? NAN : lq_channel_effective(c, from, to);
  return zero - (int)fmin(zero, ceil(fmax(fmax(2, zero / 4.0), mass > 0 ? 3 / mass : 0)));
}

static bool is_exact(const lq_channel *c) {
  const lq_sample *s = &c->sample;
  for (int t = 0; t <= c->last; t++)
    for (int i = 0; i < s->count && !isnan(s->mean[t]); i++)
      if (fabs(lq_sample_at(s, t)[i]) > rounding) return false;
  return true;
}

/* The source's own slice has contact terms, so a chosen range starts after it. */
static void list_slices(lq_slices *slices, const lq_channel *c) {
  const lq_ensemble_options *options = &c->data->options;
  const bool given = lq_range_is_given(c);
  const int last = given ? options->tmax : c->data->traits.open_time ? clear_of_boundary(c, slices->exact) : c->last;
  const bool thinned = lq_ranges_are_averaged(c, slices);
  for (int t = given ? options->tmin : 1; t <= last; t += thinned ? 1 + 2 * (t / DENSE_SLICES) : 1)
    if (!isnan(c->sample.mean[t])) slices->t[slices->count++] = t;
}

/* The largest value of a slice. */
typedef struct peak {
  int configuration;
  double share; /* of the sum of all sizes */
  bool carries; /* which takes more among few configurations */
  bool others_have_signal;
} peak;

static peak peak_at(const lq_sample *s, int t, double least_share) {
  const double mean = s->mean[t] / s->unit[t];
  const double *x = lq_sample_at(s, t);
  int largest = 0;
  for (int i = 0; i < s->count; i++)
    if (fabs(mean + x[i]) > fabs(mean + x[largest])) largest = i;
  double sizes = 0;
  double sum = 0;
  double squares = 0;
  for (int i = 0; i < s->count; i++) {
    const double value = i == largest ? 0 : mean + x[i];
    sizes += fabs(value);
    sum += value;
    squares += value * value;
  }
  const double others = s->count - 1;
  const double share = 1 / (1 + sizes / fabs(mean + x[largest]));
  return (peak){ largest, share, share > least_share + 0.8 / s->count,
                 sum * sum * (others - 1) >= pow(signal_errors, 2) * (others * squares - sum * sum) };
}

/* One slice may fall to one configuration by chance; a third of them do not. Slices of mere noise do not count. */
static bool is_carried(const lq_slices *slices, const lq_channel *c, double least_share, lq_mass_fit *fit) {
  const lq_sample *s = &c->sample;
  peak worst = { 0 };
  int where = 0;
  for (int k = 0; k < slices->count; k++) {
    const peak p = peak_at(s, slices->t[k], least_share);
    if (!p.carries || !p.others_have_signal || p.share <= worst.share) continue;
    worst = p;
    where = slices->t[k];
  }
  int counted = 0;
  int carried = 0;
  for (int k = 0; k < slices->count && worst.carries; k++) {
    const peak p = peak_at(s, slices->t[k], least_share);
    counted += p.others_have_signal;
    carried += p.others_have_signal && p.carries && p.configuration == worst.configuration;
  }
  if (!worst.carries || 3 * carried < counted) return false;
  const char *const *names = c->data->options.names;
  const int index = s->index[worst.configuration];
  LQ_APPEND(fit->reason, "one configuration carries the mean, %.0f%% of it at t = %d: ", 100 * worst.share, where);
  if (names && names[index])
    LQ_APPEND(fit->reason, "%s", names[index]);
  else
    LQ_APPEND(fit->reason, "number %d", index + 1);
  return true;
}

/* A baryon's partner may have either sign, and take over before the middle. The slice next to the source may feel the
 * contact terms. */
static bool changes_sign(const lq_slices *slices, const lq_channel *c, const double *signal, lq_mass_fit *fit) {
  const bool given = lq_range_is_given(c);
  const int end = !c->backward ? c->data->length : given ? c->last : 3 * c->last / 4;
  double sign = 0;
  for (int k = stride(c) - 1; k < slices->count && slices->t[k] <= end; k++) {
    const double other = signal[k + 1 - stride(c)];
    if ((!given && slices->t[k] < 2) || fabs(signal[k]) < sure_errors ||
        !(other * copysign(1, signal[k]) >= sure_errors))
      continue;
    if (sign * signal[k] < 0) {
      LQ_APPEND(fit->reason, "the correlator changes sign by t = %d", slices->t[k]);
      return true;
    }
    sign = copysign(1, signal[k]);
  }
  return false;
}

/* How many slices come before the signal is lost. */
static int with_signal(const lq_slices *slices, const lq_channel *c, const double *signal) {
  int count = 0;
  for (int k = 0; k < slices->count && k < count + stride(c); k++)
    if (fabs(signal[k]) >= signal_errors) count = k + 1;
  return count;
}

static void judge_given(const lq_slices *slices, const lq_channel *c, const double *signal, lq_mass_fit *fit) {
  int strong = 0;
  for (int k = 0; k < slices->count; k++) strong += fabs(signal[k]) >= signal_errors;
  if (strong < 2 && c->sample.count >= LQ_FEWEST_CONFIGURATIONS && !is_carried(slices, c, hiding_share, fit))
    LQ_APPEND(fit->reason, "there is no signal from t = %d to %d", slices->t[0], slices->t[slices->count - 1]);
}

static void judge_chosen(lq_slices *slices, const lq_channel *c, const double *signal, lq_mass_fit *fit) {
  const int kept = with_signal(slices, c, signal);
  if (kept < FEWEST_SLICES && is_carried(slices, c, hiding_share, fit)) return;
  if (kept == 0)
    LQ_APPEND(fit->reason, "there is no signal");
  else if (kept < FEWEST_SLICES)
    LQ_APPEND(fit->reason, "there is no signal after t = %d, which leaves too few time slices", slices->t[kept - 1]);
  slices->count = kept;
}

lq_status lq_slices_choose(lq_slices *slices, const lq_channel *channel, lq_mass_fit *fit) {
  const bool given = lq_range_is_given(channel);
  *slices = (lq_slices){ .exact = is_exact(channel) };
  g_autofree double *signal = NULL;
  LQ_TRY(LQ_NEW_LOCAL(slices->t, channel->data->length));
  LQ_TRY(LQ_NEW_LOCAL(signal, channel->data->length));
  list_slices(slices, channel);
  for (int k = 0; k < slices->count; k++) signal[k] = significance(&channel->sample, slices->t[k]);
  if (channel->sample.count == 0)
    LQ_APPEND(fit->reason, "no configuration has a value for it");
  else if (given && channel->data->traits.open_time && channel->data->options.tmax > channel->last)
    LQ_APPEND(fit->reason, "the range reaches the open boundary; end it well before t = %d", channel->last + 1);
  else if (given && slices->count < 2)
    LQ_APPEND(fit->reason, "fewer than two time slices of the range have a value");
  else if (!given && slices->count < FEWEST_SLICES)
    LQ_APPEND(fit->reason, "only %d time %s before %s, too few to choose a range", slices->count,
              slices->count == 1 ? "slice has a value and lies" : "slices have a value and lie",
              channel->data->traits.open_time ? "the reach of the open boundary" : "the middle");
  else if (!channel->any_sign && !is_carried(slices, channel, carrying_share, fit) &&
           !changes_sign(slices, channel, signal, fit)) {
    if (given)
      judge_given(slices, channel, signal, fit);
    else
      judge_chosen(slices, channel, signal, fit);
  }
  return LQ_OK;
}
