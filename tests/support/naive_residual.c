#include "tests/support/naive_residual.h"

#include <math.h>

static double site_norm2(const naive_field *field, size_t site) {
  double sum = 0;
  for (size_t i = 0; i < naive_vector_length(field->shape); i++)
    sum += pow(cabs(field->values[naive_offset(field, site, 0) + i]), 2);
  return sum;
}

naive_residuals naive_residuals_of(const naive_field *image, const naive_field *b, const naive_field *x,
                                   lq_sites sites) {
  g_autofree naive_field *r = naive_field_sum(1, b, -1, image);
  double left = 0;
  double source = 0;
  double ratios = 0;
  double count = 0;
  for (size_t site = 0; site < naive_volume(b->size); site++) {
    if (!naive_covers(sites, naive_point_of(b->size, site))) continue;
    left += site_norm2(r, site);
    source += site_norm2(b, site);
    ratios += site_norm2(x, site) > 0 ? site_norm2(r, site) / site_norm2(x, site) : 1;
    count++;
  }
  return (naive_residuals){ sqrt(left / source), sqrt(ratios / count) };
}
