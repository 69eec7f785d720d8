/* Statuses. The library never prints, exits or throws: a call that can fail returns a status. */
#ifndef CVGPU_STATUS_H
#define CVGPU_STATUS_H

#include "api.h"

CVG_BEGIN_C

typedef enum cvg_status {
    CVG_OK = 0,
    CVG_ERROR_ARGUMENT = 1, /* a null, malformed or mismatched argument */
    CVG_ERROR_LIMIT = 2,    /* well-formed input past a documented limit */
    CVG_ERROR_MEMORY = 3,   /* host or device memory ran out */
    CVG_ERROR_DEVICE = 4,   /* no such GPU, or memory or a stream of another device */
    CVG_ERROR_FILE = 5,     /* a file cannot be read or written */
    CVG_ERROR_FORMAT = 6,   /* a model is damaged, or of a kind that is not accepted */
    CVG_ERROR_CUDA = 7,     /* the CUDA runtime failed */
    CVG_ERROR_OPENCV = 8    /* OpenCV failed */
} cvg_status;

/* Why the latest failing call of this thread failed. Valid until its next failure; never null. */
CVG_API const char *cvg_last_error(void);

CVG_END_C

#endif
