/* FileStorage overflows the stack on deep nesting, and can crash on a file that ends in a tag. So a
 * document's outline is checked before it is parsed. */
#ifndef CVG_DETECT_OUTLINE_H
#define CVG_DETECT_OUTLINE_H

#include <cvgpu/status.h>

/* The text ends in a null. This also blanks the comments, and what follows the outermost tag: they
 * may hold any bytes. */
cvg_status cvg_check_xml_outline(char *text, const char *end);

/* This also blanks what follows the first document: FileStorage may never return from it. */
cvg_status cvg_check_yaml_outline(char *text);

cvg_status cvg_check_json_outline(const char *text);

/* FileStorage never returns from base64 data whose header names no type. */
cvg_status cvg_check_base64_headers(const char *text);

#endif
