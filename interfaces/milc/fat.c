/* Fat links, and the HISQ force through them. */
#include "arrays.h"

static double force_filter = 5e-5;

/* MILC's weights are for links with staggered signs, and an import takes those out. A staple of 3 or of 7 links closes
 * an odd number of plaquettes, each of which had the sign -1. */
static lq_fat_weights weights_of(const double c[6]) {
  return (lq_fat_weights){ sizeof(lq_fat_weights), .link = c[0],     .naik = c[1],  .staple3 = -c[2],
                           .staple5 = c[3],        .staple7 = -c[4], .lepage = c[5] };
}

/* Returns the fat links. Each array that is not NULL gets its own. */
static lq_gauge *fatten(const lq_layout *layout, const double weights[6], const void *thin, void *fat, void *naik) {
  const lq_fat_weights w = weights_of(weights);
  lq_gauge *links = milc_gauge_from(layout, thin);
  lq_gauge *near = milc_gauge_new();
  lq_gauge *far = naik ? milc_gauge_new() : NULL;
  milc_must(lq_fat_links(near, far, links, &w));
  if (fat) milc_must(lq_gauge_export_as(near, layout, fat));
  if (naik) milc_must(lq_gauge_export_as(far, layout, naik));
  lq_gauge_free(links);
  lq_gauge_free(far);
  return near;
}

void qudaLoadKSLink(int precision, __attribute__((unused)) QudaFatLinkArgs_t args, const double weights[6],
                    const void *thin, void *fat, void *naik) {
  MILC_BEGIN("WANT_FL_GPU");
  const lq_layout layout = milc_staggered_layout(precision);
  lq_gauge_free(fatten(&layout, weights, thin, fat, naik));
  milc_end();
}

void qudaLoadUnitarizedLink(int precision, __attribute__((unused)) QudaFatLinkArgs_t args, const double weights[6],
                            const void *thin, void *v, void *w) {
  MILC_BEGIN("WANT_FL_GPU");
  const lq_layout layout = milc_staggered_layout(precision);
  lq_gauge *links = fatten(&layout, weights, thin, v, NULL);
  milc_must(lq_unitary_links(links));
  milc_must(lq_gauge_export_as(links, &layout, w));
  lq_gauge_free(links);
  milc_end();
}

void qudaHisqParamsInit(QudaHisqParams_t params) {
  MILC_BEGIN("WANT_FF_GPU");
  force_filter = params.force_filter;
  milc_end();
}

static lq_gauge *new_zeros(void) {
  lq_gauge *field = milc_gauge_new();
  milc_must(lq_gauge_zero(field));
  return field;
}

/* A field on all sites, with one parity of the vector. */
static lq_field *half_of(int precision, const void *vector, lq_sites parity) {
  lq_field *half = milc_field_new(1, parity, 1);
  lq_field *whole = milc_field_new(1, LQ_SITES_ALL, 1);
  milc_field_import(half, precision, 1, &vector);
  milc_must(lq_field_copy(whole, half));
  lq_field_free(half);
  return whole;
}

/* Those of the action by the fat links of W, by W W W, and by W where it stands alone. */
typedef struct gradients {
  lq_gauge *by_fat, *by_naik, *by_w;
} gradients;

/* H is -D, so each term of the action is a factor times Re(odd^+ H even). The long hop comes only together with the
 * short one, whose factor is then put right. */
static gradients of_vectors(int precision, int count, int corrected, double *const *factors, void *const *vectors) {
  const gradients sum = { new_zeros(), new_zeros(), new_zeros() };
  lq_operator *both = milc_operator_new(milc.unit, LQ_ASQTAD, 0);
  lq_operator *near = milc_operator_new(milc.unit, LQ_STAGGERED, 0);
  for (int i = 0; i < count; i++) {
    const double *further = i >= count - corrected ? factors[i + corrected] : NULL;
    const double of_naik = factors[i][1] + (further ? further[1] : 0);
    lq_field *odd = half_of(precision, vectors[i], LQ_SITES_ODD);
    lq_field *even = half_of(precision, vectors[i], LQ_SITES_EVEN);
    milc_must(lq_operator_hop_gradient(both, sum.by_fat, sum.by_naik, of_naik, odd, even));
    milc_must(lq_operator_hop_gradient(near, sum.by_fat, NULL, factors[i][0] - of_naik, odd, even));
    if (further) milc_must(lq_operator_hop_gradient(near, sum.by_w, NULL, further[0], odd, even));
    lq_field_free(odd);
    lq_field_free(even);
  }
  lq_operator_free(both);
  lq_operator_free(near);
  return sum;
}

void qudaHisqForce(int precision, int count, int corrected, double step, double *const *factors, void *const *vectors,
                   const double second_weights[6], const double first_weights[6], const void *w, const void *v,
                   const void *thin, void *force) {
  MILC_BEGIN("WANT_FF_GPU");
  if (corrected < 0 || corrected > count) milc_fail("%d of %d vectors are to have a correction", corrected, count);
  const lq_layout layout = milc_staggered_layout(precision);
  const lq_layout of_momenta = milc_layout(milc.momenta, precision);
  const lq_fat_weights first = weights_of(first_weights);
  lq_fat_weights second = weights_of(second_weights);
  second.naik = 1; /* the factors have it */

  const gradients g = of_vectors(precision, count, corrected, factors, vectors);
  lq_gauge *links = milc_gauge_from(&layout, w);
  milc_must(lq_fat_links_gradient(g.by_w, links, &second, g.by_fat, g.by_naik));
  lq_gauge_free(g.by_fat);
  lq_gauge_free(g.by_naik);

  lq_gauge *by_v = g.by_w;
  milc_must(lq_gauge_import_as(links, &layout, v));
  milc_must(lq_unitary_links_filtered_gradient(by_v, links, force_filter));

  lq_gauge *by_thin = new_zeros();
  milc_must(lq_gauge_import_as(links, &layout, thin));
  milc_must(lq_fat_links_gradient(by_thin, links, &first, by_v, NULL));
  lq_gauge_free(by_v);

  lq_gauge *momenta = new_zeros();
  milc_must(lq_momenta_push(momenta, 2 * step, links, by_thin)); /* lattiq's force is half of MILC's */
  milc_must(lq_gauge_export_as(momenta, &of_momenta, force));
  lq_gauge_free(momenta);
  lq_gauge_free(by_thin);
  lq_gauge_free(links);
  milc_end();
}
