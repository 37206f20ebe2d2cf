/* Sorting files into streams, ordering each, and leaving out the copies. Every step sorts the entries, and then works
 * on each range of those that are alike. */
#include "core/statistics/roster.h"

#include <math.h>
#include <stdlib.h>

#define DIGITS "0123456789"
#define OWN_LABEL "quenched Wilson beta "
#define OWN_HMC_LABEL "HMC beta "
#define WARMUP " warmup "
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

enum { MOST_RUNS = 16 }; /* of digits in a name, among which its number is sought */

typedef lq_roster_entry entry;
typedef int comparison(const entry *a, const entry *b);
typedef struct range {
  entry **at;
  int count;
} range;

static int compare_or_keep(const void *first, const void *second, void *how) {
  const entry *a = *(entry *const *)first;
  const entry *b = *(entry *const *)second;
  const int order = (*(comparison **)how)(a, b);
  return order ? order : ORDER(a->index, b->index);
}

static void sort(range all, comparison *how) {
  qsort_r((void *)all.at, all.count, sizeof *all.at, compare_or_keep, (void *)&how);
}

/* Take from the front of @p rest all that are like its first. */
static range take_alike(range *rest, comparison *how) {
  range part = { rest->at, 1 };
  while (part.count < rest->count && how(part.at[0], part.at[part.count]) == 0) part.count++;
  *rest = (range){ rest->at + part.count, rest->count - part.count };
  return part;
}

static void for_each_alike(range all, comparison *how, void (*visit)(range)) {
  sort(all, how);
  while (all.count > 0) visit(take_alike(&all, how));
}

static int by_folder(const entry *a, const entry *b) { return strverscmp(a->folder, b->folder); }
static int by_shape(const entry *a, const entry *b) { return strcmp(a->shape, b->shape); }
static int by_stem(const entry *a, const entry *b) { return strverscmp(a->stem, b->stem); }
static int by_number(const entry *a, const entry *b) { return ORDER(a->number, b->number); }
static int by_sequence(const entry *a, const entry *b) { return ORDER(a->member.sequence, b->member.sequence); }
static int by_layer(const entry *a, const entry *b) { return ORDER(a->layer, b->layer); }
static int by_stream(const entry *a, const entry *b) { return ORDER(a->stream, b->stream); }
static int by_links(const entry *a, const entry *b) { return ORDER(a->links, b->links); }
static int by_plaquette(const entry *a, const entry *b) { return ORDER(a->member.plaquette, b->member.plaquette); }
static int by_bits(const entry *a, const entry *b) { return ORDER(a->member.fingerprint, b->member.fingerprint); }

static int by_update(const entry *a, const entry *b) { return ORDER(a->update, b->update); }
static int by_chain(const entry *a, const entry *b) { return strcmp(a->chain, b->chain); }

/* Where folders share a place in a chain, the fuller one comes first, so that a run counts and not its backup. */
static int by_place(const entry *a, const entry *b) {
  if (by_stream(a, b)) return by_stream(a, b);
  if (by_number(a, b)) return by_number(a, b);
  return a->stream_length != b->stream_length ? ORDER(b->stream_length, a->stream_length) : by_folder(a, b);
}

/* Files with no number at all stand apart, so that they cannot spoil the order of the others. */
static int by_seed(const entry *a, const entry *b) {
  const int order = ORDER(a->number < 0 && !a->member.sequence, b->number < 0 && !b->member.sequence);
  return order ? order : strverscmp(a->seed, b->seed);
}

/* ---- Equal links ---- */

static void share_links(range same) {
  for (int i = 1; i < same.count; i++) same.at[i]->links = same.at[0]->links;
}

/* Rounding the links to 32 bits moves these means by about 1e-8 / sqrt(sites), and those of two configurations differ
 * by about 0.1 / sqrt(sites). So two configurations agree in all three by chance once in 1e12. */
static bool within_rounding(const lq_member *member, double a, double b) {
  return fabs(a - b) * sqrt(member->sites) < 1e-5;
}

static void find_equal_links(range all) {
  for_each_alike(all, by_bits, share_links);
  sort(all, by_plaquette);
  for (int i = 1; i < all.count; i++) {
    const lq_member *a = &all.at[i]->member;
    for (int j = i - 1; j >= 0 && a->sites > 0; j--) {
      const lq_member *b = &all.at[j]->member;
      if (!within_rounding(a, a->plaquette, b->plaquette)) break;
      if (b->sites != a->sites || !within_rounding(a, a->signature[0], b->signature[0]) ||
          !within_rounding(a, a->signature[1], b->signature[1]))
        continue;
      const int joined = all.at[i]->links;
      if (joined != all.at[j]->links)
        for (int k = 0; k < all.count; k++)
          if (all.at[k]->links == joined) all.at[k]->links = all.at[j]->links;
      break;
    }
  }
}

