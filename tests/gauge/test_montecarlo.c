/* Random numbers, the heatbath and overrelaxation. */
#include "kernels/site/random.h"
#include "tests/support/naive_gauge.h"

/* The known answers of Random123 for philox4x32-10. */
TEST(montecarlo, philox_has_the_known_answers) {
  static const struct {
    lq_bits counter;
    unsigned key[2];
    lq_bits answer;
  } known[] = {
    { { { 0, 0, 0, 0 } }, { 0, 0 }, { { 0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8 } } },
    { { { ~0U, ~0U, ~0U, ~0U } }, { ~0U, ~0U }, { { 0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd } } },
    { { { 0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344 } },
      { 0xa4093822, 0x299f31d0 },
      { { 0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1 } } },
  };
  for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
    const lq_bits got = lq_philox(known[i].counter, known[i].key[0], known[i].key[1]);
    CU_ASSERT(memcmp(&got, &known[i].answer, sizeof got) == 0);
  }
  for (unsigned i = 0; i <= 255; i++) {
    const unsigned word = i * 0x01010101U;
    const lq_cplx z = lq_uniform_phase(word);
    AT_MOST(cabs(CMPLX(z.re, z.im) + cexp(2 * M_PI * I * (word + 0.5) / 0x1p32)), 2e-15, "phase %u", i);
  }
}

/* The moments of tr U that tell SU(3) from U(3) and from a biased measure, each within 4 standard deviations. */
TEST(montecarlo, hot_start_has_the_haar_measure) {
  const int size[4] = { 8, 8, 8, 8 };
  g_autoptr(lq_gauge) gauge = NULL;
  MUST(lq_gauge_new(test_context(), size, NULL, &gauge));
  MUST(lq_gauge_randomize(gauge, 7));
  g_autofree naive_gauge *links = fixture_gauge_gather(gauge);
  const size_t count = 4 * naive_volume(size);
  double complex moment[3] = { 0 };
  for (size_t i = 0; i < count; i++) {
    const double complex trace = naive_trace(links->links[i]);
    moment[0] += trace;
    moment[1] += trace * conj(trace) - 1;
    moment[2] += (trace * trace * trace - 1) / sqrt(5);
  }
  for (int i = 0; i < 3; i++) AT_MOST(cabs(moment[i]), 4 * sqrt((double)count), "moment %d", i + 1);
  double value = 0;
  MUST(lq_gauge_plaquette(gauge, &value, NULL, NULL));
  AT_MOST(fabs(value), 4 / sqrt(18 * 1.5 * (double)count), "plaquette");
  MUST(lq_gauge_unitarity(gauge, &value));
  AT_MOST(value, 2e-15, "unitarity");
}

typedef struct run {
  int extent, precision, reals;
  double beta;
  int overrelax, warmup, updates;
} run;

/* From a cold start. */
static lq_status mean_plaquette(run how, double *mean) {
  const int size[4] = { how.extent, how.extent, how.extent, how.extent };
  g_autofree naive_gauge *unit = naive_gauge_new(size, NAIVE_UNIT, 0);
  g_autoptr(lq_gauge) gauge = NULL;
  LQ_TRY(fixture_gauge_in_format(unit, how.precision, how.reals, &gauge));
  const lq_chain_options options = {
    .struct_size = sizeof options, .beta = how.beta, .seed = 1, .overrelax = how.overrelax
  };
  g_autoptr(lq_chain) chain = NULL;
  LQ_TRY(lq_chain_new(gauge, &options, &chain));
  LQ_TRY(lq_chain_update(chain, how.warmup));
  *mean = 0;
  for (int i = 0; i < how.updates; i++) {
    double plaquette = 0;
    LQ_TRY(lq_chain_update(chain, 1));
    LQ_TRY(lq_gauge_plaquette(gauge, &plaquette, NULL, NULL));
    *mean += plaquette / how.updates;
  }
  CU_ASSERT_EQUAL(lq_chain_updates(chain), (uint64_t)(how.warmup + how.updates));
  return LQ_OK;
}

