/* A cascade's model: the NCV records and the programs compiled from them, in one block of memory
 * that is copied whole to a GPU. */
#ifndef CVG_CASCADE_MODEL_H
#define CVG_CASCADE_MODEL_H

#include "cascade/scan.h"

enum {

    CVG_MAX_TREES = UINT16_MAX, /* the width of HaarStage64's fields */
    CVG_MAX_NODES = 1 << 20,
    CVG_MAX_RECTS = 3 /* in a node */
};

/* Records that a reader has allocated, each array with malloc. */
void cvg_records_free(cvg_haar_records *records);

/* Reads new-format XML. The records need freeing also after a failure, and checking. */
cvg_status cvg_read_xml_records(const char *text, size_t size, cvg_haar_records *records);

/* Refuses what could make a scan loop, read outside its window or compare a NaN. */
cvg_status cvg_records_check(const cvg_haar_records *records);

typedef struct cvg_model {
    cvg_haar_records records;
    cvg_program programs[2];
} cvg_model;

size_t cvg_model_bytes(const cvg_haar_records *records);

/* Fills `memory`, which is aligned to 16 bytes, from checked records. */
cvg_status cvg_model_compile(const cvg_haar_records *records, void *memory, cvg_model *model);

/* The same model, in a copy of its memory. */
cvg_model cvg_model_moved(const cvg_model *model, void *copy);

#endif
