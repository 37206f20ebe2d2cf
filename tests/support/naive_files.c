#include "tests/support/naive_files.h"

#include <zlib.h>

const naive_style naive_styles[NAIVE_STYLES] = {
  { .format = LQ_FORMAT_MILC, .precision = 32 },
  { .format = LQ_FORMAT_NERSC, .precision = 32, .big_endian = true },
  { .format = LQ_FORMAT_NERSC, .precision = 64, .big_endian = true },
  { .format = LQ_FORMAT_ILDG, .precision = 32, .big_endian = true },
  { .format = LQ_FORMAT_ILDG, .precision = 64, .big_endian = true },
  { .format = LQ_FORMAT_SCIDAC, .precision = 32, .big_endian = true },
  { .format = LQ_FORMAT_SCIDAC, .precision = 64, .big_endian = true },
  { .format = LQ_FORMAT_OPENQCD, .precision = 64 },
  { .format = LQ_FORMAT_DDALPHAAMG, .precision = 64 },
};

static void append_number(GString *out, const void *number, size_t bytes, bool big_endian) {
  const bool swap = big_endian != (G_BYTE_ORDER == G_BIG_ENDIAN);
  for (size_t i = 0; i < bytes; i++) g_string_append_c(out, ((const char *)number)[swap ? bytes - 1 - i : i]);
}

static void append_word(GString *out, uint32_t word, bool big_endian) { append_number(out, &word, 4, big_endian); }

void naive_append_real(GString *out, double value, int precision, bool big_endian) {
  const float narrow = (float)value;
  append_number(out, precision == 32 ? (const void *)&narrow : &value, (size_t)precision / 8, big_endian);
}

static void append_link(GString *out, naive_matrix link, naive_style style) {
  for (int i = 0; i < (style.two_rows ? 6 : 9); i++) {
    naive_append_real(out, creal(link.e[i]), style.precision, style.big_endian);
    naive_append_real(out, cimag(link.e[i]), style.precision, style.big_endian);
  }
}

static void append_hirep_links(GString *out, const naive_gauge *gauge, naive_style style) {
  const int *size = gauge->size;
  for (int t = 0; t < size[3]; t++)
    for (int x = 0; x < size[0]; x++)
      for (int y = 0; y < size[1]; y++)
        for (int z = 0; z < size[2]; z++)
          for (const char *mu = "3012"; *mu; mu++)
            append_link(out, naive_link(gauge, (naive_point){ { x, y, z, t } }, *mu - '0'), style);
}

static void append_openqcd_links(GString *out, const naive_gauge *gauge, naive_style style) {
  const int *size = gauge->size;
  const int turned[4] = { size[2], size[1], size[0], size[3] };
  for (size_t i = 0; i < naive_volume(size); i++) {
    const naive_point zyxt = naive_point_of(turned, i);
    const naive_point point = { { zyxt.x[2], zyxt.x[1], zyxt.x[0], zyxt.x[3] } };
    for (int k = 0; k < 4 && naive_covers(LQ_SITES_ODD, point); k++) {
      const int mu = (const int[]){ 3, 0, 1, 2 }[k];
      append_link(out, naive_link(gauge, point, mu), style);
      append_link(out, naive_link(gauge, naive_step(point, mu, -1), mu), style);
    }
  }
}

GString *naive_file_links(const naive_gauge *gauge, naive_style style) {
  GString *out = g_string_new(NULL);
  const size_t volume = naive_volume(gauge->size);
  if (style.format == LQ_FORMAT_OPENQCD) append_openqcd_links(out, gauge, style);
  if (style.format == LQ_FORMAT_HIREP) append_hirep_links(out, gauge, style);
  for (size_t i = 0; i < volume && style.format != LQ_FORMAT_OPENQCD && style.format != LQ_FORMAT_HIREP; i++)
    for (size_t k = 0; k < 4; k++)
      append_link(
        out,
        gauge->links[4 * (style.backwards ? volume - 1 - i : i) + (style.format == LQ_FORMAT_DDALPHAAMG ? 3 - k : k)],
        style);
  return out;
}

