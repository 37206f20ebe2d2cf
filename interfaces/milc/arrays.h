/* MILC's arrays as layouts, and new fields from them. */
#ifndef LQ_MILC_ARRAYS_H
#define LQ_MILC_ARRAYS_H

#include "session.h"

/* 32 or 64, for MILC's 1 or 2. */
int milc_bits(int precision);

lq_gauge *milc_gauge_new(void);
lq_gauge *milc_gauge_from(const lq_layout *layout, const void *array);

/* milc.links or milc.momenta, in this precision. */
lq_layout milc_layout(lq_layout layout, int precision);

/* For staggered links, whatever signs they hold. An operator multiplies by the standard signs, so this does too, and
 * the two cancel. */
lq_layout milc_staggered_layout(int precision);

lq_field *milc_field_new(int spins, lq_sites sites, int batch);

/* Each vector of the batch has an array of all sites. `scale` is that of lq_layout. */
void milc_field_import(lq_field *field, int precision, double scale, const void *const *arrays);
void milc_field_export(const lq_field *field, int precision, double scale, void *const *arrays);

/* An operator that adds no boundary phase. */
lq_operator *milc_operator_new(lq_gauge *gauge, lq_action action, double mass);

#endif
