#include "reliability/suites.h"

static void add_suites(void)
{
    add_job_suite();
    add_argument_suite();
    add_allocation_suite();
#ifdef WITH_CUDA_TESTS
    add_kernel_suite();
    add_queue_suite();
#endif
    add_thread_suite();
    add_size_suite();
    add_soak_suite();
}

int main(void)
{
    watch_opencv();
    describe_jobs();
    return run_tests(add_suites);
}