static uint32_t word_of(const GString *data, size_t number, bool big_endian) {
  uint32_t word = 0;
  for (size_t i = 0; i < 4; i++) word |= (uint32_t)(uint8_t)data->str[4 * number + i] << 8 * (big_endian ? 3 - i : i);
  return word;
}

static void rotxor(uint32_t sums[2], uint32_t word, size_t number) {
  for (int i = 0; i < 2; i++) {
    const uint64_t wide = (uint64_t)word << number % (i ? 31 : 29);
    sums[i] ^= (uint32_t)wide | (uint32_t)(wide >> 32);
  }
}

static double plaquette_of(const naive_gauge *gauge) {
  long double sum = 0;
  for (size_t site = 0; site < naive_volume(gauge->size); site++)
    for (int mu = 1; mu <= 4; mu++)
      for (int nu = 1; nu < mu; nu++)
        sum += creal(
          naive_trace(naive_path(gauge, naive_point_of(gauge->size, site), (const int[]){ mu, nu, -mu, -nu, 0 })));
  return (double)(sum / 18 / naive_volume(gauge->size));
}

static void milc_header(GString *file, const naive_gauge *gauge, naive_style style, const GString *links) {
  const char stamp[64] = "Wed Oct 10 14:27:08 2001";
  uint32_t sums[2] = { 0, 0 };
  for (size_t i = 0; i < links->len / 4; i++) rotxor(sums, word_of(links, i, style.big_endian), i);
  append_word(file, 20103, style.big_endian);
  for (int mu = 0; mu < 4; mu++) append_word(file, (uint32_t)gauge->size[mu], style.big_endian);
  g_string_append_len(file, stamp, sizeof stamp);
  append_word(file, style.backwards, style.big_endian);
  for (size_t site = naive_volume(gauge->size); style.backwards && site-- > 0;)
    append_word(file, (uint32_t)site, style.big_endian);
  for (int i = 0; i < 2; i++) append_word(file, sums[i], style.big_endian);
}

static void nersc_header(GString *file, const naive_gauge *gauge, naive_style style, const GString *links) {
  uint32_t sum = 0;
  double trace = 0;
  const size_t count = 4 * naive_volume(gauge->size);
  for (size_t i = 0; i < links->len / 4; i++) sum += word_of(links, i, style.big_endian);
  for (size_t i = 0; i < count; i++) trace += creal(naive_trace(gauge->links[i])) / 3 / (double)count;
  g_string_append_printf(file, "BEGIN_HEADER\nDATATYPE = 4D_SU3_GAUGE%s\n", style.two_rows ? "" : "_3x3");
  for (int mu = 0; mu < 4; mu++) g_string_append_printf(file, "DIMENSION_%d = %d\n", mu + 1, gauge->size[mu]);
  g_string_append_printf(
    file, "CHECKSUM = %08x\nPLAQUETTE = %.7f\nLINK_TRACE = %.7f\nFLOATING_POINT = IEEE%d%s\nEND_HEADER\n", sum,
    plaquette_of(gauge), trace, style.precision, style.big_endian ? "BIG" : "LITTLE");
}

static void bare_header(GString *file, const naive_gauge *gauge, naive_style style) {
  const bool hirep = style.format == LQ_FORMAT_HIREP;
  if (hirep) append_word(file, 3, true);
  for (const char *mu = style.format == LQ_FORMAT_DDALPHAAMG ? "3210" : "3012"; *mu; mu++)
    append_word(file, (uint32_t)gauge->size[*mu - '0'], style.big_endian);
  naive_append_real(file, (hirep ? 1 : 3) * plaquette_of(gauge), 64, style.big_endian);
}

void naive_append_record(GString *file, const char *type, const char *payload, size_t bytes) {
  char name[128] = "";
  g_strlcpy(name, type, sizeof name);
  for (int i = 0; i < 4; i++)
    append_word(file, (const uint32_t[]){ 0x456789AB, 0x00018000, 0, (uint32_t)bytes }[i], true);
  g_string_append_len(file, name, sizeof name);
  g_string_append_len(file, payload, (gssize)bytes);
  while (file->len % 8) g_string_append_c(file, 0);
}

