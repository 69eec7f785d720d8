/* What stands for the pixels beyond an image's edge. */
#ifndef CVGPU_BORDER_H
#define CVGPU_BORDER_H

/* The numbers are those of cv::BorderTypes. */
typedef enum cvg_border {
    CVG_BORDER_CONSTANT,   /* vvv|abcd */
    CVG_BORDER_REPLICATE,  /* aaa|abcd */
    CVG_BORDER_REFLECT,    /* cba|abcd */
    CVG_BORDER_WRAP,       /* bcd|abcd */
    CVG_BORDER_REFLECT_101 /* dcb|abcd */
} cvg_border;

#endif
