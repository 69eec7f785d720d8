/* Allocating mats and freeing them. */
#include "core/context.h"
#include "core/cuda_seam.h"
#include "core/device.h"
#include "core/mat.h"
#include "core/status.h"

static cvg_status allocate_with_runtime(cvg_mat *mat)
{
    CVG_TRY(cvg_from_cuda(cvg_cuda_allocate(mat), "allocating a mat"));
    const cvg_status status = cvg_from_opencv(cvg_opencv_adopt(mat), "allocating a mat");
    if (status == CVG_OK)
        *cvg_owner_origin(mat->owner) = (cvg_origin){.allocation = mat->data, mat->memory};
    else
        cvg_cuda_free(mat->data, mat->memory);
    return status;
}

static cvg_status allocate_with_opencv(cvg_mat *mat)
{
    const cvg_status status = cvg_opencv_allocate(mat);
    if (status != CVG_OK && mat->memory != CVG_MEMORY_HOST)
        cvg_cuda_forget_error();
    return cvg_from_opencv(status, "allocating a mat");
}

static cvg_status allocate_in_context(cvg_mat *mat)
{
    const int mode = cvg_cuda_relax_capture();
    const cvg_status status =
        cvg_opencv_has_cuda() ? allocate_with_opencv(mat) : allocate_with_runtime(mat);
    cvg_cuda_restore_capture(mode);
    CVG_TRY(status);
    /* A GPU that the kernels do not load on has no witness, but its memory still serves. */
    cvg_context context = {.device = cvg_cuda_context_gpu()};
    if (cvg_cuda_describe_context(&context))
        cvg_cuda_forget_error();
    else
        cvg_owner_origin(mat->owner)->context = context;
    return CVG_OK;
}

static cvg_status allocate(const cvg_mat *shape, bool has_context, cvg_mat *mat)
{
    cvg_mat made = cvg_mat_laid_out(shape, nullptr);
    CVG_TRY(cvg_mat_check_shape("mat", &made));
    const bool pageable = made.memory == CVG_MEMORY_HOST;
    bool entered = false;
    if (!pageable && !has_context) {
        int gpu;
        CVG_TRY(cvg_gpu_for_memory(&gpu));
        CVG_TRY(cvg_enter_device(gpu, &entered));
    }
    const cvg_status status = pageable ? allocate_with_opencv(&made) : allocate_in_context(&made);
    cvg_leave(entered);
    if (status == CVG_OK)
        *mat = made;
    return status;
}

cvg_status cvg_mat_allocate(const cvg_mat *shape, cvg_mat *mat)
{
    return allocate(shape, true, mat);
}

cvg_status cvg_mat_create(int rows, int cols, cvg_depth depth, int channels, cvg_memory memory,
                          cvg_mat *mat)
{
    CVG_REQUIRE(mat);
    return allocate(
        &(cvg_mat){
            .rows = rows, .cols = cols, .depth = depth, .channels = channels, .memory = memory},
        false, mat);
}

cvg_status cvg_mat_check_alive(const char *name, const cvg_mat *mat, uint64_t entered_id)
{
    if (!mat->data || !mat->owner || mat->memory == CVG_MEMORY_HOST)
        return CVG_OK;
    const cvg_context *const context = &cvg_owner_origin(mat->owner)->context;
    return context->id == entered_id ? CVG_OK : cvg_context_check(context, name);
}

static void free_owner(cvg_owner *owner)
{
    const cvg_origin origin = *cvg_owner_origin(owner);
    if (!origin.context.id && !origin.allocation && !cvg_owner_frees_with_cuda(owner)) {
        cvg_owner_delete(owner, false);
        return;
    }
    bool entered;
    if (cvg_forked_from_cuda() || !cvg_try_to_enter(&origin.context, &entered)) {
        cvg_owner_delete(owner, true);
        return;
    }
    const int mode = cvg_cuda_relax_capture();
    if (origin.allocation)
        cvg_cuda_free(origin.allocation, origin.memory);
    cvg_owner_delete(owner, false);
    cvg_cuda_restore_capture(mode);
    cvg_leave(entered);
}

void cvg_mat_release(cvg_mat *mat)
{
    if (!mat)
        return;
    if (cvg_owner_drop(mat->owner))
        free_owner(mat->owner);
    *mat = (cvg_mat){};
}
