/* Running one table of cases on the CPU path and on the GPU, and counting what could not run. */
#ifndef CVG_TEST_RUNNER_H
#define CVG_TEST_RUNNER_H

#include <string.h>

#include <check.h>

#include <cvgpu/cvgpu.h>

CVG_BEGIN_C

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

#define ASSERT_OK(call) ck_assert_msg((call) == CVG_OK, "%s: %s", #call, cvg_last_error())

/* The call fails with that status, and the message holds `words`. */
#define ASSERT_FAILS(call, status, words) assert_failure(call, status, words, __FILE__, __LINE__)
void assert_failure(cvg_status got, cvg_status expected, const char *words, const char *file,
                    int line);

/* The device that the running case is for, and its kind of memory. */
extern int test_device;
extern cvg_memory test_memory;

enum { ON_CPU = 1, ON_GPU = 2, ON_BOTH = 3 };

/* Adds a test that runs with _i from 0 to rows - 1. Check's cases are "cpu" and "gpu". */
void add_test(int devices, const TTest *test, int rows);
void add_test_if(bool possible, const char *needs, int devices, const TTest *test, int rows);

/* Where OpenCV has no HOG and no cascades, a case that fails with these words counts as skipped.
 * They come from oracle/absent.c, and from cvg_hog_get_people. */
#define NO_OBJDETECT "no objdetect module"

void start_suite(const char *name);

/* Runs the suites that `add_suites` starts, and returns the exit status. */
int run_tests(void (*add_suites)(void));

/* The same numbers on every machine. */
void seed_random(unsigned seed);
int random_int(int low, int high);
bool one_in(int count);
double random_real(double low, double high);

CVG_END_C

#endif