void naive_append_text(GString *file, const char *type, const char *text) {
  naive_append_record(file, type, text, strlen(text));
}

char *naive_scidac_sums(const GString *data, size_t site_bytes) {
  uint32_t sums[2] = { 0, 0 };
  for (size_t site = 0; site < data->len / site_bytes; site++)
    rotxor(sums, (uint32_t)crc32(0, (const uint8_t *)data->str + site * site_bytes, (unsigned)site_bytes), site);
  return g_strdup_printf("<suma>%x</suma><sumb>%x</sumb>", sums[0], sums[1]);
}

static void lime_file(GString *file, const naive_gauge *gauge, naive_style style, const GString *links) {
  const int *n = gauge->size;
  const bool ildg = style.format == LQ_FORMAT_ILDG;
  g_autofree char *xml =
    ildg
      ? g_strdup_printf("\n<ildgFormat a=\"><field>su3gauge</field><precision> %d </precision><lx>%d</lx><ly>%d</ly>"
                        "<lz>%d</lz><lt>%d</lt>%s</ildgFormat>",
                        style.precision, n[0], n[1], n[2], n[3], style.two_rows ? "<rows>2</rows>" : "")
      : g_strdup_printf("<scidacFile><dims>%d %d %d %d </dims><volfmt>0</volfmt></scidacFile>", n[0], n[1], n[2], n[3]);
  g_autofree char *sums = naive_scidac_sums(links, links->len / naive_volume(n));
  naive_append_text(file, ildg ? "ildg-format" : "scidac-private-file-xml", xml);
  naive_append_record(file, ildg ? "ildg-binary-data" : "scidac-binary-data", links->str, links->len);
  naive_append_text(file, "some-other-record", "free text");
  naive_append_text(file, "scidac-checksum", sums);
}

GString *naive_file(const naive_gauge *gauge, naive_style style) {
  g_autoptr(GString) links = naive_file_links(gauge, style);
  GString *file = g_string_new(NULL);
  if (style.format == LQ_FORMAT_ILDG || style.format == LQ_FORMAT_SCIDAC) {
    lime_file(file, gauge, style, links);
    return file;
  }
  if (style.format == LQ_FORMAT_MILC)
    milc_header(file, gauge, style, links);
  else if (style.format == LQ_FORMAT_NERSC)
    nersc_header(file, gauge, style, links);
  else
    bare_header(file, gauge, style);
  return g_string_append_len(file, links->str, (gssize)links->len);
}

void naive_round(naive_gauge *gauge, int precision) {
  double *values = (double *)gauge->links;
  for (size_t i = 0; precision == 32 && i < 72 * naive_volume(gauge->size); i++) values[i] = (float)values[i];
}

gssize naive_find(const GString *file, const char *text) {
  const char *found = memmem(file->str, file->len, text, strlen(text));
  return found ? found - file->str : -1;
}

void naive_replace(GString *file, const char *text, const char *other) {
  const gssize at = naive_find(file, text);
  if (AT_MOST(at < 0, 0, "the file lacks '%s'", text))
    g_string_insert(g_string_erase(file, at, (gssize)strlen(text)), at, other);
}

lq_status naive_read(const scratch *place, const GString *file, lq_read_options options, lq_gauge **out,
                     lq_file_info *info) {
  g_autoptr(lq_gauge) unwanted = NULL;
  scratch_put(place->path, file);
  return lq_gauge_read(test_context(), place->path, &options, out ? out : &unwanted, info);
}

lq_status naive_random_grid(GRand *random, const int size[4], lq_context **out) {
  lq_context_options options = LQ_INIT(lq_context_options);
  const int count = lq_context_rank_count(test_context());
  *out = NULL;
  for (int attempt = 0; attempt < 10000; attempt++) {
    int product = 1;
    for (int mu = 0; mu < 4; mu++) {
      options.ranks[mu] = g_rand_int_range(random, 1, count + 1);
      product *= size[mu] % (options.ranks[mu] * (mu == 0 ? 2 : 1)) == 0 ? options.ranks[mu] : 0;
    }
    if (product == count) return lq_context_new(&options, out);
  }
  return LQ_OK;
}
