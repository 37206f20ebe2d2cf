/* The inside of a fermion field: one array for each parity that it covers. A coarse field has two spins, and on a
 * lattice without parities all its sites are in part[0]. */
#ifndef LQ_CORE_FIELD_H
#define LQ_CORE_FIELD_H

#include "core/field/array.h"

struct lq_field {
  lq_lattice *lattice;
  lq_backend *backend;
  lq_field_shape shape; /* with no defaults left */
  lq_array part[2];
};

/* A zeroed field of a complete and valid shape. */
lq_status lq_field_create(lq_lattice *lattice, lq_backend *backend, const lq_field_shape *shape, lq_field **out);

/* The same, like @p model but for its sites and precision. */
lq_status lq_field_create_like(const lq_field *model, lq_sites sites, int precision, lq_field **out);

/* One parity of a field, as a field that borrows its memory. It is not freed. */
lq_field lq_field_parity(const lq_field *field, lq_sites parity);

enum { LQ_PRECISIONS = 3 };
static inline int lq_precision_index(int precision) { return precision == 64 ? 0 : precision == 32 ? 1 : 2; }

/* Refuse bits that no field can have. @p what is their name, such as "the halo precision". */
lq_status lq_precision_check(int precision, const char *what);

/* What lq_fields_match() lets differ. */
enum { LQ_ANY_SITES = 1, LQ_ANY_PRECISION = 2, LQ_ANY_BATCH = 4, LQ_ANY_LS = 8 };

/* Refuse two fields of different lattices or shapes, in the name of @p caller. */
lq_status lq_fields_match(const lq_field *a, const lq_field *b, unsigned may_differ, const char *caller);

#endif
