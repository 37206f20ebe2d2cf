/* Sequential sources. A hadron's correlator at the sink is linear in the line X that has the current: the sum over the
 * sink's slice of F(y) X(y), entry by entry, with the phases in F. The source is g5 conj(F) g5. As the propagator's
 * adjoint is g5 S g5 of the reversed quark, the solution is then what a meson's antiquark has to be. */
#include "core/gauge/run.h"
#include "core/hadron/frame.h"
#include "core/hadron/hadron.h"
#include "core/hadron/spin.h"

#include "kernels/contract.h"

/* @p slice gets the sink's place in the lattice. */
static lq_status check(const lq_frame *frame, const lq_line *lines, int count, int sink_time, const lq_field *out,
                       const char *caller, int *slice) {
  const int length = frame->lattice->geometry.global[3];
  LQ_TRY(lq_propagator_is_whole(lines->op, out, caller));
  LQ_TRY(lq_sink_check(lines->op, sink_time));
  if (frame->projection.momentum_count > 1)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: a sink has one momentum; make a source for each", caller);
  for (int i = 0; i < count; i++)
    if (lines[i].propagator == out)
      return lq_fail(LQ_ERR_ARGUMENT, "%s: the result is also a line; give another field", caller);
  *slice = (frame->projection.source_at[3] + sink_time) % length;
  return LQ_OK;
}

lq_status lq_sequential_meson(lq_line quark, lq_line antiquark, const lq_meson *meson, const lq_projection *projection,
                              int sink_time, lq_field *out) {
  LQ_REQUIRE(meson);
  LQ_REQUIRE(out);
  const lq_line lines[2] = { { quark.op, antiquark.propagator }, antiquark };
  lq_frame frame;
  int slice = 0;
  LQ_TRY(lq_frame_init(&frame, projection, lines, 2, __func__));
  LQ_TRY(check(&frame, lines, 2, sink_time, out, __func__, &slice));
  const lq_spin_matrix sides[2] = { lq_spin_between(lq_spin("g5"), lq_spin_adjoint(meson->sink)),
                                    lq_spin_between(lq_spin("g5"), lq_spin_adjoint(meson->source)) };
  LQ_TRY(LQ_ENQUEUE(between_spin_matrices, .out = out, .in = antiquark.propagator,
                    .matrices = { (const double *)sides, sizeof sides / (sizeof(double)) }, .time = slice,
                    .over.count = out->shape.batch * out->shape.flavours));
  return lq_agree(frame.lattice->context, lq_frame_give_momentum(&frame, sink_time, out));
}

/* What multiplies the entries of the three lines with the sink spins @p r and the source spins @p s. */
static double complex weight_of(const lq_baryon *b, const int r[3], const int s[3]) {
  const double complex direct = lq_spin_at(&b->projector, s[0], r[0]) * lq_spin_at(&b->source, s[1], s[2]);
  const double complex exchanged = lq_spin_at(&b->projector, s[2], r[0]) * lq_spin_at(&b->source, s[1], s[0]);
  return lq_spin_at(&b->sink, r[2], r[1]) * (direct + b->exchange * exchanged);
}

/* For add_open_baryon, whose x and y are the two lines after the @p open one. */
static void fill_tensor(const lq_baryon *baryon, int open, double complex *tensor) {
  const int x = (open + 1) % 3;
  const int y = (open + 2) % 3;
  for (int i = 0; i < TENSOR_ENTRIES; i++) {
    int r[3];
    int s[3];
    s[open] = i >> 10;
    s[x] = i >> 8 & 3;
    s[y] = i >> 6 & 3;
    r[x] = i >> 4 & 3;
    r[y] = i >> 2 & 3;
    r[open] = i & 3;
    tensor[i] = ((r[open] < 2) == (s[open] < 2) ? 1 : -1) * weight_of(baryon, r, s);
  }
}

lq_status lq_sequential_baryon(const lq_line lines[3], unsigned with_current, const lq_baryon *baryon,
                               const lq_projection *projection, int sink_time, lq_field *out) {
  LQ_REQUIRE(lines);
  LQ_REQUIRE(baryon);
  LQ_REQUIRE(out);
  lq_frame frame;
  int slice = 0;
  LQ_TRY(lq_frame_init(&frame, projection, lines, 3, __func__));
  LQ_TRY(check(&frame, lines, 3, sink_time, out, __func__, &slice));
  for (int i = 0; i < 3; i++) LQ_TRY(lq_baryon_check(lines[i].op, __func__));
  if (with_current < 1 || with_current > 7)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: with_current is %u; give a sum of 1, 2 and 4", __func__, with_current);
  g_autofree double complex *tensor = NULL;
  LQ_TRY(LQ_NEW(frame.lattice->context, tensor, TENSOR_ENTRIES));
  LQ_TRY(lq_field_zero(out));
  for (int open = 0; open < 3; open++) {
    if (!(with_current >> open & 1)) continue;
    fill_tensor(baryon, open, tensor);
    LQ_TRY(LQ_ENQUEUE(add_open_baryon, .out = out, .x = lines[(open + 1) % 3].propagator,
                      .y = lines[(open + 2) % 3].propagator, .tensor = { (double *)tensor, 2UL * TENSOR_ENTRIES },
                      .time = slice, .over.count = out->shape.batch));
  }
  return lq_agree(frame.lattice->context, lq_frame_give_momentum(&frame, sink_time, out));
}
