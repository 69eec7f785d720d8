/* The cvgpu command on pictures as cameras, scanners and editors save them. */
#include <stdlib.h>

#include "suites.h"
#include "support/shell.h"

#define FIND "cvgpu detect --cascade \"$FACES\" --min-size 60 "
#define BOXES " | cut -d '\"' -f 4-5"
/* Prints the largest difference. */
#define DIFFERENCE(a, b) "vips subtract " a " " b " d.v && vips abs d.v e.v && vips max e.v"

static void write_face(void)
{
    ASSERT_RUNS("find . -mindepth 1 -delete");
    cvg_mat frame = write_picture("in.ppm", (cvg_rect){0, 0, 480, 360}, 3);
    ASSERT_RUNS(FIND "in.ppm" BOXES " >boxes && grep -q '\\[\\[' boxes");
    cvg_mat_release(&frame);
}

static const struct {
    const char *making, *extension;
} exact_pictures[] = {{"vips bandjoin_const in.ppm in.png 64", "png"},
                      {"vips bandjoin_const in.ppm in.tif 64", "tif"},
                      {"vips bandjoin_const in.ppm in.webp[lossless] 64", "webp"},
                      {"vips linear in.ppm a.v 251 3 && vips cast a.v b.v ushort && "
                       "vips copy b.v in.png --interpretation rgb16",
                       "png"},
                      {"vips linear in.ppm in.tif -- 0.013 -1.5", "tif"},
                      {"vips linear in.ppm in.pfm -- 0.013 -1.5", "pfm"},
                      {"vips linear in.ppm a.v -- 100 -9000 && vips cast a.v in.tif short", "tif"},
                      {"vips copy in.ppm in.jp2[lossless]", "jp2"},
                      {"ff -i in.ppm in.bmp", "bmp"}};

START_TEST(a_picture_keeps_its_values)
{
    write_face();
    setenv("E", exact_pictures[_i].extension, 1);
    ASSERT_PRINTS("0.000000\n",
                  "%s && cvgpu filter in.$E out.$E --kernel 1 && "
                  "cat in.$E | cvgpu filter - - --format $E --kernel 1 >piped.$E && "
                  "cmp out.$E piped.$E && " DIFFERENCE("in.$E", "out.$E"),
                  exact_pictures[_i].making);
}
END_TEST

START_TEST(alpha_is_left_alone_unless_asked_for)
{
    const char *const jobs[] = {"filter --kernel '-1 1' in.png", "filter --grey in.png",
                                "filter --morph gradient in.png",
                                "filter --kernel 0.5 --channels 3 in.png"};
    write_face();
    ASSERT_PRINTS(_i < 3 ? "200.000000\n" : "100.000000\n",
                  "vips bandjoin_const in.ppm in.png 200 && cvgpu %s out.png && "
                  "vips extract_band out.png a.v 3 && vips avg a.v",
                  jobs[_i]);
}
END_TEST

/* An EXIF block with an orientation and a thumbnail, which holds the word "secret". */
#define TURN_AND_TAG                                                                               \
    "vips rot in.ppm side.jpg[Q=100,strip] d270 && { printf "                                      \
    "'\\377\\330\\377\\341\\0\\116Exif\\0\\0"                                                      \
    "MM\\0*"                                                                                       \
    "\\0\\0\\0\\10\\0\\1\\1\\22\\0\\3\\0\\0\\0\\1\\0\\6\\0\\0\\0\\0\\0\\32\\0\\2\\2\\1\\0\\4\\0\\" \
    "0"                                                                                            \
    "\\0\\1\\0\\0\\0\\70\\2\\2\\0\\4\\0\\0\\0\\1\\0\\0\\0\\16\\0\\0\\0\\0\\377\\330__secret__"     \
    "\\377\\331'; "                                                                                \
    "tail -c +3 side.jpg; } >tagged.jpg"

START_TEST(orientation_is_honoured_and_the_thumbnail_goes)
{
    write_face();
    setenv("E", (const char *[]){"jpg", "png", "tif", "webp"}[_i], 1);
    ASSERT_RUNS(TURN_AND_TAG " && vipsheader -f jpeg-thumbnail-data tagged.jpg");
    ASSERT_PRINTS("360\n480\n",
                  "vips copy tagged.jpg in.$E && vipsheader -f width in.$E && "
                  "cvgpu filter in.$E out.$E --kernel 1 && vips autorot out.$E shown.png && "
                  "vipsheader -f width shown.png && ! grep -q secret out.$E");
    ASSERT_RUNS("psnr in.ppm shown.png");
    ck_assert_double_gt(strtod(shell_output, nullptr), 30);
}
END_TEST

