/* The cvgpu command, which lies beside the test program, run as a user runs it. */
#ifndef CVG_TEST_SHELL_H
#define CVG_TEST_SHELL_H

#include "support/runner.h"

/* stdout and stderr of the latest command. */
extern char shell_output[];

/* Runs in a scratch folder, where `cvgpu` uses the test's device, $FACES is a cascade, and $CLIP
 * and $STREET are videos of 4 and 50 frames. Returns the exit status. There are also:
 *
 *   ff ARGUMENT...                ffmpeg, quietly
 *   probe FILE STREAMS ENTRIES    ffprobe's values on one line
 *   psnr FILE FILE                the decibels of the worst frame, as ffmpeg shows them */
int shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define ASSERT_RUNS(...) ck_assert_msg(shell(__VA_ARGS__) == 0, "%.500s", shell_output)

#define ASSERT_PRINTS(expected, ...)                                                               \
    ck_assert_msg(shell(__VA_ARGS__) == 0 && !strcmp(shell_output, expected), "%.500s",            \
                  shell_output)

/* Decodes it with ffmpeg into a folder. A frame past the end is empty. */
void split_video(const char *path, const char *folder);
cvg_mat video_frame(const char *folder, int index);

/* Saves that area of the mosaic as a PNM file, and returns it. */
cvg_mat write_picture(const char *path, cvg_rect area, int channels);

/* As run_tests, in the scratch folder. */
int run_shell_tests(void (*add_suites)(void));

#endif
