/* The XML in LIME records. Real files hold XML that no parser accepts, so the elements are only searched for. */
#ifndef LQ_CORE_IO_XML_H
#define LQ_CORE_IO_XML_H

#include "core/io/input.h"

#define LQ_XML_DECLARATION "<?xml version=\"1.0\" encoding=\"UTF-8\"?>"

/* The elements of a text by their names, which are taken without a namespace prefix. */
typedef GTree lq_xml;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(lq_xml, g_tree_unref)

/* Comments and CDATA sections hold no elements. @p text need not be UTF-8, and may be NULL for none. */
lq_status lq_xml_search(const char *text, lq_xml **out);

/* What stands in the first element of this name before any other tag, unescaped and without outer blanks; or NULL. */
const char *lq_xml_text(const lq_xml *xml, const char *name);

/* Leaves @p out alone where there is no such element, and refuses one that is no integer. */
lq_status lq_xml_integer(const lq_input *input, const lq_xml *xml, const char *name, int *out);

/* A user's text, made safe to stand in an element. */
char *lq_xml_escape(const char *text);

#endif
