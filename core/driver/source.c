#include "core/driver/source.h"

/* The build makes these of kernels/solver/. */
extern const char lq_solver_source[], lq_thread_source[];

/* NOLINTBEGIN(bugprone-macro-parentheses): the parameters are names of members */
#define WORD(member) (int)(offsetof(lq_packet, member) / sizeof(uint64_t))
#define AT(member) WORD(solver.member)
#define FIELD(member) AT(member.data)
#define TERM(member) FIELD(member.clover), FIELD(member.then)
#define FACES(member)                                                                                                  \
  AT(member[0]), AT(member[1]), AT(member[2]), AT(member[3]), AT(member[4]), AT(member[5]), AT(member[6]), AT(member[7])
#define OPERAND(i) FIELD(algebra.operand[i])
/* NOLINTEND(bugprone-macro-parentheses) */

/* Every address in a family's lq_varying_NAME that the core's own kernels use. A 0 ends the list. */
static const struct {
  const char *family;
  int word[LQ_MAX_KERNEL_ADDRESSES];
} families[] = {
  { "hop",
    { FIELD(hop.out), FIELD(hop.in), FIELD(hop.links), FIELD(hop.long_links), FIELD(hop.x), FIELD(hop.y),
      TERM(hop.term), TERM(hop.x_term), FACES(hop.ghosts) } },
  { "algebra",
    { OPERAND(0), OPERAND(1), OPERAND(2), OPERAND(3), OPERAND(4), OPERAND(5), OPERAND(6), OPERAND(7), OPERAND(8),
      OPERAND(9), AT(algebra.scalars) } },
  { "fold", { AT(fold.in), AT(fold.out), AT(result) } },
  { "program", { AT(program.scalars) } },
  { "on_site", { FIELD(on_site.out), FIELD(on_site.in), TERM(on_site.term) } },
  { "fifth", { FIELD(fifth.out), FIELD(fifth.in), FIELD(fifth.x), AT(fifth.matrix) } },
  { "pack", { FIELD(pack.in), FACES(pack.faces) } },
  { "transfer", { FIELD(transfer.field), AT(transfer.canonical) } },
  { "copy", { FIELD(copy.to), FIELD(copy.from) } },
  { "aggregate",
    { FIELD(aggregate.fine), FIELD(aggregate.basis), FIELD(aggregate.coarse[0]), FIELD(aggregate.coarse[1]) } },
  { "coarse", { FIELD(coarse.out), FIELD(coarse.in), FIELD(coarse.x), FIELD(coarse.matrices), FACES(coarse.ghosts) } },
  { "setup", { FIELD(setup.field), FIELD(setup.before) } },
  { "ceiling", { AT(ceiling.data) } },
};
G_STATIC_ASSERT(ALGEBRA_OPERANDS == 10);

lq_packet_shape lq_packet_shape_of(const lq_variant *variant) {
  lq_packet_shape shape = { .addresses = 1, .address_word = { WORD(share.partial) } };
  if (variant->source) {
    shape.words = WORD(address) + variant->addresses;
    for (int i = 0; i < variant->addresses; i++) shape.address_word[shape.addresses++] = WORD(address) + i;
    return shape;
  }
  shape.words = WORD(solver) + (int)(sizeof(lq_varying) / sizeof(uint64_t));
  size_t family = 0;
  while (family + 1 < G_N_ELEMENTS(families) && strcmp(families[family].family, variant->family) != 0) family++;
  for (const int *word = families[family].word; *word; word++) shape.address_word[shape.addresses++] = *word;
  return shape;
}

/* OpenCL C has no variadic macros, so LQ_KERNEL_ARGUMENTS(name, A, B) becomes what LQ_KERNEL_SIDE would make of it. */
static gboolean spell_out(const GMatchInfo *match, GString *text, void *entry) {
  g_autofree char *name = g_match_info_fetch(match, 1);
  g_autofree char *list = g_match_info_fetch(match, 2);
  g_autofree char *members = g_regex_replace(entry, list, -1, 0, " LQ_MEMBER_\\1", 0, NULL);
  g_autofree char *binding = g_regex_replace(entry, list, -1, 0, " LQ_BIND_\\1", 0, NULL);
  g_string_append_printf(text, "LQ_KERNEL_STRUCT(%s,%s,%s)", name, members, binding);
  return FALSE;
}

static char *without_variadic_macros(const char *source) {
  g_autoptr(GRegex) call =
    g_regex_new("\\bLQ_KERNEL_ARGUMENTS\\s*\\(\\s*(\\w+)\\s*((?:[^()]++|(\\((?:[^()]++|(?3))*+\\)))*+)\\)", 0, 0, NULL);
  g_autoptr(GRegex) entry = g_regex_new(",(?:\\s|(?s:/\\*.*?\\*/))*(\\w+\\s*(\\((?:[^()]++|(?2))*+\\)))", 0, 0, NULL);
  return g_regex_replace_eval(call, source, -1, 0, 0, spell_out, entry, NULL);
}

char *lq_source_write(lq_device *device, const lq_variant *variant) {
  const lq_driver_info *info = &device->info;
  const lq_packet_shape shape = lq_packet_shape_of(variant);
  GString *text = g_string_new(NULL);
  g_string_printf(text,
                  "#define LQ_BITS %d\n#define LQ_EXACT %d\n#define LQ_GROUP %d\n#define LQ_ARGUMENT_WORDS %d\n"
                  "#define LQ_ADDRESSES(X)",
                  variant->bits, !variant->general, info->group, shape.words);
  for (int i = 0; i < shape.addresses; i++) g_string_append_printf(text, " X(%d)", shape.address_word[i]);
  g_string_append_printf(text,
                         "\n#define LQ_SUMS %d\n#define LQ_FUNCTION %s%s\n#define LQ_PORTABLE_ADDRESSES %d\n"
                         "#define LQ_REAL_DEFINED\n#define LQ_SITES_IN_ORDER\n#define LQ_NO_VARIADIC_MACROS\n"
                         "#define LQ_INSTRUCTION_FUNCTION LQ_SITE\n#define LQ_INSTRUCTION_SPACE LQ_GLOBAL\n%s%s\n",
                         lq_variant_sums(variant), variant->name, variant->source ? "_item" : "", variant->addresses,
                         info->chunk_bytes ? "#define LQ_WIDE_RECORDS\n#define LQ_RECORDS_DEFINED\n" : "",
                         info->definitions);
  if (variant->source) {
    g_autofree char *kernels = without_variadic_macros(variant->source);
    g_string_append_printf(text, "%s\n#line 1\n%s\n", variant->prelude, kernels);
  } else {
    g_string_append(text, lq_solver_source);
  }
  if (!variant->general) {
    g_string_append_printf(text, "LQ_CONSTANT_DATA int lq_numbers[%zu]", sizeof variant->fixed / sizeof(int));
    lq_write_ints(text, &variant->fixed, sizeof variant->fixed);
  }
  g_string_append_printf(text, "%s\n%s\n", lq_thread_source, info->entry);
  return g_string_free(text, FALSE);
}
