/* Refusing each allocation in turn. */
#include <stdio.h>
#include <stdlib.h>

#include "reliability/suites.h"

static const char *story_name;
static long passed_allocations;

static bool ran_out(cvg_status status, const char *call)
{
    if (status == CVG_OK)
        return false;
    const char *const refused = stop_refusing();
    EXPECT(refused && status == CVG_ERROR_MEMORY && strstr(cvg_last_error(), "out of memory"),
           "%s, refusing allocation %ld (%s): %s gave status %d: %s", story_name,
           passed_allocations, refused ? refused : "not reached", call, status, cvg_last_error());
    return true;
}

/* The call may run out of memory, and then has to work the second time. */
#define STEP(call)                                                                                 \
    do {                                                                                           \
        if (ran_out(call, #call))                                                                  \
            EXPECT((call) == CVG_OK, "%s, after refusing allocation %ld: %s failed again: %s",     \
                   story_name, passed_allocations, #call, cvg_last_error());                       \
    } while (0)

/* A story frees all that it makes, and returns a digest of its result. */
static void refuse_each_allocation(const char *name, uint64_t (*story)(const void *context),
                                   const void *context)
{
    story_name = name;
    const uint64_t expected = story(context);
    cvg_release_thread_scratch();
    for (passed_allocations = 0;; passed_allocations++) {
        const usage before = usage_now();
        refuse_allocation_after(passed_allocations);
        const uint64_t digest = story(context);
        const char *const refused = stop_refusing();
        cvg_release_thread_scratch();
        if (!refused)
            break;
        const char *const leaked = changed_holding(&before);
        EXPECT(!leaked, "%s, refusing allocation %ld (%s): leaked or freed twice: %s", name,
               passed_allocations, refused, leaked);
        EXPECT(digest == expected, "%s, refusing allocation %ld (%s): the result differs", name,
               passed_allocations, refused);
    }
    ck_assert_msg(passed_allocations > 0, "%s: no allocation was seen", name);
}

typedef struct job_story {
    const job *described;
    bool opens_job;
    bool own_stream;
    cvg_mat small, large;
} job_story;

/* The second frame is larger, so that scratch has to grow under queued work. */
static uint64_t run_on_two_frames(const void *context)
{
    const job_story *const story = context;
    job opened = *story->described;
    cvg_stream *stream = NULL;
    results first = {0};
    results second = {0};
    uint64_t digest;
    if (story->opens_job)
        STEP(try_open_job(&opened, test_device));
    if (story->own_stream)
        STEP(cvg_stream_create(test_device, &stream));
    STEP(try_job(&opened, &story->small, &first, stream));
    memcpy(second.found, first.found, sizeof first.found);
    STEP(try_job(&opened, &story->large, &second, stream));
    STEP(try_digest(&opened, &second, stream, &digest));
    cvg_stream_destroy(stream);
    release_mats(&first);
    release_results(&second);
    if (story->opens_job)
        close_job(&opened);
    return digest;
}

static void tell_job_story(job_story story, cvg_memory memory)
{
    story.small = make_input(story.described, (cvg_size){104, 128}, 0, memory);
    story.large = make_input(story.described, test_frame, 1, memory);
    refuse_each_allocation(story.described->name, run_on_two_frames, &story);
    cvg_mat_release(&story.small);
    cvg_mat_release(&story.large);
}

/* Reading a cascade's XML takes hundreds of allocations, so that has a story of its own. */
START_TEST(a_job_survives_each_refusal)
{
    const int index = major_jobs[_i];
    job opened = open_job(index);
    const bool opens_job = opened.needs != CASCADE;
    tell_job_story((job_story){opens_job ? &jobs[index] : &opened, opens_job, .own_stream = true},
                   test_memory);
    if (opened.form == 0)
        tell_job_story((job_story){.described = &opened},
                       test_device == CVG_DEVICE_CPU ? CVG_MEMORY_HOST : CVG_MEMORY_PINNED);
    close_job(&opened);
}
END_TEST

static uint64_t save_and_load_a_cascade(const void *xml)
{
    cvg_cascade_params params = cvg_cascade_defaults();
    params.device = test_device;
    enum { CASCADES = 4 };
    cvg_cascade *cascades[CASCADES];
    cvg_haar_records records;
    cvg_cascade_info info;
    STEP(cvg_cascade_load_memory(&params, xml, strlen(xml), &cascades[0]));
    STEP(cvg_cascade_get_records(cascades[0], CVG_MEMORY_HOST, &records));
    STEP(cvg_cascade_create(&params, &records, &cascades[1]));
    for (int i = 1; i < 3; i++) {
        const data_path path = scratch_path("refusals", i == 1 ? "xml" : "nvbin");
        STEP(cvg_cascade_save(cascades[i], path.text));
        STEP(cvg_cascade_load(&params, path.text, &cascades[i + 1]));
        remove(path.text);
    }
    STEP(cvg_cascade_get_info(cascades[3], &info));
    for (int i = 0; i < CASCADES; i++)
        cvg_cascade_destroy(cascades[i]);
    return info.nodes;
}

static uint64_t save_and_load_a_hog(const void *path)
{
    cvg_hog_params params = cvg_hog_defaults();
    results models = {0};
    uint64_t digest;
    STEP(cvg_hog_get_people(CVG_PEOPLE_DAIMLER_48X96, &params, &models.mats[0]));
    STEP(cvg_hog_save(path, &params, &models.mats[0]));
    STEP(cvg_hog_load(path, &params, &models.mats[1]));
    STEP(try_digest(&(job){.lists = 0}, &models, NULL, &digest));
    remove(path);
    release_mats(&models);
    return digest;
}

START_TEST(cascade_files_survive_each_refusal)
{
    seed_random(1);
    char *const xml = random_cascade_xml((cascade_recipe){{20, 20}, 1, 2, true, false, false, 0});
    refuse_each_allocation("cascade files", save_and_load_a_cascade, xml);
    free(xml);
}
END_TEST

START_TEST(hog_files_survive_each_refusal)
{
    const data_path path = scratch_path("refusals", "yml");
    refuse_each_allocation("HOG files", save_and_load_a_hog, path.text);
}
END_TEST

void add_allocation_suite(void)
{
    start_suite("allocations");
    add_test(ON_BOTH, a_job_survives_each_refusal, major_count);
    add_test(ON_BOTH, cascade_files_survive_each_refusal, 1);
    add_test(ON_BOTH, hog_files_survive_each_refusal, 1);
}
