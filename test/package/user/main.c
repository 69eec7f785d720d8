/* A user's C99 program: it prints the sums of three neighbours. */
#include <stdio.h>

#include <cvgpu/cvgpu.h>

int main(void)
{
    unsigned char pixels[] = {1, 2, 4, 8};
    const cvg_filter_params params = cvg_filter_defaults(CVG_8U, 1);
    const cvg_kernel sum = cvg_kernel_box(3, 1, false);
    cvg_filter *filter = NULL;
    cvg_mat row;
    const int failed = cvg_mat_wrap(pixels, 0, 1, 4, CVG_8U, 1, CVG_MEMORY_HOST, &row) ||
                       cvg_filter_create(&params, &sum, 1, &filter) ||
                       cvg_filter_apply(filter, &row, &row, NULL);
    if (failed)
        fprintf(stderr, "%s\n", cvg_last_error());
    else
        printf("%d %d %d %d\n", pixels[0], pixels[1], pixels[2], pixels[3]);
    cvg_filter_destroy(filter);
    return failed;
}
