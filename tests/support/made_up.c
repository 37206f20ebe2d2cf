#include "tests/support/made_up.h"

#include "tests/support/harness.h"

double made_up_gaussian(GRand *random) {
  return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
}

double *made_up_row(const GPtrArray *ensemble, int index, const char *name) {
  double *row = NULL;
  CU_ASSERT_EQUAL(lq_correlators_row(ensemble->pdata[index], name, &row), LQ_OK);
  return row;
}

static void free_set(void *set) { lq_correlators_free(set); }

/* @p normal has two numbers for each slice. */
static void add_one_way(const made_up *m, bool back, const double *normal, double *row) {
  const bool partner = back && m->backward != 0;
  const double amplitude = m->amplitude * (partner ? m->backward : 1);
  const int zero = m->length - 1 - m->traits.source_time;
  double walk = 0;
  for (int t = back; t < m->length; t++, normal += 2) {
    walk += m->walk * (normal[0] - m->walk / 2);
    const double states = 1 + m->excited * exp(-m->gap * t) + m->higher * exp(-3 * m->gap * t) +
                          m->oscillating * pow(-1, t) * exp(-0.2 * t);
    const double wall = m->traits.open_time ? -expm1(-2 * m->mass * MAX(zero - t, 0)) : 1;
    row[back ? m->length - t : t] += wall * (amplitude * states * exp(walk - (m->mass + 0.1 * partner) * t) +
                                             m->noise * normal[1] * exp(-0.7 * m->mass * t));
  }
}

GPtrArray *made_up_ensemble(GRand *random, const char *name, made_up recipe) {
  if (recipe.length == 0) recipe.length = 32;
  if (recipe.gap == 0) recipe.gap = 0.6;
  if (recipe.amplitude == 0) recipe.amplitude = 1;
  recipe.traits.struct_size = sizeof recipe.traits;
  const size_t half = 2 * (size_t)recipe.length;
  g_autofree double *normal = g_new0(double, 2 * half);
  GPtrArray *ensemble = g_ptr_array_new_with_free_func(free_set);
  for (int i = 0; i < recipe.count; i++) {
    const double memory = i ? recipe.memory : 0;
    for (size_t k = 0; k < 2 * half; k++)
      normal[k] = memory * normal[k] + sqrt(1 - memory * memory) * made_up_gaussian(random);
    lq_correlators *set = NULL;
    CU_ASSERT_EQUAL(lq_correlators_new(recipe.length, &set), LQ_OK);
    g_ptr_array_add(ensemble, set);
    add_one_way(&recipe, false, normal, made_up_row(ensemble, i, name));
    if (!recipe.traits.open_time) add_one_way(&recipe, true, normal + half, made_up_row(ensemble, i, name));
    CU_ASSERT_EQUAL(lq_correlators_set_traits(set, &recipe.traits), LQ_OK);
  }
  return ensemble;
}