/* The mean of Re tr U / 3 for a single plaquette, by Weyl's integral over the eigenvalues. */
static double single_plaquette(double beta) {
  enum { POINTS = 24 };
  double sum[2] = { 0 };
  for (int i = 0; i < POINTS; i++)
    for (int j = 0; j < POINTS; j++) {
      const double a = 2 * M_PI * i / POINTS;
      const double b = 2 * M_PI * j / POINTS;
      const double trace = (cos(a) + cos(b) + cos(a + b)) / 3;
      const double weight = pow(sin((a - b) / 2) * sin(a + b / 2) * sin(b + a / 2), 2) * exp(beta * trace);
      sum[0] += weight;
      sum[1] += weight * trace;
    }
  return sum[1] / sum[0];
}

/* The series is u + 4 u^5 + ... The three couplings use the sampler for small weights, both, and the other. One
 * configuration scatters by 0.0065. */
TEST(montecarlo, strong_coupling) {
  for (int i = 0; i < 3; i++) {
    const run how = { 4, 64, 18, (double[]){ 0, 0.8, 2 }[i], 0, 10, i ? 200 : 50 };
    const double u = single_plaquette(how.beta);
    double mean = 0;
    MUST(mean_plaquette(how, &mean));
    AT_MOST(fabs(mean - u - 4 * pow(u, 5)), 3.5 * 0.0065 / sqrt(how.updates), "beta %g", how.beta);
  }
}

/* Equipartition among 24 modes a site gives 1 - plaquette = 2 / beta. One configuration scatters by 2%. */
TEST(montecarlo, weak_coupling) {
  for (int i = 0; i < 2; i++) {
    const run how = { 4, 64, 18, i ? 1e10 : 1e3, 0, 20, 50 };
    double mean = 0;
    MUST(mean_plaquette(how, &mean));
    AT_MOST(fabs((1 - mean) * how.beta / 2 - 1), 0.015, "beta %g", how.beta);
  }
}

/* 0.593678(24) on 16^4 (Boyd et al., hep-lat/9602007). The limits cover these short runs' noise and small volumes. */
TEST(montecarlo, plaquette_at_beta_6) {
  double mean = 0;
  MUST(mean_plaquette((run){ 6, 64, 18, 6, 1, 20, 30 }, &mean));
  AT_MOST(fabs(mean - 0.593678), 0.004, "6^4");
  for (int precision = 64; precision >= 32; precision -= 32) {
    MUST(mean_plaquette((run){ 4, precision, 8, 6, 1, 15, 40 }, &mean));
    AT_MOST(fabs(mean - 0.593678), 0.01, "a cold start with 8 reals in %d bits", precision);
  }
}

TEST(montecarlo, overrelaxation_keeps_the_action) {
  const int size[4] = { 4, 6, 2, 4 };
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 8);
  for (int format = 0; format < 6; format++) {
    const int precision = format < 3 ? 64 : 32;
    const double rounding = format < 3 ? 1e-15 : 5e-7;
    g_autoptr(lq_gauge) gauge = NULL;
    MUST(fixture_gauge_in_format(links, precision, (int[]){ 18, 12, 8 }[format % 3], &gauge));
    double before = 0;
    double after = 0;
    double unitarity = 0;
    g_autoptr(lq_chain) chain = NULL;
    MUST(lq_chain_new(gauge, NULL, &chain));
    MUST(lq_gauge_plaquette(gauge, &before, NULL, NULL));
    MUST(lq_chain_overrelax(chain, 3));
    MUST(lq_gauge_plaquette(gauge, &after, NULL, NULL));
    MUST(lq_gauge_unitarity(gauge, &unitarity));
    AT_MOST(fabs(after - before), rounding, "action in format %d", format);
    AT_MOST(unitarity, 4 * rounding, "unitarity in format %d", format);
    CU_ASSERT(fixture_gauge_error(gauge, links) > 0.1);
  }
}

