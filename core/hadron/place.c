/* Where a source is, and how a propagator file says so. */
#include "core/hadron/hadron.h"

#include "kernels/site/random.h"

#define PLACE_WORDS "counted from the source at "

/* In the order of lq_source. The description of a file ends with one of these. lattiq 0.1.0 wrote the empty one,
 * whatever the source was. */
static const char *const endings[] = { ", not a wall", ", a wall", ", a wall of noise", [LQ_SOURCE_FILE] = "",
                                       ", a corner wall" };

void lq_describe_propagator(const lq_operator *op, const lq_source_plan *plan, char *text, size_t size) {
  const int *at = plan->options.source_at;
  char mass[G_ASCII_DTOSTR_BUF_SIZE];
  g_snprintf(text, size, "A propagator of mass %s, with its times " PLACE_WORDS "%d,%d,%d,%d%s",
             g_ascii_formatd(mass, sizeof mass, "%.15g", op->options.mass), at[0], at[1], at[2], at[3],
             endings[plan->origin]);
}

/* An application's own description leaves both alone. */
static void read_description(const char *description, int at[4], lq_source *origin) {
  const char *text = strstr(description, PLACE_WORDS);
  int found[4];
  if (!text) return;
  text += strlen(PLACE_WORDS);
  for (int mu = 0; mu < 4; mu++) {
    char *end = NULL;
    const guint64 x = g_ascii_strtoull(text, &end, 10);
    if (end == text || x >= LQ_MAX_EXTENT || (mu < 3 && *end != ',')) return;
    found[mu] = (int)x;
    text = end + (mu < 3);
  }
  memcpy(at, found, sizeof found);
  for (size_t kind = 0; kind < G_N_ELEMENTS(endings); kind++)
    if (strcmp(text, endings[kind]) == 0) *origin = (lq_source)kind;
}

lq_status lq_source_plan_locate(lq_context *context, bool open, lq_source_plan *plan) {
  lq_propagator_options *o = &plan->options;
  int usual[4] = { 0, 0, 0, open };
  if ((unsigned)o->source > LQ_SOURCE_CORNER)
    return lq_fail(LQ_ERR_ARGUMENT, "the source is %d; give an lq_source", o->source);
  if ((o->source == LQ_SOURCE_FILE) != (o->source_path != NULL))
    return lq_fail(LQ_ERR_ARGUMENT, "source_path and LQ_SOURCE_FILE go together; give both or neither");
  plan->origin = o->source_path ? LQ_SOURCE_POINT : o->source;
  plan->columns = 0;
  if (o->source_path) {
    lq_field_file_info info = LQ_INIT(lq_field_file_info);
    LQ_TRY(lq_field_probe(context, o->source_path, &info));
    read_description(info.description, usual, &plan->origin);
    plan->columns = info.vectors;
  }
  if (!o->exact_place && !(o->source_at[0] | o->source_at[1] | o->source_at[2] | o->source_at[3]))
    memcpy(o->source_at, usual, sizeof usual);
  o->exact_place = true;
  return LQ_OK;
}

lq_source_plan lq_source_plan_member(const lq_source_plan *plan, const int size[4], int index) {
  lq_source_plan member = *plan;
  const lq_propagator_options *o = &plan->options;
  int *at = member.options.source_at;
  const lq_bits bits = lq_random_draw(lq_random_at((long)o->place_seed, LQ_RANDOM_NOISE, index, 0), 2);
  for (int mu = 0; mu < 3 && o->scattered; mu++) at[mu] = (int)((uint64_t)bits.word[mu] * (uint64_t)size[mu] >> 32);
  at[3] = (at[3] + index * size[3] / o->sources) % size[3];
  return member;
}

lq_status lq_propagator_source_place(lq_context *context, const lq_propagator_options *options, bool open_time,
                                     int at[4]) {
  LQ_REQUIRE(context);
  LQ_REQUIRE(at);
  lq_source_plan plan;
  LQ_TRY(LQ_READ_STRUCT(&plan.options, options));
  LQ_TRY(lq_source_plan_locate(context, open_time, &plan));
  memcpy(at, plan.options.source_at, sizeof plan.options.source_at);
  return LQ_OK;
}
