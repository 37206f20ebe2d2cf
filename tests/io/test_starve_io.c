/* Reading and writing files while memory runs out. */
#include "core/gauge/chain.h"
#include "core/plugin/config.h"
#include "tests/support/naive_files.h"
#include "tests/support/starve.h"

static const int size[4] = { 2, 2, 2, 12 };

typedef struct job {
  const scratch *place;
  naive_style style;
} job;

/* Whatever a run has done, the folder holds a whole file and nothing else: the next run reads it. */
static lq_status counted(const job *self, lq_status status) {
  CU_ASSERT_EQUAL(scratch_count(self->place), 1);
  return status;
}

static lq_status rewrite_gauge(lq_context *context, const job *self, double *result) {
  const char *path = self->place->path;
  g_autoptr(lq_gauge) gauge = NULL;
  lq_file_info info = LQ_INIT(lq_file_info);
  AGAIN(lq_gauge_probe(context, path, NULL, &info));
  AGAIN(lq_gauge_read(context, path, NULL, &gauge, NULL));
  if (!self->style.backwards)
    AGAIN(lq_gauge_write(gauge, path, &(lq_write_options){ sizeof(lq_write_options), info.format, .label = "a" }));
  return lq_gauge_plaquette(gauge, result, NULL, NULL);
}

static lq_status gauge_job(lq_context *context, void *user, double *result) {
  return counted(user, rewrite_gauge(context, user, result));
}

TEST(starve_io, gauge_files) {
  const naive_style styles[] = {
    { .format = LQ_FORMAT_MILC, .precision = 32, .backwards = true }, naive_styles[2], naive_styles[4], naive_styles[8]
  };
  g_auto(scratch) place = scratch_new();
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 1);
  for (size_t site = 88; site < 96; site++) /* the antiperiodic sign, whose removal takes a buffer */
    for (int i = 0; i < 9; i++) links->links[4 * site + 3].e[i] *= -1;
  for (size_t i = 0; i < G_N_ELEMENTS(styles); i++) {
    g_autoptr(GString) file = naive_file(links, styles[i]);
    scratch_put(place.path, file);
    starve(lq_file_format_name(styles[i].format), NULL, gauge_job, &(job){ &place, styles[i] });
  }
}

static lq_status rewrite_fermions(lq_context *context, const char *path, double *result) {
  g_autoptr(lq_field) field = NULL;
  lq_field_file_info info = LQ_INIT(lq_field_file_info);
  AGAIN(lq_field_probe(context, path, &info));
  LQ_TRY(
    lq_field_new(context, info.size, &(lq_field_shape){ sizeof(lq_field_shape), LQ_SITES_ALL, .spins = 1 }, &field));
  AGAIN(lq_field_read(field, path, 0));
  AGAIN(lq_field_write(field, path, NULL));
  return lq_field_norm2(field, result);
}

static lq_status fermion_job(lq_context *context, void *user, double *result) {
  return counted(user, rewrite_fermions(context, ((const job *)user)->place->path, result));
}

TEST(starve_io, fermion_files) {
  g_auto(scratch) place = scratch_new();
  g_autofree naive_field *values = naive_field_random(size, (naive_shape){ 1, 1, 1, 1, 3 }, 2);
  g_autoptr(lq_field) field = NULL;
  MUST(fixture_field_new(test_context(), values, LQ_SITES_ALL, 64, &field));
  MUST(lq_field_write(field, place.path, NULL));
  starve("a fermion file", NULL, fermion_job, &(job){ .place = &place });
}

static lq_status save_and_restore(lq_context *context, const char *path, double *result) {
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_chain) chain = NULL;
  g_autofree char *note = NULL;
  LQ_TRY(lq_gauge_new(context, size, NULL, &gauge));
  LQ_TRY(lq_gauge_randomize(gauge, 3));
  LQ_TRY(lq_chain_new(gauge, &(lq_chain_options){ sizeof(lq_chain_options), .beta = 6 }, &chain));
  AGAIN(lq_chain_save(chain, path, "a note"));
  LQ_TRY(lq_gauge_randomize(gauge, 4));
  AGAIN(lq_chain_restore(chain, path, &note));
  CU_ASSERT_STRING_EQUAL(note, "a note");
  return lq_gauge_plaquette(gauge, result, NULL, NULL);
}

static lq_status checkpoint_job(lq_context *context, void *user, double *result) {
  return counted(user, save_and_restore(context, ((const job *)user)->place->path, result));
}

TEST(starve_io, checkpoints) {
  g_auto(scratch) place = scratch_new();
  starve("a checkpoint", NULL, checkpoint_job, &(job){ .place = &place });
}

static lq_status config_job(lq_context *context, G_GNUC_UNUSED void *user, double *result) {
  g_auto(lq_config) config = { 0 };
  LQ_TRY(lq_agree(context, lq_config_read(&config)));
  *result = g_strcmp0(config.backend, "cpu") == 0;
  return LQ_OK;
}

TEST(starve_io, the_configuration) {
  g_auto(scratch) place = scratch_new();
  g_autoptr(GString) text = g_string_new("backend = cpu\n");
  scratch_put(place.path, text);
  g_auto(fixture_variable) file = fixture_setenv("LATTIQ_CONFIG", place.path);
  starve("the configuration", NULL, config_job, NULL);
}
