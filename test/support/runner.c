#include "support/runner.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int test_device = CVG_DEVICE_CPU;
cvg_memory test_memory;

static SRunner *runner;
static TCase *cpu_cases, *gpu_cases;
static bool suite_chosen;
static int skipped, without_gpu;
static uint64_t random_state;

void assert_failure(cvg_status got, cvg_status expected, const char *words, const char *file,
                    int line)
{
    ck_assert_msg(got == expected && strstr(cvg_last_error(), words),
                  "%s:%d: expected status %d and \"%s\", got %d and \"%s\"", file, line, expected,
                  words, got, cvg_last_error());
}

static void use_cpu(void)
{
    test_device = CVG_DEVICE_CPU;
    test_memory = CVG_MEMORY_HOST;
}

static void use_gpu(void)
{
    test_device = 0;
    test_memory = CVG_MEMORY_DEVICE;
}

/* Whether Check would run what has that name. */
static bool chosen(const char *variable, const char *name)
{
    const char *const wanted = getenv(variable);
    return !wanted || !strcmp(wanted, name);
}

static int chosen_rows(int devices, int rows)
{
    return rows * suite_chosen *
           ((devices & ON_CPU && chosen("CK_RUN_CASE", "cpu")) +
            (devices & ON_GPU && chosen("CK_RUN_CASE", "gpu")));
}

void start_suite(const char *name)
{
    suite_chosen = chosen("CK_RUN_SUITE", name);
    Suite *const suite = suite_create(name);
    cpu_cases = tcase_create("cpu");
    gpu_cases = tcase_create("gpu");
    tcase_add_unchecked_fixture(cpu_cases, use_cpu, NULL);
    tcase_add_unchecked_fixture(gpu_cases, use_gpu, NULL);
    suite_add_tcase(suite, cpu_cases);
    suite_add_tcase(suite, gpu_cases);
    srunner_add_suite(runner, suite);
}

void add_test(int devices, const TTest *test, int rows)
{
    if (devices & ON_CPU)
        tcase_add_loop_test(cpu_cases, test, 0, rows);
    if (devices & ON_GPU && cvg_gpu_count())
        tcase_add_loop_test(gpu_cases, test, 0, rows);
    else
        without_gpu += chosen_rows(devices & ON_GPU, rows);
}

void add_test_if(bool possible, const char *needs, int devices, const TTest *test, int rows)
{
    if (possible) {
        add_test(devices, test, rows);
    } else if (chosen_rows(devices, rows)) {
        printf("Skipped: %s needs %s\n", test->name, needs);
        skipped += chosen_rows(devices, rows);
    }
}

/* Returns the number of cases that failed only for want of objdetect. */
static int run_all(void)
{
#ifdef WITHOUT_OBJDETECT
    srunner_run_all(runner, CK_SILENT); /* Check would list them as failures */
    TestResult **const failures = srunner_failures(runner);
    int lacking = 0;
    for (int i = 0; i < srunner_ntests_failed(runner); i++)
        lacking += strstr(tr_msg(failures[i]), NO_OBJDETECT) != NULL;
    free(failures);
    if (lacking < srunner_ntests_failed(runner))
        srunner_print(runner, CK_NORMAL);
    if (lacking)
        printf("Skipped: %d cases need OpenCV's own HOG or cascades\n", lacking);
    return lacking;
#else
    srunner_run_all(runner, CK_ENV);
    return 0;
#endif
}

int run_tests(void (*add_suites)(void))
{
    runner = srunner_create(NULL);
    srunner_set_fork_status(runner, CK_NOFORK); /* CUDA does not survive a fork */
    add_suites();
    const int lacking = run_all();
    int failed = srunner_ntests_failed(runner) - lacking;
    const int passed = srunner_ntests_run(runner) - failed - lacking;
    skipped += lacking;
    srunner_free(runner);
    cvg_release_thread_scratch();

    const char *const required = getenv("CVGPU_REQUIRE_GPU");
    if (without_gpu && required && !strcmp(required, "1")) {
        puts("There is no GPU, and CVGPU_REQUIRE_GPU=1 makes its cases fail");
        failed += without_gpu;
    } else {
        skipped += without_gpu;
    }
    printf("%d passed, %d failed, %d skipped\n", passed, failed, skipped);
    return failed || !passed ? EXIT_FAILURE : EXIT_SUCCESS;
}

static uint32_t next_random(void)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(random_state >> 33);
}

void seed_random(unsigned seed)
{
    random_state = seed * 0x9E3779B97F4A7C15U;
}

int random_int(int low, int high)
{
    return low + (int)(next_random() % (uint32_t)(high - low + 1));
}

bool one_in(int count)
{
    return random_int(1, count) == 1;
}

double random_real(double low, double high)
{
    return low + (high - low) * next_random() / 2147483648.0;
}
