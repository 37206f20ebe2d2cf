/* Quark sources: see lq_source_desc. A bin is a slice of field[0], and an item a slot. */
#ifndef LQ_SITE_SOURCE_H
#define LQ_SITE_SOURCE_H

#include "site/kernel/site.h"
#include "site/math/random.h"
#include "site/math/spin.h"

enum { SOURCE_FIRST = 4, SOURCE_WALL, SOURCE_NOISE, SOURCE_SEED }; /* words, after the source's place */

LQ_KERNEL(quark_source) {
  const lq_format *format = &c.fixed->field[0];
  const int *word = c.args->word;
  const lq_site site = lq_site_of_slot(c, c.args->parity[0], item);
  int value = bin % format->flavours == 0;
  LQ_UNROLL
  for (int mu = 0; mu < 4; mu++)
    if (c.args->origin[mu] + site.x[mu] != word[mu] && (mu == 3 || !word[SOURCE_WALL])) value = 0;
  if (value && word[SOURCE_NOISE]) {
    const lq_random stream =
      lq_random_at(lq_words_join(word + SOURCE_SEED), LQ_RANDOM_NOISE, lq_site_global_number(c, site), 0);
    if (lq_random_draw(stream, 0).word[0] & 1) value = -1;
  }
  const int component = word[SOURCE_FIRST] + bin / format->flavours;
  lq_cplx v[4 * LQ_MAX_COLOURS];
  LQ_UNROLL_FIXED
  for (int i = 0; i < format->pairs; i++) v[i] = lq_constant(i == component ? value : 0, 0);
  lq_store(v, format->pairs, c, 0, item, bin);
}

#endif
