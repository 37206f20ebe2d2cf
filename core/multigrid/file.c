/* A saved set-up is a file of fermion fields, the null vectors of level 0, whose description says so. */
#include "core/multigrid/multigrid.h"

#define DESCRIPTION "lattiq multigrid null vectors, version "
#define VERSION_WRITTEN "1"

lq_status lq_multigrid_save(lq_operator *op, const char *path) {
  LQ_REQUIRE(op);
  LQ_REQUIRE(path);
  g_autoptr(lq_field) vectors = NULL;
  lq_field_write_options options = LQ_INIT(lq_field_write_options);
  options.description = DESCRIPTION VERSION_WRITTEN;
  LQ_TRY(lq_multigrid_vectors(op, __func__, &vectors));
  return lq_field_write(vectors, path, &options);
}

lq_status lq_multigrid_load(lq_operator *op, const char *path, const lq_multigrid_options *options) {
  LQ_REQUIRE(op);
  LQ_REQUIRE(path);
  lq_multigrid_options given;
  lq_multigrid_options plan;
  lq_field_file_info info = LQ_INIT(lq_field_file_info);
  LQ_TRY(LQ_READ_STRUCT(&given, options));
  LQ_TRY(lq_field_probe(op->lattice->context, path, &info));
  if (!g_str_has_prefix(info.description, DESCRIPTION) || info.sites != LQ_SITES_ALL)
    return lq_fail(LQ_ERR_INPUT, "%s: it holds no multigrid set-up; give a file that lq_multigrid_save wrote", path);
  if (strcmp(info.description, DESCRIPTION VERSION_WRITTEN) != 0)
    return lq_fail(LQ_ERR_INPUT, "%s: the set-up's version is not " VERSION_WRITTEN "; it needs a newer lattiq", path);
  if (given.vectors[0] > info.vectors)
    return lq_fail(LQ_ERR_INPUT, "%s: it holds %d null vectors, not %d; ask for no more", path, info.vectors,
                   given.vectors[0]);
  if (!given.vectors[0]) given.vectors[0] = info.vectors;
  LQ_TRY(lq_multigrid_plan(op, &given, &plan));
  g_autoptr(lq_field) vectors = NULL;
  LQ_TRY(lq_operator_new_field(op, LQ_SITES_ALL, plan.precision, plan.vectors[0], &vectors));
  LQ_TRY(lq_field_read(vectors, path, 0));
  return lq_multigrid_adopt(op, &plan, g_steal_pointer(&vectors), 0);
}