/* ---- The numbers in names ---- */

static char *find_run(char *name, int run) {
  name += strcspn(name, DIGITS);
  for (; run > 0; run--) {
    name += strspn(name, DIGITS);
    name += strcspn(name, DIGITS);
  }
  return name;
}

/* Read that run of digits as each entry's number, and say how many different ones there are. */
static int read_run(range alike, int run) {
  for (int i = 0; i < alike.count; i++)
    alike.at[i]->number = g_ascii_strtoll(find_run(alike.at[i]->stem, run), NULL, 10);
  sort(alike, by_number);
  int different = 0;
  for (; alike.count > 0; different++) take_alike(&alike, by_number);
  return different;
}

/* Names also hold sizes, couplings and streams. The chain's number is the run that varies most, and else the last. */
static void number_names(range alike) {
  int runs = 0;
  for (const char *c = alike.at[0]->shape; *c; c++) runs += *c == '/';
  if (runs == 0) {
    for (int i = 0; i < alike.count; i++) *alike.at[i]->stem = '\0';
    return;
  }
  int best = 0;
  int most = 0;
  for (int run = MAX(0, runs - MOST_RUNS); run < runs; run++) {
    const int different = read_run(alike, run);
    if (different >= most) best = run;
    most = MAX(most, different);
  }
  read_run(alike, best);
  for (int i = 0; i < alike.count; i++) {
    char *digits = find_run(alike.at[i]->stem, best);
    const char *after = digits + strspn(digits, DIGITS);
    memmove(digits + 1, after, strlen(after) + 1);
    *digits = '/';
  }
}

/* ---- Streams ---- */

/* Some programs write the same number into every header. */
static bool number_by_headers(range chain) {
  sort(chain, by_sequence);
  for (int i = 0; i < chain.count; i++) {
    const entry *e = chain.at[i];
    if (!e->member.sequence || (i > 0 && by_sequence(chain.at[i - 1], e) == 0 && by_links(chain.at[i - 1], e) != 0))
      return false;
  }
  for (int i = 0; i < chain.count; i++) {
    chain.at[i]->number = chain.at[i]->member.sequence;
    chain.at[i]->from_header = true;
  }
  return true;
}

/* Jobs that ran in different folders may have known their files by the same names. */
static void part_namesakes(range same) {
  int layers = 0;
  for (int i = 0; i < same.count && same.at[i]->number >= 0; i++) {
    int j = 0;
    while (by_links(same.at[j], same.at[i]) != 0) j++;
    same.at[i]->layer = j < i ? same.at[j]->layer : layers++;
  }
}

/* Until they are counted, a stream is known by the index of one of its entries. */
static void join_stream(range stream) {
  for (int i = 0; i < stream.count; i++) stream.at[i]->stream = stream.at[0]->index;
}

static void split_stem(range chain) {
  number_by_headers(chain);
  for_each_alike(chain, by_number, part_namesakes);
  for_each_alike(chain, by_layer, join_stream);
}

static void split_seed(range chain) {
  if (number_by_headers(chain))
    join_stream(chain);
  else
    for_each_alike(chain, by_stem, split_stem);
}

/* A file that has lost its label belongs to the folder's stream, if there is only one. */
static void split_folder(range folder) {
  const char *first = "";
  bool several = false;
  for (int i = 0; i < folder.count; i++) {
    const char *seed = folder.at[i]->seed;
    if (!*first) first = seed;
    several |= *seed && strcmp(seed, first) != 0;
  }
  for (int i = 0; i < folder.count && !several; i++) *folder.at[i]->seed = '\0';
  for_each_alike(folder, by_shape, number_names);
  for_each_alike(folder, by_seed, split_seed);
}

/* The steps above have left each stream's entries together, and the streams in the order of their names. */
static void count_streams(range all) {
  for (int stream = 0; all.count > 0; stream++) {
    const range one = take_alike(&all, by_stream);
    for (int i = 0; i < one.count; i++) {
      one.at[i]->stream = stream;
      one.at[i]->stream_length = one.count;
    }
  }
}

