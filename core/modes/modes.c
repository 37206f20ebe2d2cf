/* A set of eigenvectors. */
#include "core/modes/modes.h"

lq_status lq_modes_new(lq_context *context, int count, int parts, lq_sites sites, lq_modes **out) {
  g_autofree lq_modes *modes = NULL;
  g_autofree double *numbers = NULL;
  LQ_TRY(LQ_NEW(context, modes, 1));
  LQ_TRY(LQ_NEW(context, numbers, 2 * (size_t)count));
  *modes = (lq_modes){ .references = 1, .count = count, .sites = sites, .parts = parts, .residuals = numbers + count };
  modes->values = g_steal_pointer(&numbers);
  *out = g_steal_pointer(&modes);
  return LQ_OK;
}

void lq_modes_free(lq_modes *modes) {
  if (!modes || --modes->references > 0) return;
  lq_subspace_clear(&modes->part[0]);
  lq_subspace_clear(&modes->part[1]);
  g_free(modes->values);
  g_free(modes);
}

/* The odd part is measured against the values of the even one. */
lq_status lq_modes_measure(lq_modes *modes, const lq_eigenproblem *problem) {
  g_autofree double *values = NULL;
  LQ_TRY(LQ_NEW(problem->model.lattice->context, values, 2 * (size_t)modes->count));
  double *residuals = values + modes->count;
  for (int part = 0; part < modes->parts; part++) {
    lq_eigenproblem found = problem[part];
    found.count = lq_modes_in_part(modes->count, modes->parts, part);
    LQ_TRY(lq_eigen_measure(&found, &modes->part[part], part > 0, values, residuals));
    for (int k = 0; k < found.count; k++) {
      modes->values[k * modes->parts + part] = values[k] + modes->shift;
      modes->residuals[k * modes->parts + part] = residuals[k];
    }
  }
  return LQ_OK;
}

int lq_modes_count(const lq_modes *modes) { return modes ? modes->count : 0; }

const double *lq_modes_values(const lq_modes *modes) { return modes ? modes->values : NULL; }

const double *lq_modes_residuals(const lq_modes *modes) { return modes ? modes->residuals : NULL; }

lq_status lq_modes_get(const lq_modes *modes, int first, lq_field *field) {
  LQ_REQUIRE(modes);
  LQ_REQUIRE(field);
  const int batch = field->shape.batch;
  LQ_TRY(lq_fields_match(field, modes->part[0].panel[0], LQ_ANY_SITES | LQ_ANY_PRECISION | LQ_ANY_BATCH, __func__));
  if (field->shape.sites != LQ_SITES_ALL && field->shape.sites != modes->sites)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: the field lacks sites that the modes have; give one on all sites", __func__);
  if (first < 0 || first > modes->count - batch)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: there are %d modes, and %d from the number %d on are asked for", __func__,
                   modes->count, batch, first);
  LQ_TRY(lq_field_zero(field));
  if (modes->parts == 1) return lq_subspace_get(&modes->part[0], first, batch, field, 0);
  for (int k = first; k < first + batch; k++) LQ_TRY(lq_subspace_get(&modes->part[k % 2], k / 2, 1, field, k - first));
  return LQ_OK;
}