START_TEST(deep_pictures_have_the_same_faces)
{
    write_face();
    ASSERT_RUNS("vips linear in.ppm a.v %s 0 && vips cast a.v in.tif %s && " FIND
                "in.tif --draw out.tif" BOXES " | cmp - boxes && vipsheader out.tif",
                _i ? "257" : "0.00392157", _i ? "ushort" : "float");
    ck_assert(strstr(shell_output, _i ? "ushort" : "float"));
    ASSERT_RUNS("cvgpu hog in.tif -o a.npy && cvgpu hog in.ppm -o b.npy && cmp a.npy b.npy");
}
END_TEST

START_TEST(every_page_is_processed)
{
    write_face();
    ASSERT_RUNS(
        "vips invert in.ppm a.v && vips join a.v in.ppm in.tif[page-height=360] vertical && " FIND
        "in.tif | grep '^{\"frame\":1'" BOXES " | cmp - boxes");
    ASSERT_PRINTS("0.000000\n",
                  "cvgpu filter in.tif out.webp --kernel 1 && cvgpu filter out.webp out.tif "
                  "--kernel 1 && " DIFFERENCE("in.tif[n=-1]", "out.tif[n=-1]"));
    ASSERT_RUNS("cvgpu hog in.tif -o a.npy && grep -qa '(2, 44, 59, 36)' a.npy");
    ck_assert(shell("cvgpu filter in.tif out.png --box 3") == 1 && strstr(shell_output, "2 pages"));

    ASSERT_PRINTS(
        "70\n480\n",
        "vips black small.tif 70 50 && vips copy in.ppm large.tif && "
        "tiffcp small.tif large.tif mixed.tif && cvgpu filter mixed.tif out.tif --box 3 && "
        "vipsheader -f width out.tif out.tif[page=1]");
}
END_TEST

START_TEST(a_cut_picture_is_an_error)
{
    write_face();
    setenv("E", (const char *[]){"jpg", "png", "gif", "webp", "tif", "ppm", "bmp"}[_i / 2], 1);
    ck_assert_int_eq(
        shell("ff -i in.ppm a.$E && head -c $(($(stat -c %%s a.$E) * %d / 100)) a.$E >cut.$E && "
              "cvgpu filter cut.$E out.png --box 3",
              _i % 2 ? 97 : 40),
        1);
    ck_assert_msg(strstr(shell_output, "cut short"), "%.500s", shell_output);
    ASSERT_RUNS("test ! -e out.png");
}
END_TEST

START_TEST(a_still_is_no_video)
{
    write_face();
    setenv("E", (const char *[]){"gif", "tga", "pam", "apng"}[_i], 1);
    ASSERT_RUNS("ff -i in.ppm in.$E && cvgpu filter in.$E out.png --kernel 1 && " FIND "in.$E");
    ck_assert(!strstr(shell_output, "\"time\""));
}
END_TEST

START_TEST(a_blurred_picture_shows_no_face)
{
    write_face();
    ASSERT_PRINTS("0.000000\n",
                  FIND "in.ppm --blur out.ppm" BOXES " | cmp - boxes && " FIND "out.ppm | "
                       "grep -q '\"boxes\":\\[\\]' && vips crop in.ppm a.v 0 0 9 9 && "
                       "vips crop out.ppm b.v 0 0 9 9 && " DIFFERENCE("a.v", "b.v"));
}
END_TEST

void add_command_picture_suite(void)
{
    start_suite("command_picture");
    add_test(ON_CPU, a_picture_keeps_its_values, COUNT_OF(exact_pictures));
    add_test(ON_BOTH, alpha_is_left_alone_unless_asked_for, 4);
    add_test(ON_CPU, orientation_is_honoured_and_the_thumbnail_goes, 4);
    add_test(ON_BOTH, deep_pictures_have_the_same_faces, 2);
    add_test(ON_CPU, every_page_is_processed, 1);
    add_test(ON_CPU, a_cut_picture_is_an_error, 14);
    add_test(ON_CPU, a_still_is_no_video, 4);
    add_test(ON_BOTH, a_blurred_picture_shows_no_face, 1);
}