/* A file that has lost its label follows the others of its stream, with the number that it has there. So do those with
 * the short label of lattiq 0.1.0, in a run that was resumed since. */
static void share_chain(range stream) {
  const entry *model = NULL;
  for (int i = 0; i < stream.count; i++)
    if (*stream.at[i]->chain && (!model || model->warmup < 0)) model = stream.at[i];
  for (int i = 0; i < stream.count && model; i++) {
    entry *e = stream.at[i];
    if (e->warmup >= 0 || e->number < 0) continue;
    e->chain = model->chain;
    e->key = model->key;
    e->warmup = model->warmup;
    if (!e->member.sequence) e->member.sequence = e->number;
  }
}

/* Files with one label, but for the warm-up, are one chain in any folders. Unlike links after the same update show that
 * they are not. Those stay apart, since taking turns between two chains would hide the autocorrelation of each. */
static void join_chain(range chain) {
  if (!*chain.at[0]->chain) return;
  int stream = chain.at[0]->stream;
  bool several = false;
  bool aligned = true;
  for (int i = 0; i < chain.count; i++) {
    const entry *e = chain.at[i];
    several |= e->stream != stream || e->warmup != chain.at[0]->warmup;
    aligned &= e->warmup >= 0;
    stream = MIN(stream, e->stream);
  }
  if (!several) return;
  for (int i = 0; i < chain.count; i++) {
    entry *e = chain.at[i];
    e->update = e->member.sequence + (aligned ? MIN(e->warmup, INT64_MAX - e->member.sequence) : 0);
  }
  sort(chain, by_update);
  for (int i = 1; i < chain.count; i++)
    if (by_update(chain.at[i - 1], chain.at[i]) == 0 && by_links(chain.at[i - 1], chain.at[i]) != 0) return;
  for (int i = 0; i < chain.count; i++) {
    chain.at[i]->stream = stream;
    chain.at[i]->number = chain.at[i]->update;
  }
}

/* ---- Copies ---- */

/* Of two entries of one stream with equal links. The 32 and 64 in the names of two conversions are no places in a
 * chain, which writes one format to one folder and repeats every bit. */
static bool is_rejected_trajectory(const entry *a, const entry *b) {
  return a->number != b->number && by_folder(a, b) == 0 &&
         (a->from_header || (by_bits(a, b) == 0 && strcmp(a->extension, b->extension) == 0));
}

/* Leave one entry for each place in the chain, and say how many places there are. */
static int drop_repeats(range stream) {
  const entry *kept = stream.at[0];
  int places = 1;
  for (int i = 0; i < stream.count; i++) {
    if (is_rejected_trajectory(kept, stream.at[i])) {
      kept = stream.at[i];
      places++;
    }
    stream.at[i]->original = kept->index;
  }
  return places;
}

/* Equal links count in one stream only: the one that has them most often, and else the longest. */
static void drop_copies(range same) {
  sort(same, by_place);
  const entry *best = same.at[0];
  int most = 0;
  for (range rest = same; rest.count > 0;) {
    const range stream = take_alike(&rest, by_stream);
    const int places = drop_repeats(stream);
    if (places > most || (places == most && stream.at[0]->stream_length > best->stream_length)) best = stream.at[0];
    most = MAX(most, places);
  }
  for (int i = 0; i < same.count; i++)
    if (same.at[i]->stream != best->stream) same.at[i]->original = best->index;
}

/* Streams of one file each are joined: they may be a chain with a folder for each of its configurations. */
static void list_originals(lq_roster *roster, range all) {
  range kept = { all.at, 0 };
  for (int i = 0; i < all.count; i++)
    if (all.at[i]->original == all.at[i]->index) kept.at[kept.count++] = all.at[i];
  sort(kept, by_place);
  bool was_single = false;
  for (int stream = -1; kept.count > 0;) {
    const range one = take_alike(&kept, by_stream);
    stream += !(was_single && one.count == 1);
    was_single = one.count == 1;
    for (int i = 0; i < one.count; i++) {
      roster->order[roster->count] = one.at[i]->index;
      roster->streams[roster->count++] = stream;
    }
  }
}

/* ---- Taking a member in ---- */

/* Where the endings of letters alone start, as in "config.10.lime.bak". */
static const char *find_extension(const char *name) {
  const char *extension = name + strlen(name);
  for (const char *c = extension; c > name && (*--c == '.' || g_ascii_isalpha(*c));)
    if (*c == '.') extension = c;
  return extension;
}