/* Three updates from a hot start, by a chain that is made anew after each `stride` of them. */
static naive_gauge *short_chain(lq_context *context, uint64_t seed, int stride) {
  const int size[4] = { 4, 6, 2, 4 };
  g_autoptr(lq_gauge) gauge = NULL;
  lq_status status = lq_gauge_new(context, size, NULL, &gauge);
  if (status == LQ_OK) status = lq_gauge_randomize(gauge, 1);
  lq_chain_options options = { .struct_size = sizeof options, .beta = 5.7, .seed = seed, .overrelax = 1 };
  for (; options.updates < 3 && status == LQ_OK; options.updates += (uint64_t)stride) {
    g_autoptr(lq_chain) chain = NULL;
    status = lq_chain_new(gauge, &options, &chain);
    if (status == LQ_OK) status = lq_chain_update(chain, stride);
  }
  return test_status(status, LQ_OK, NULL, __func__, __FILE__, __LINE__) ? fixture_gauge_gather(gauge)
                                                                        : naive_gauge_new(size, NAIVE_UNIT, 0);
}

static double distance(const naive_gauge *a, const naive_gauge *b) {
  return naive_difference((const double *)a->links, (const double *)b->links, 72 * naive_volume(a->size));
}

TEST(montecarlo, a_chain_depends_on_its_seed_alone) {
  g_autofree naive_gauge *want = short_chain(test_context(), 5, 3);
  g_autofree naive_gauge *in_steps = short_chain(test_context(), 5, 1);
  g_autofree naive_gauge *other = short_chain(test_context(), 5 + (1ULL << 32), 3);
  AT_MOST(distance(in_steps, want), 0, "a continued chain");
  CU_ASSERT(distance(other, want) > 0.1);
  for (unsigned halo = 0; halo < 16; halo += 5) {
    g_autoptr(lq_context) lone = NULL;
    MUST(fixture_lone_context(halo, 3, &lone));
    g_autofree naive_gauge *got = short_chain(lone, 5, 3);
    AT_MOST(distance(got, want), 0, "one rank, 3 threads, halos %u", halo);
  }
}

TEST(montecarlo, bad_links_are_mended_or_refused) {
  const int size[4] = { 4, 2, 2, 4 };
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 9);
  naive_gauge_spoil(links, 1e-7);
  g_autoptr(lq_gauge) gauge = NULL;
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  g_autoptr(lq_chain) chain = NULL;
  lq_chain_options options = { .struct_size = sizeof options, .beta = -1 };
  REFUSED(lq_chain_new(gauge, &options, &chain), LQ_ERR_ARGUMENT, "beta");
  options.beta = 6;
  options.updates = (1ULL << 48) - 2;
  MUST(lq_chain_new(gauge, &options, &chain));
  REFUSED(lq_chain_update(chain, 2), LQ_ERR_ARGUMENT, "2^48");
  double unitarity = 1;
  MUST(lq_gauge_unitarity(gauge, &unitarity));
  AT_MOST(unitarity, 2e-15, "unitarity");
  naive_gauge_open(links);
  MUST(fixture_gauge_import(gauge, links));
  REFUSED(lq_chain_update(chain, 1), LQ_ERR_UNSUPPORTED, "open boundaries");
  links->links[0].e[0] = NAN;
  MUST(fixture_gauge_plant(gauge, links));
  REFUSED(lq_chain_overrelax(chain, 1), LQ_ERR_INPUT, "finite");
}

/* A GPU takes planes this large in tiles and in two columns. A site that came twice would leave another out. */
TEST(montecarlo, a_sweep_reaches_every_link_of_wide_planes) {
  const int size[4] = { 32, 64, 8, 2 };
  g_autoptr(lq_context) lone = NULL;
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_chain) chain = NULL;
  MUST(fixture_lone_context(0, 0, &lone));
  MUST(lq_gauge_new(lone, size, NULL, &gauge));
  MUST(lq_chain_new(gauge, NULL, &chain));
  MUST(lq_chain_update(chain, 1));
  g_autofree naive_gauge *links = fixture_gauge_gather(gauge);
  size_t untouched = 0;
  for (size_t i = 0; i < 4 * naive_volume(size); i++) untouched += naive_trace(links->links[i]) == 3;
  CU_ASSERT_EQUAL(untouched, 0);
}
