/* lq_solve_map(): an application's callbacks as maps. They are never recorded, since they may do anything. */
#include "core/solver/refine.h"

/* One rank may fail alone. */
static lq_status call_back(const lq_linear_map *map, lq_map_fn function, lq_field *out, const lq_field *in) {
  const lq_status status = function(map->user, out, in);
  if (status == LQ_OK) return LQ_OK;
  return lq_fail(status, "a callback of the map gave status %d; the library's last error was: %s", status,
                 lq_last_error());
}

/* No callback is called again after one has failed. The sum of the products carries that news, if there is one. */
static lq_status apply(void *self, lq_field *out, const lq_field *in, unsigned how, const lq_products *products) {
  const lq_linear_map *map = self;
  const lq_status status = call_back(map, how & LQ_DAGGER && !map->positive ? map->apply_adjoint : map->apply, out, in);
  LQ_TRY((products ? lq_defer : lq_agree)(in->lattice->context, status));
  return lq_products_of(out, products);
}

lq_map lq_application_map(lq_linear_map *map) {
  return (lq_map){ apply, map, .positive = map->positive, .has_adjoint = map->positive || map->apply_adjoint };
}

static lq_status precondition(void *self, lq_field *out, const lq_field *in, G_GNUC_UNUSED unsigned how,
                              G_GNUC_UNUSED const lq_products *products) {
  const lq_linear_map *map = self;
  return lq_agree(in->lattice->context, call_back(map, map->precondition, out, in));
}

static lq_status check_method(const lq_linear_map *map, lq_method method) {
  if (method == LQ_METHOD_MULTIGRID)
    return lq_fail(LQ_ERR_UNSUPPORTED, "multigrid needs a Dirac operator; give the map a preconditioner instead");
  if (map->precondition && method != LQ_METHOD_AUTO && method != LQ_METHOD_GCR)
    return lq_fail(LQ_ERR_UNSUPPORTED, "%s takes no preconditioner; use gcr or auto", lq_method_name(method));
  if (method == LQ_METHOD_CG && !map->positive && !map->apply_adjoint)
    return lq_fail(LQ_ERR_UNSUPPORTED, "cg needs a positive map or its adjoint; give one, or use another method");
  return LQ_OK;
}

lq_status lq_solve_map(const lq_linear_map *map, lq_field *x, const lq_field *b, const lq_solve_options *options,
                       lq_solve_result *result) {
  LQ_REQUIRE(map);
  LQ_REQUIRE(x);
  LQ_REQUIRE(b);
  lq_linear_map given;
  lq_solve_result ours = LQ_INIT(lq_solve_result);
  LQ_TRY(LQ_WRITE_STRUCT(result, &ours));
  LQ_TRY(LQ_READ_STRUCT(&given, map));
  LQ_REQUIRE(given.apply);
  lq_task task = { .matrix = lq_application_map(&given),
                   .x = x,
                   .b = b,
                   .krylov = given.precondition ? LQ_METHOD_GCR
                             : given.positive   ? LQ_METHOD_CG
                                                : LQ_METHOD_BICGSTAB,
                   .preconditioner = { .apply = given.precondition ? precondition : NULL, .self = &given },
                   .diagonal = 1,
                   .rounding = LQ_ROUNDING_OF_TWO_HOPS };
  LQ_TRY(lq_solve_read_options(b->backend, options, &task.options));
  LQ_TRY(lq_solve_check_fields(x, b, __func__));
  LQ_TRY(check_method(&given, task.options.method));
  if (task.options.deflate) return lq_fail(LQ_ERR_UNSUPPORTED, "deflation needs a Dirac operator; leave it out");
  if (!task.options.inner_precision) task.options.inner_precision = 64;
  const double start = lq_now();
  const lq_status status = lq_refine(&task, &ours);
  ours.solve_seconds = lq_now() - start;
  LQ_TRY(LQ_WRITE_STRUCT(result, &ours));
  return status;
}
