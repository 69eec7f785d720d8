#include "reliability/queued_work.h"

#include <time.h>

warm_job warm_up(int index, cudaStream_t borrowed)
{
    cvg_stream *stream = borrowed ? nullptr : open_stream();
    if (borrowed)
        EXPECT_OK("a stream", cvg_stream_wrap(test_device, borrowed, &stream));
    warm_job warm = {open_job(index), stream,
                     make_input(&jobs[index], test_frame, 0, CVG_MEMORY_DEVICE),
                     .next = make_input(&jobs[index], test_frame, 2, CVG_MEMORY_DEVICE)};
    run_job(&warm.opened, &warm.next, &warm.out, warm.stream);
    warm.next_digest = digest_of(&warm.opened, &warm.out, warm.stream);
    run_job(&warm.opened, &warm.first, &warm.out, warm.stream);
    warm.first_digest = digest_of(&warm.opened, &warm.out, warm.stream);
    EXPECT(warm.first_digest != warm.next_digest, "%s: two scenes have one result",
           warm.opened.name);
    return warm;
}

void finish(warm_job *warm)
{
    cvg_stream_destroy(warm->stream);
    release_results(&warm->out);
    cvg_mat_release(&warm->first);
    cvg_mat_release(&warm->next);
    close_job(&warm->opened);
}

atomic_bool gate_is_open, gate_gave_way, gate_was_passed;

static void CUDART_CB stand_at_gate(void *unused)
{
    (void)unused;
    const struct timespec nap = {0, 200000};
    for (int naps = 0; !gate_is_open && naps < 10000; naps++)
        nanosleep(&nap, NULL);
    gate_gave_way = !gate_is_open;
    nanosleep(&nap, NULL); /* so that waiting for something else is not enough */
    gate_was_passed = true;
}

void open_gate(void)
{
    gate_is_open = true;
    before_wait = NULL;
}

void close_gate(const warm_job *warm)
{
    gate_is_open = gate_gave_way = gate_was_passed = false;
    EXPECT_CUDA(warm->opened.name,
                cudaLaunchHostFunc(cvg_stream_cuda(warm->stream), stand_at_gate, NULL));
    before_wait = open_gate;
}

void begin_capture(const warm_job *warm)
{
    EXPECT_CUDA(warm->opened.name,
                cudaStreamBeginCapture(cvg_stream_cuda(warm->stream), cudaStreamCaptureModeGlobal));
}

cudaGraphExec_t end_capture(const warm_job *warm, cvg_status status)
{
    const char *const name = warm->opened.name;
    cudaGraph_t graph = NULL;
    cudaGraphExec_t replay = NULL;
    const cudaError_t capture = cudaStreamEndCapture(cvg_stream_cuda(warm->stream), &graph);
    EXPECT(status == CVG_OK, "%s, in a capture: %s", name, cvg_last_error());
    EXPECT_CUDA(name, capture);
    EXPECT_CUDA(name, cudaGraphInstantiateWithFlags(&replay, graph, 0));
    EXPECT_CUDA(name, cudaGraphDestroy(graph));
    return replay;
}

uint64_t digest_of_replay(warm_job *warm, cudaGraphExec_t replay)
{
    EXPECT_CUDA(warm->opened.name, cudaGraphLaunch(replay, cvg_stream_cuda(warm->stream)));
    return digest_of(&warm->opened, &warm->out, warm->stream);
}