static char *put_text(char **room, const char *text, size_t length) {
  char *copy = memcpy(*room, text, length);
  *room += length + 1;
  return copy;
}

/* Set the key and the warm-up, and say how much of the label names the chain. That is none of it for a file with no
 * known place. */
static size_t read_own_label(entry *e, const char *label) {
  if (!(g_str_has_prefix(label, OWN_LABEL) || g_str_has_prefix(label, OWN_HMC_LABEL)) || !*e->seed) return 0;
  e->key = g_ascii_strtoull(e->seed, NULL, 10);
  const char *rest = strstr(label, WARMUP);
  if (rest) (void)g_ascii_string_to_signed(rest + strlen(WARMUP), 10, 0, INT64_MAX, &e->warmup, NULL);
  if (e->warmup < 0 && !e->member.sequence) return 0;
  return rest ? (size_t)(rest - label) : strlen(label);
}

static lq_status enter(entry *e, const lq_member *given, int index) {
  LQ_REQUIRE(given);
  *e = (entry){ .index = index, .links = index, .number = -1, .warmup = -1 };
  lq_member *member = &e->member;
  LQ_TRY(LQ_READ_STRUCT(member, given));
  LQ_REQUIRE(member->path);
  if (!(member->sites > 0) || !isfinite(member->plaquette)) member->sites = member->plaquette = 0;
  if (!isfinite(member->beta)) member->beta = 0;
  member->sequence = MAX(member->sequence, 0);

  const char *path = member->path;
  const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
  const char *label = member->label ? member->label : "";
  const char *seed = strstr(label, "seed ");
  seed = seed ? seed + strlen("seed ") : "";
  const size_t length = find_extension(name) - name;
  LQ_TRY(LQ_NEW_LOCAL(e->texts, 3 * strlen(path) + 2 * strlen(label) + 6));
  char *room = e->texts;
  member->path = put_text(&room, path, strlen(path));
  member->label = NULL;
  e->extension = member->path + (name - path) + length;
  e->folder = put_text(&room, path, name - path);
  e->stem = put_text(&room, name, length);
  e->seed = put_text(&room, seed, strspn(seed, DIGITS));
  e->chain = put_text(&room, label, read_own_label(e, label));
  e->shape = room;
  for (const char *c = e->stem; *c; c += MAX(1, strspn(c, DIGITS))) *room++ = g_ascii_isdigit(*c) ? '/' : *c;
  return LQ_OK;
}

lq_status lq_roster_new(const lq_member *const *members, int count, lq_roster **out) {
  LQ_REQUIRE(out);
  *out = NULL;
  LQ_REQUIRE(members);
  if (count < 1) return lq_fail(LQ_ERR_ARGUMENT, "an ensemble of %d files; give at least one", count);
  g_autoptr(lq_roster) roster = NULL;
  g_autofree entry **sorted = NULL;
  LQ_TRY(LQ_NEW_LOCAL(roster, 1));
  LQ_TRY(LQ_NEW_LOCAL(roster->entries, count));
  roster->given = count;
  LQ_TRY(LQ_NEW_LOCAL(roster->order, count));
  LQ_TRY(LQ_NEW_LOCAL(roster->streams, count));
  LQ_TRY(LQ_NEW_LOCAL(sorted, count));
  for (int i = 0; i < count; i++) {
    sorted[i] = &roster->entries[i];
    LQ_TRY(enter(sorted[i], members[i], i));
  }
  const range all = { sorted, count };
  find_equal_links(all);
  for_each_alike(all, by_folder, split_folder);
  count_streams(all);
  for_each_alike(all, by_stream, share_chain);
  for_each_alike(all, by_chain, join_chain);
  for_each_alike(all, by_links, drop_copies);
  list_originals(roster, all);
  *out = g_steal_pointer(&roster);
  return LQ_OK;
}

void lq_roster_free(lq_roster *roster) {
  if (!roster) return;
  for (int i = 0; i < roster->given; i++) g_free(roster->entries[i].texts);
  g_free(roster->entries);
  g_free(roster->order);
  g_free(roster->streams);
  g_free(roster);
}

int lq_roster_count(const lq_roster *roster) { return roster ? roster->count : 0; }
const int *lq_roster_order(const lq_roster *roster) { return roster ? roster->order : NULL; }
const int *lq_roster_streams(const lq_roster *roster) { return roster ? roster->streams : NULL; }

int lq_roster_original(const lq_roster *roster, int member) {
  return roster && member >= 0 && member < roster->given ? roster->entries[member].original : -1;
}
