/* The table itself. The GPU case is the small run for compute-sanitizer. */
#include "reliability/suites.h"

/* The other suites could not tell a stale or empty result from a right one without this. */
START_TEST(each_scene_has_a_result_of_its_own)
{
    job opened = open_job(_i);
    uint64_t digests[SCENES];
    for (int scene = 0; scene < SCENES; scene++) {
        cvg_mat in = make_input(&opened, usual_frame, scene, test_memory);
        digests[scene] = expected_digest(&opened, &in);
        for (int earlier = 0; earlier < scene; earlier++)
            EXPECT(digests[earlier] != digests[scene], "%s: scenes %d and %d have one result",
                   opened.name, earlier, scene);
        cvg_mat_release(&in);
    }
    close_job(&opened);
}
END_TEST

static void expect_alike(const job *opened, int scene, results *on_gpu, results *on_cpu)
{
    for (int i = 0; i < opened->lists; i++) {
        const cvg_box *boxes[2];
        size_t counts[2];
        EXPECT_OK(opened->name, cvg_detections_fetch(on_gpu->found[i], &boxes[0], &counts[0]));
        EXPECT_OK(opened->name, cvg_detections_fetch(on_cpu->found[i], &boxes[1], &counts[1]));
        EXPECT(same_boxes(boxes[0], counts[0], boxes[1], counts[1], 1e-2),
               "%s, scene %d: the GPU's %zu boxes are not the CPU's %zu", opened->name, scene,
               counts[0], counts[1]);
    }
    for (int i = 0; i < MOST_OUTPUTS && on_cpu->mats[i].data; i++) {
        cvg_mat host = {0};
        EXPECT_OK(opened->name, cvg_mat_download(&on_gpu->mats[i], &host, NULL));
        const double difference = largest_difference(&host, &on_cpu->mats[i]);
        EXPECT(difference <= opened->tolerance, "%s, scene %d: output %d is %g from the CPU's",
               opened->name, scene, i, difference);
        cvg_mat_release(&host);
    }
}

/* A threshold that no window's score is near, so that rounding cannot change the boxes. */
static double clear_threshold(job detector, const cvg_mat *in)
{
    const double margin = 1e-4;
    uint64_t digest = expected_digest(&detector, in);
    for (uint64_t lower = ~digest; digest != lower;) {
        lower = digest;
        detector.hog_scan.threshold += 2 * margin;
        digest = expected_digest(&detector, in);
    }
    return detector.hog_scan.threshold - margin;
}

START_TEST(the_gpu_agrees_with_the_cpu)
{
    job gpu_job = open_job(_i);
    job cpu_job = jobs[_i];
    EXPECT_OK(cpu_job.name, try_open_job(&cpu_job, CVG_DEVICE_CPU));
    const cvg_memory memories[SCENES] = {CVG_MEMORY_DEVICE, CVG_MEMORY_DEVICE, CVG_MEMORY_PINNED,
                                         CVG_MEMORY_HOST};
    for (int scene = 0; scene < (gpu_job.minor ? 2 : SCENES); scene++) {
        cvg_mat in = make_input(&gpu_job, usual_frame, scene, memories[scene]);
        cvg_mat host = make_input(&cpu_job, usual_frame, scene, CVG_MEMORY_HOST);
        results on_gpu = {0};
        results on_cpu = {0};
        if (cpu_job.needs == DETECTOR)
            gpu_job.hog_scan.threshold = cpu_job.hog_scan.threshold =
                clear_threshold(cpu_job, &host);
        run_job(&gpu_job, &in, &on_gpu, NULL);
        run_job(&cpu_job, &host, &on_cpu, NULL);
        expect_alike(&gpu_job, scene, &on_gpu, &on_cpu);
        release_results(&on_gpu);
        release_results(&on_cpu);
        cvg_mat_release(&in);
        cvg_mat_release(&host);
        cvg_release_thread_scratch(); /* so that initcheck sees scratch that nothing has written */
    }
    close_job(&gpu_job);
    close_job(&cpu_job);
}
END_TEST

void add_job_suite(void)
{
    start_suite("jobs");
    add_test(ON_CPU, each_scene_has_a_result_of_its_own, job_count);
    add_test(ON_GPU, the_gpu_agrees_with_the_cpu, job_count);
}
