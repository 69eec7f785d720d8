/* XML from a user's file, through FileStorage. */
#ifndef CVG_CASCADE_XML_DOCUMENT_H
#define CVG_CASCADE_XML_DOCUMENT_H

#include "opencv/seam.h"

/* Calls `read` on the contents of <opencv_storage> and returns its status. */
cvg_status cvg_xml_read(const char *text, size_t size,
                        cvg_status (*read)(void *context, const cvg_element *root), void *context);

/* Never null: a missing element has no items, no text and no number. */
const cvg_element *cvg_xml_child(const cvg_element *parent, const char *name);

/* Fails, naming `what`, unless the element is a whole number in the range. */
cvg_status cvg_xml_int(const cvg_element *element, const char *what, int low, int high, int *value);

#endif
