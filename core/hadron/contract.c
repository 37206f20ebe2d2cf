/* The general contractions of mesons and baryons. */
#include "core/gauge/run.h"
#include "core/hadron/frame.h"
#include "core/hadron/hadron.h"
#include "core/hadron/spin.h"

#include "kernels/contract.h"

/* The terms in one launch, which bounds its array to 512 bytes a site. */
enum { MOST_TERMS = 8, MOST_CHANNELS = MOST_TERMS * MESONS_IN_A_TERM };

/* On a GPU, neighbouring warps take the indices of the same 32 sites, and so share their columns in the caches. */
enum { RUN = 16 };

/* Check what both calls have, and clear their results. */
static lq_status start(const lq_frame *frame, int spins, const void *hadrons, int count, double *out,
                       const char *caller) {
  if (count < 1 || !out)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: the count is %d, or 'out' is NULL; give both", caller, count);
  if (spins == 1 && (hadrons || count != 1))
    return lq_fail(LQ_ERR_ARGUMENT, "%s: staggered quarks have no spin matrices; give NULL and a count of 1", caller);
  if (spins > 1 && !hadrons) return lq_fail(LQ_ERR_ARGUMENT, "%s: the spin matrices are NULL; give them", caller);
  memset(out, 0, sizeof *out * lq_frame_length(frame) * (size_t)count);
  return LQ_OK;
}

/* Terms of the kernel meson_terms that wait for their launch. */
typedef struct queue {
  lq_frame frame;
  const lq_field *quark, *antiquark;
  int channels;
  double terms[MOST_TERMS][TERM_LENGTH];
  double *results[MOST_CHANNELS];
} queue;

static lq_status flush(queue *q) {
  const int terms = (q->channels + MESONS_IN_A_TERM - 1) / MESONS_IN_A_TERM;
  const lq_field_shape *shape = &q->quark->shape;
  g_auto(lq_array) values = { 0 };
  if (terms == 0) return LQ_OK;
  LQ_TRY(lq_frame_new_array(&q->frame, terms * MESONS_IN_A_TERM, &values));
  LQ_TRY(
    LQ_ENQUEUE(meson_terms, .out = &values, .quark = q->quark, .antiquark = q->antiquark,
               .terms = { q->terms[0], (size_t)terms * TERM_LENGTH },
               .over = { .count = terms, .run = RUN, .flops = 8.0 * shape->batch * shape->batch * shape->flavours }));
  LQ_TRY(lq_frame_project(&q->frame, &values, 1, q->channels, q->results));
  q->channels = 0;
  memset(q->terms, 0, sizeof q->terms);
  memset((void *)q->results, 0, sizeof q->results);
  return LQ_OK;
}

/* Queue the part of tr[left S right S'^+] with these swaps, unless that is zero. */
static lq_status add_part(queue *q, const lq_meson *meson, int sink_swap, int source_swap, double *result) {
  double complex weights[16];
  bool any = false;
  for (int li = 0; li < 16; li++) {
    const int l = li / 4;
    const int i = li % 4;
    /* g5 sink and source g5, where g5 negates the lower two spins. */
    weights[li] = ((i < 2) == (l < 2) ? 1 : -1) * lq_spin_at(&meson->sink, i, i ^ sink_swap) *
                  lq_spin_at(&meson->source, l ^ source_swap, l);
    any |= weights[li] != 0;
  }
  if (!any) return LQ_OK;
  if (q->channels == MOST_CHANNELS) LQ_TRY(flush(q));
  double *term = q->terms[q->channels / MESONS_IN_A_TERM];
  term[0] = sink_swap;
  term[1] = source_swap;
  memcpy(term + TERM_WEIGHTS + 2L * 16 * (q->channels % MESONS_IN_A_TERM), weights, sizeof weights);
  q->results[q->channels++] = result;
  return LQ_OK;
}

lq_status lq_contract_mesons(lq_line quark, lq_line antiquark, const lq_meson *mesons, int count,
                             const lq_projection *projection, double *out) {
  static const lq_meson spinless = { .sink.e[0][0][0] = 1, .source.e[0][0][0] = 1 };
  queue q = { .quark = quark.propagator, .antiquark = antiquark.propagator };
  LQ_TRY(lq_frame_init(&q.frame, projection, (const lq_line[]){ quark, antiquark }, 2, __func__));
  LQ_TRY(start(&q.frame, quark.op->shape.spins, mesons, count, out, __func__));
  for (int swaps = 0; swaps < 16; swaps++) {
    q.channels += (MOST_CHANNELS - q.channels) % MESONS_IN_A_TERM; /* other swaps start another term */
    for (int i = 0; i < count; i++)
      LQ_TRY(add_part(&q, mesons ? &mesons[i] : &spinless, swaps / 4, swaps % 4, out + i * lq_frame_length(&q.frame)));
  }
  return flush(&q);
}

lq_status lq_baryon_check(const lq_operator *op, const char *caller) {
  if (op->shape.flavours == 1 && op->options.representation == LQ_FUNDAMENTAL) return LQ_OK;
  return lq_fail(LQ_ERR_UNSUPPORTED, "%s: three quarks make no baryon with G-parity or in this representation", caller);
}

lq_status lq_contract_baryons(const lq_line lines[3], const lq_baryon *baryons, int count,
                              const lq_projection *projection, double *out) {
  G_STATIC_ASSERT(offsetof(lq_baryon, exchange) == 2 * sizeof(double) * BARYON_ENTRIES);
  LQ_REQUIRE(lines);
  lq_frame frame;
  g_auto(lq_array) values = { 0 };
  LQ_TRY(lq_frame_init(&frame, projection, lines, 3, __func__));
  for (int i = 0; i < 3; i++) LQ_TRY(lq_baryon_check(lines[i].op, __func__));
  LQ_TRY(start(&frame, lines->op->shape.spins, baryons, count, out, __func__));
  const int parts = baryons ? BARYON_PARTS : 1;
  const lq_field *u = lines[0].propagator;
  const lq_field *d = lines[1].propagator;
  const lq_field *v = lines[2].propagator;
  LQ_TRY(lq_frame_new_array(&frame, parts, &values));
  for (int i = 0; i < count; i++) {
    if (baryons)
      LQ_TRY(LQ_ENQUEUE(baryon_parts, .out = &values, .u = u, .d = d, .v = v,
                        .matrices = { (const double *)&baryons[i], 2UL * BARYON_ENTRIES },
                        .exchange = baryons[i].exchange,
                        .over = { .count = parts, .run = RUN, .threads = 2 * RUN * parts, .flops = 2200 }));
    else
      LQ_TRY(LQ_ENQUEUE(staggered_baryon, .out = &values, .u = u, .d = d, .v = v, .at = frame.projection.source_at));
    LQ_TRY(lq_frame_project(&frame, &values, parts, 1, (double *[]){ out + i * lq_frame_length(&frame) }));
  }
  return LQ_OK;
}
