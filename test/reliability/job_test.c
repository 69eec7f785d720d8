/* The table itself. The GPU case is the small run for compute-sanitizer. */
#include <stdio.h>

#include "reliability/suites.h"
#include "support/engines.h"

/* The other suites could not tell a stale or empty result from a right one without this. */
START_TEST(each_scene_has_a_result_of_its_own)
{
    job opened = open_job(_i);
    uint64_t digests[SCENES];
    for (int scene = 0; scene < SCENES; scene++) {
        cvg_mat in = make_input(&opened, test_frame, scene, test_memory);
        digests[scene] = expected_digest(&opened, &in);
        for (int earlier = 0; earlier < scene; earlier++)
            EXPECT(digests[earlier] != digests[scene], "%s: scenes %d and %d have one result",
                   opened.name, earlier, scene);
        cvg_mat_release(&in);
    }
    close_job(&opened);
}
END_TEST

/* `reference` names what `expected` came from. */
static void expect_alike(const job *opened, int scene, results *got, results *expected,
                         const char *reference)
{
    for (int i = 0; i < opened->lists; i++) {
        const cvg_box *boxes[2];
        size_t counts[2];
        EXPECT_OK(opened->name, cvg_detections_fetch(got->found[i], &boxes[0], &counts[0]));
        EXPECT_OK(opened->name, cvg_detections_fetch(expected->found[i], &boxes[1], &counts[1]));
        EXPECT(same_boxes(boxes[0], counts[0], boxes[1], counts[1], 1e-2),
               "%s, scene %d: %zu boxes are not the %zu of %s", opened->name, scene, counts[0],
               counts[1], reference);
    }
    for (int i = 0; i < MOST_OUTPUTS && expected->mats[i].data; i++) {
        results host = {};
        EXPECT_OK(opened->name, cvg_mat_download(&got->mats[i], &host.mats[0], nullptr));
        EXPECT_OK(opened->name, cvg_mat_download(&expected->mats[i], &host.mats[1], nullptr));
        const double difference = largest_difference(&host.mats[0], &host.mats[1]);
        EXPECT(difference <= opened->tolerance, "%s, scene %d: output %d is %g from that of %s",
               opened->name, scene, i, difference, reference);
        release_mats(&host);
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
        cvg_mat in = make_input(&gpu_job, test_frame, scene, memories[scene]);
        cvg_mat host = make_input(&cpu_job, test_frame, scene, CVG_MEMORY_HOST);
        results on_gpu = {0};
        results on_cpu = {0};
        if (cpu_job.needs == DETECTOR)
            gpu_job.hog_scan.threshold = cpu_job.hog_scan.threshold =
                clear_threshold(cpu_job, &host);
        run_job(&gpu_job, &in, &on_gpu, NULL);
        run_job(&cpu_job, &host, &on_cpu, NULL);
        expect_alike(&gpu_job, scene, &on_gpu, &on_cpu, "the CPU");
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

/* Every output starts as another scene's, so an engine that wrote nothing would show. */
static void expect_engines_alike(job opened, int scene)
{
    cvg_mat earlier = make_input(&opened, test_frame, scene + 2, test_memory);
    cvg_mat in = make_input(&opened, test_frame, scene, test_memory);
    if (opened.needs == DETECTOR)
        opened.hog_scan.threshold = clear_threshold(opened, &in);
    results general = {};
    results other = {};
    run_job(&opened, &earlier, &general, nullptr);
    engine_walk walk = {};
    for (int round = 0; next_engine(&walk); round++) {
        results *const out = round < 2 ? &general : &other;
        if (out == &other)
            run_job(&opened, &earlier, out, nullptr);
        run_job(&opened, &in, out, walk.stream);
        EXPECT_OK(opened.name, cvg_stream_wait(walk.stream));
        if (walk.engine)
            ck_assert_str_eq(cvg_stream_engine(walk.stream), walk.engine);
        if (out == &other)
            expect_alike(&opened, scene, &other, &general, "the general engine");
    }
    release_results(&general);
    release_results(&other);
    cvg_mat_release(&in);
    cvg_mat_release(&earlier);
}

START_TEST(every_engine_agrees_with_the_general_one)
{
    job opened = open_job(_i);
    for (int scene = 0; scene < 2; scene++)
        expect_engines_alike(opened, scene);
    close_job(&opened);
}
END_TEST

static const struct {
    const char *job, *on_gpu, *on_cpu;
} choices[] = {
    {"separable 8U filter 0",
     "tensor-separable tensor-dense tensor-two-passes float-separable tensor-dense-loops "
     "float-general",
     "opencv"},
    {"morphology 3", "rectangle-pairs rectangles chords", "opencv"},
    {"median 0", "selection-network sliding-histograms bisection", "opencv sliding-ranks"},
    {"2D 8U filter 0", "tensor-dense tensor-dense-loops float-general", "opencv"},
    {"wide 8U filter 0", "tensor-two-passes float-general", "short-sums opencv"},
    {"float filter 0", "float-separable float-general", "opencv"},
    {"large filter 0", "float-general", "opencv"},
    {"split 0", "byte-quads single-values", "opencv"},
    {"default HOG blocks 0", "column-votes column-bins cell-sums", "column-votes cell-sums"},
    {"other HOG blocks 0", "column-bins cell-sums", "cell-sums"},
    {"batch of descriptors 0", "crop-column-votes column-votes column-bins cell-sums",
     "column-votes cell-sums"},
    {"cascade 0", "tile-integrals level-integrals", "tile-integrals level-integrals"},
    {"cascade 6", "level-integrals", "level-integrals"}};

START_TEST(a_call_names_its_engines_and_refuses_another)
{
    const int index = job_named(choices[_i].job);
    job opened = open_job(index);
    if (_i == 0) { /* OpenCV's fixed-point Gaussian is not for the dense engine */
        close_job(&opened);
        opened.kernel = cvg_kernel_box(5, 5, true);
        EXPECT_OK(opened.name, try_open_job(&opened, test_device));
    }
    cvg_stream *const stream = open_stream();
    cvg_mat in = make_input(&opened, test_frame, 0, test_memory);
    results out = {};
    ASSERT_OK(cvg_stream_set_mode(stream, CVG_STREAM_PLAN));
    run_job(&opened, &in, &out, stream);
    char names[128] = "";
    const char *name;
    for (int i = 0; (name = cvg_stream_possible_engine(stream, i)); i++)
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", i ? " " : "", name);
    ck_assert_str_eq(names,
                     test_device == CVG_DEVICE_CPU ? choices[_i].on_cpu : choices[_i].on_gpu);

    ASSERT_OK(cvg_stream_set_mode(stream, CVG_STREAM_RUN));
    ASSERT_OK(cvg_stream_force_engine(stream, "dot-products"));
    ASSERT_FAILS(try_job(&opened, &in, &out, stream), CVG_ERROR_ARGUMENT,
                 cvg_stream_engine(stream));
    ck_assert_ptr_null(out.mats[0].data);
    ASSERT_OK(cvg_stream_force_engine(stream, nullptr));
    run_job(&opened, &in, &out, stream);
    cvg_stream_destroy(stream);
    release_results(&out);
    cvg_mat_release(&in);
    close_job(&opened);
}
END_TEST

void add_job_suite(void)
{
    start_suite("jobs");
    add_test(ON_CPU, each_scene_has_a_result_of_its_own, job_count);
    add_test(ON_GPU, the_gpu_agrees_with_the_cpu, job_count);
    add_test(ON_BOTH, every_engine_agrees_with_the_general_one, job_count);
    add_test(ON_BOTH, a_call_names_its_engines_and_refuses_another, COUNT_OF(choices));
}
