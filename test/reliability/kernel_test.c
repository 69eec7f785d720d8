/* What the table's jobs launch. */
#include <stdio.h>
#include <stdlib.h>

#include "reliability/suites.h"

enum { SHARED_BYTES_OF_SM_75 = 64 * 1024 };

/* A mangled name starts with the length of the function's own name, which all instances of a
 * template have in common. */
static size_t length_without_arguments(const char *mangled)
{
    char *name;
    const long length = strtol(mangled + strcspn(mangled, "0123456789"), &name, 10);
    return (size_t)(name - mangled + length);
}

static bool some_instance_ran(const char *mangled)
{
    for (int i = 0; i < kernel_count; i++)
        if (kernel_records[i].launches &&
            !strncmp(kernel_records[i].mangled_name, mangled, length_without_arguments(mangled)))
            return true;
    return false;
}

static void record_job(int index)
{
    job opened = open_job(index);
    for (int scene = 0; scene < 2; scene++) {
        cvg_mat in = make_input(&opened, test_frame, scene, test_memory);
        recording_launches = true;
        expected_digest(&opened, &in);
        recording_launches = false;
        cvg_mat_release(&in);
    }
    close_job(&opened);
}

START_TEST(the_jobs_reach_every_kernel_and_each_fits_sm_75)
{
    for (int index = 0; index < job_count; index++)
        record_job(index);
    int instances = 0;
    int launched = 0;
    size_t most = 0;
    for (const kernel_record *kernel = kernel_records; kernel < kernel_records + kernel_count;
         kernel++) {
        if (strstr(kernel->mangled_name, "probe_kernel")) /* only ever asked about */
            continue;
        EXPECT(some_instance_ran(kernel->mangled_name), "no job launches %s", kernel->mangled_name);
        EXPECT(kernel->most_shared_bytes <= SHARED_BYTES_OF_SM_75,
               "%s takes %zu bytes of shared memory", kernel->mangled_name,
               kernel->most_shared_bytes);
        if (!kernel->launches)
            printf("kernels: no job launches the instance %s\n", kernel->mangled_name);
        instances++;
        launched += kernel->launches > 0;
        most = kernel->most_shared_bytes > most ? kernel->most_shared_bytes : most;
    }
    ck_assert_int_gt(launched, 0);
    printf("kernels: %d of %d instances launched, with at most %zu bytes of shared memory\n",
           launched, instances, most);
}
END_TEST

void add_kernel_suite(void)
{
    start_suite("kernels");
    add_test(ON_GPU, the_jobs_reach_every_kernel_and_each_fits_sm_75, 1);
}
