/* The results of the cvgpu command, and its messages. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "suites.h"
#include "support/shell.h"

static const cvg_rect face_area = {0, 0, 480, 360};

START_TEST(hog_writes_a_numpy_file)
{
    cvg_mat frame = write_picture("in.pnm", face_area, _i ? 3 : 1);
    cvg_hog_params params = cvg_hog_defaults();
    if (_i < 2) {
        ASSERT_RUNS("cvgpu hog in.pnm -o blocks.npy --picture hog.ppm");
    } else {
        ASSERT_RUNS("cvgpu hog in.pnm -o blocks.npy --picture hog.ppm --cell 6x4 --block 12 "
                    "--stride 6x10 --bins 7 --signed");
        params.cell = (cvg_size){6, 4};
        params.block = (cvg_size){12, 12};
        params.block_stride = (cvg_size){6, 10};
        params.bins = 7;
        params.signed_gradients = true;
    }
    cvg_mat expected = {0};
    oracle_hog_blocks(&params, &frame, &expected);
    cvg_mat got = random_mat(expected.rows, expected.cols, CVG_32F, 1);
    char header[129] = "";
    FILE *const file = fopen("blocks.npy", "rb");
    ck_assert(file);
    ck_assert(fread(header, 128, 1, file) && fread(got.data, got.step * got.rows, 1, file));
    ck_assert_int_eq(fgetc(file), EOF);
    fclose(file);
    ck_assert_mem_eq(header, "\x93NUMPY\1\0\x76\0{", 11);
    ck_assert(strstr(header + 10, "'<f4'") &&
              strstr(header + 10, _i < 2 ? "(44, 59, 36)" : "(35, 79, 42)"));
    assert_close(&got, &expected, 1e-4);

    cvg_mat picture = read_pnm("hog.ppm");
    ck_assert_int_eq(picture.cols, 2 * frame.cols);
    cvg_mat_release(&picture);
    cvg_mat_release(&got);
    cvg_mat_release(&expected);
    cvg_mat_release(&frame);
}
END_TEST

static const double slope[] = {1, 2, 3, 4, 5, -6};

START_TEST(filter_writes_opencvs_result)
{
    cvg_kernel normalised = cvg_kernel_2d(slope, 3, 2);
    cvg_kernel sobel = cvg_kernel_sobel(1, 0, 5);
    normalised.normalize = true;
    sobel.delta = 128;
    const cvg_border usual = CVG_BORDER_REFLECT_101;
    const struct {
        const char *options;
        cvg_kernel kernel;
        unsigned mask;
        cvg_border border;
        double tolerance;
    } cases[] = {
        {"--gaussian 5", cvg_kernel_gaussian(5, 5, 0, 0), 7, usual, 0},
        {"--gaussian=0,2.5 --channels 0,2", cvg_kernel_gaussian(0, 0, 2.5, 0), 5, usual, 0},
        {"--kernel '1 2 3; 4 5 -6' --normalize", normalised, 7, usual, 1},
        {"--kernel ' 1, 2,3;\n4 , 5, -6e0;' --normalize --channels 1", normalised, 2, usual, 1},
        {"--kernel '1\t2\t3\r4\t5\t-6\r\n' --normalize", normalised, 7, usual, 1},
        {"--box 5x3 --border wrap", cvg_kernel_box(5, 3, true), 7, CVG_BORDER_WRAP, 0},
        {"--sobel 1,0,5 --border constant,90", sobel, 7, CVG_BORDER_CONSTANT, 0},
        {"--separable '1 2' '5 -6' --border replicate",
         cvg_kernel_separable(slope, 2, slope + 4, 2), 7, CVG_BORDER_REPLICATE, 0}};
    cvg_mat frame = write_picture("in.pnm", face_area, 3);
    ASSERT_RUNS("cvgpu filter in.pnm %s out.ppm", cases[_i].options);
    cvg_filter_params params = cvg_filter_defaults(CVG_8U, 3);
    params.channel_mask = cases[_i].mask;
    params.border_x = params.border_y = cases[_i].border;
    for (int channel = 0; channel < 3 && params.border_x == CVG_BORDER_CONSTANT; channel++)
        params.border_value[channel] = 90;
    cvg_mat expected = {0};
    oracle_filter(&cases[_i].kernel, &params, &frame, &expected);
    cvg_mat got = read_pnm("out.ppm");
    assert_close(&got, &expected, cases[_i].tolerance);
    cvg_mat_release(&got);
    cvg_mat_release(&expected);
    cvg_mat_release(&frame);
}
END_TEST

// NOLINTBEGIN(bugprone-suspicious-missing-comma,clang-diagnostic-string-concatenation)
static const char *const pasted_kernels[] = {
    "0,-1,0,\n-1,5.5,-1,\n0,-1,0,\n",
    "\xEF\xBB\xBF,,,\r\n,0,-1,0\r\n,-1,5.5,-1\r\n,0,-1,0\r\n,,,\r\n",
    "\"0\",\"-1\",\"0\"\n\"-1\",\"5,5\",\"-1\"\n\"0\",\"-1\",\"0\"",
    "sep=;\n0;-1;0\n-1;5,5;-1\n0;-1;0\n",
    "0;-1;0;\r\n-1;5.5;-1;\r\n0;-1;0;\r\n",
    "0\t\u22121\t0\n-1\t5,5\t-1\n0\t-1\t0",
    "[[ 0.  -1.   0. ]\n [-1.   5.5\n  -1. ]\n [ 0.  -1.   0. ]]",
    "array([[ 0. , -1. ,  0. ],\n       [-1. ,  5.5, -1. ],\n       [ 0. , -1. ,  0. ]], "
    "dtype=float32)",
    "[[0, -1, 0], [-1, 5.5e+00, -1], [0, -1, 0]]",
    "[0, -1, 0;\n -1, 5.5, -1;\n 0, -1, 0]"};
// NOLINTEND(bugprone-suspicious-missing-comma,clang-diagnostic-string-concatenation)

START_TEST(a_pasted_kernel_is_the_typed_one)
{
    cvg_mat frame = write_picture("in.pnm", (cvg_rect){200, 100, 40, 30}, 1);
    setenv("KERNEL", pasted_kernels[_i], 1);
    ASSERT_RUNS("cvgpu filter in.pnm a.pgm --kernel '0 -1 0; -1 5.5 -1; 0 -1 0' && "
                "cvgpu filter in.pnm b.pgm --kernel \"$KERNEL\" && cmp a.pgm b.pgm");
    cvg_mat_release(&frame);
}
END_TEST

START_TEST(filter_has_rank_filters_resizing_and_grey)
{
    const char *const options[] = {
        "--morph erode",
        "--morph tophat --element ellipse,7x5 --iterations 2",
        "--morph dilate --element '0 1; 1 1' --border constant,90 --channels 1",
        "--median 7",
        "--resize 123x77 --interpolation area",
        "--grey"};
    cvg_mat frame = write_picture("in.pnm", face_area, 3), expected = {};
    ASSERT_RUNS("cvgpu filter in.pnm %s out.pnm", options[_i]);
    cvg_morphology_params params = cvg_morphology_defaults(CVG_ERODE, CVG_8U, 3);
    signed char cells[7 * 5] = {0, 1, 1, 1};
    if (_i == 1 || _i == 2) {
        params.operation = _i == 1 ? CVG_TOP_HAT : CVG_DILATE;
        params.element = cells;
        params.width = _i == 1 ? 7 : 2;
        params.height = _i == 1 ? 5 : 2;
    }
    if (_i == 1) {
        ASSERT_OK(cvg_structuring_element(CVG_ELLIPSE, 7, 5, -1, -1, cells));
        params.iterations = 2;
    } else if (_i == 2) {
        params.channel_mask = 2;
        params.border_value[1] = 90;
    }
    cvg_median_params median = cvg_median_defaults(CVG_8U, 3);
    cvg_resize_params resizing = cvg_resize_defaults(123, 77);
    median.size = 7;
    resizing.interpolation = CVG_AREA;
    if (_i < 3)
        oracle_morphology(&params, &frame, &expected);
    else if (_i == 3)
        oracle_median(&median, &frame, &expected);
    else if (_i == 4)
        oracle_resize(&resizing, &frame, &expected);
    else
        oracle_convert_colour(&frame, CVG_BGR, &expected, CVG_GREY);
    cvg_mat got = read_pnm("out.pnm");
    assert_close(&got, &expected, 0);
    cvg_mat_release(&got);
    cvg_mat_release(&expected);
    cvg_mat_release(&frame);
}
END_TEST

START_TEST(a_video_takes_another_size_or_goes_grey)
{
    ASSERT_RUNS("cvgpu filter \"$STREET\" out.avi %s", _i ? "--grey" : "--resize 192x144");
    split_video("out.avi", "frames");
    cvg_mat last = video_frame("frames", 49);
    ck_assert_int_eq(last.cols, _i ? 768 : 192);
    cvg_mat grey = with_channels(&last, 1), green = {};
    ASSERT_OK(cvg_extract_channel(&last, 1, &green, NULL));
    ck_assert_int_eq(largest_difference(&grey, &green) <= 3, _i);
    cvg_mat_release(&last);
    cvg_mat_release(&grey);
    cvg_mat_release(&green);
}
END_TEST

START_TEST(a_deep_picture_keeps_its_depth)
{
    ASSERT_RUNS("printf 'P5 2 1 65535\\n\\1\\2\\3\\4' > deep.pgm && "
                "cvgpu filter deep.pgm twice.pgm --kernel 2 && tail -c 4 twice.pgm");
    ck_assert_str_eq(shell_output, "\2\4\6\10");
    ck_assert_int_eq(shell("cvgpu filter deep.pgm twice.jpg --kernel 2"), 1);
    ck_assert(strstr(shell_output, "depth"));
}
END_TEST

/* The output is one line for frame 0 with these boxes, in any order. */
static void assert_printed(const cvg_box *boxes, size_t count)
{
    ck_assert_uint_gt(count, 0);
    size_t length = strlen("{\"frame\":0,\"boxes\":[]") + count - 1;
    for (const cvg_box *box = boxes; box < boxes + count; box++) {
        char text[64];
        length += snprintf(text, sizeof text, "[%d,%d,%d,%d]", box->rect.x, box->rect.y,
                           box->rect.width, box->rect.height);
        ck_assert_ptr_nonnull(strstr(shell_output, text));
    }
    ck_assert_ptr_eq(strstr(shell_output, "{\"frame\":0,\"boxes\":[["), shell_output);
    ck_assert_ptr_eq(strstr(shell_output, ",\"neighbors\":["), shell_output + length);
    ck_assert(strstr(shell_output, "],\"scores\":[") &&
              strstr(shell_output, "],\"file\":\"in.pnm\"}\n"));
}

START_TEST(detect_prints_a_cascades_boxes)
{
    cvg_mat frame = write_picture("in.pnm", face_area, 3);
    ASSERT_RUNS("cvgpu detect in.pnm --cascade \"$FACES\" --scale 1.2 --min-neighbors 0 --equalize "
                "--min-size 30 --max-size 120x130 --draw d.png");
    oracle_cascade *const oracle = oracle_cascade_load(getenv("FACES"));
    cvg_scan_params params = cvg_scan_defaults();
    params.scale_factor = 1.2;
    params.min_neighbors = 0;
    params.min_size = (cvg_size){30, 30};
    params.max_size = (cvg_size){120, 130};
    params.equalize = true;
    const cvg_box *boxes;
    const size_t count = oracle_detect(oracle, &params, &frame, false, &boxes);
    assert_printed(boxes, count);
    ck_assert_int_eq(access("d.png", R_OK), 0);
    oracle_cascade_destroy(oracle);
    cvg_mat_release(&frame);
}
END_TEST

START_TEST(detect_prints_a_hog_detectors_boxes)
{
    cvg_mat frame = write_picture("in.pnm", (cvg_rect){1440, 0, 960, 720}, 3);
    cvg_hog_params params = hog_params();
    cvg_hog_scan_params scan = cvg_hog_scan_defaults();
    cvg_mat people;
    ASSERT_OK(
        cvg_hog_get_people(_i ? CVG_PEOPLE_DAIMLER_48X96 : CVG_PEOPLE_64X128, &params, &people));
    oracle_hog_save("model.yml", &params, &people);
    ASSERT_RUNS(_i ? "sed -i '1i # A note' model.yml && cvgpu detect in.pnm --hog model.yml"
                   : "cvgpu detect in.pnm --people --win-stride 4x8 --min-neighbors 0 --padding "
                     "16x8 --threshold 0.25");
    if (!_i) {
        params.padding = (cvg_size){16, 8};
        scan.threshold = 0.25;
        params.window_stride = (cvg_size){4, 8};
        scan.min_neighbors = 0;
    }
    const cvg_box *boxes;
    const size_t count =
        oracle_hog_detect(&params, &people, &scan, &frame, ORACLE_ALL_SCALES, &boxes);
    assert_printed(boxes, count);
    cvg_mat_release(&people);
    cvg_mat_release(&frame);
}
END_TEST

START_TEST(cascade_describes_and_converts_a_model)
{
    static const char faces[] =
        "Features: Haar\nWindow: 24x24\nStages: 25\nTrees: 2913\nNodes: 2913\n";
    ASSERT_RUNS("cvgpu cascade \"$FACES\"");
    ck_assert_str_eq(shell_output, faces);
    ASSERT_RUNS("cvgpu cascade \"$FACES\" -o a.nvbin && cvgpu cascade a.nvbin -o b.xml && "
                "cvgpu cascade b.xml -o b.nvbin && cmp a.nvbin b.nvbin && cvgpu cascade b.nvbin");
    ck_assert_str_eq(shell_output, faces);
    ASSERT_RUNS("cvgpu cascade \"$CVGPU_DATA\"/lbpcascades/lbpcascade_frontalface.xml");
    ck_assert(strstr(shell_output, "Features: LBP\n"));
}
END_TEST

START_TEST(every_frame_of_a_video_goes_through)
{
    ASSERT_RUNS("cvgpu filter \"$CLIP\" 'a:b %%d.avi' --gaussian 3 && "
                "cvgpu detect 'a:b %%d.avi' --cascade \"$FACES\" --draw drawn.avi >/dev/null && "
                "cvgpu detect drawn.avi --cascade \"$FACES\"");
    ck_assert_ptr_eq(strstr(shell_output, "{\"frame\":0,\"boxes\":[["), shell_output);
    ck_assert(strstr(shell_output, "\n{\"frame\":3,") && !strstr(shell_output, "\"frame\":4"));
}
END_TEST

/* Many more frames than are in flight at once. The codec loses a little, but the people move. */
START_TEST(frames_keep_their_order)
{
    ASSERT_RUNS(_i ? "cvgpu detect \"$STREET\" --cascade \"$FACES\" --min-size 600 --draw out.avi"
                   : "cvgpu filter \"$STREET\" out.avi --kernel 1");
    split_video("$STREET", "originals");
    split_video("out.avi", "frames");
    cvg_mat previous = {0};
    for (int index = 0; index < 50; index++) {
        const cvg_mat original = video_frame("originals", index);
        cvg_mat written = video_frame("frames", index);
        ck_assert_double_lt(largest_difference(&written, &original), 100);
        ck_assert_double_gt(largest_difference(&written, &previous), 100);
        cvg_mat_release(&written);
        cvg_mat_release(&previous);
        previous = original;
    }
    cvg_mat_release(&previous);
    ck_assert_ptr_null(video_frame("frames", 50).data);
}
END_TEST

START_TEST(detect_takes_weights_and_their_geometry)
{
    cvg_mat frame = write_picture("in.pnm", (cvg_rect){0, 0, 24, 16}, 1);
    ASSERT_RUNS("{ yes 0 | head -16; echo 0.5; } > weights.txt");
    ASSERT_RUNS("cvgpu detect in.pnm --hog weights.txt --window 16 --bins 4 --no-gamma --scale 2 "
                "--min-neighbors 0");
    ck_assert_str_eq(shell_output, "{\"frame\":0,\"boxes\":[[0,0,16,16],[8,0,16,16]],\"neighbors\":"
                                   "[1,1],\"scores\":[0.5,0.5],\"file\":\"in.pnm\"}\n");
    ASSERT_RUNS("cvgpu detect in.pnm --hog weights.txt --window 16 --bins 4 --threshold 0.6");
    ck_assert(strstr(shell_output, "\"boxes\":[]"));
    ck_assert(shell("cvgpu detect in.pnm --hog weights.txt") == 1 &&
              strstr(shell_output, "17 coefficients"));
    cvg_mat_release(&frame);
}
END_TEST

START_TEST(the_environment_chooses_the_device)
{
    ASSERT_RUNS("CVGPU_DEVICE=cpu $BIN/cvgpu info");
    ck_assert(strstr(shell_output, "run on the CPU\nReason: CVGPU_DEVICE"));
    ASSERT_RUNS("CUDA_VISIBLE_DEVICES= $BIN/cvgpu info");
    ck_assert(strstr(shell_output, "run on the CPU\nReason: ") && !strstr(shell_output, "says so"));
    ck_assert_int_eq(
        shell("CUDA_VISIBLE_DEVICES= CVGPU_DEVICE=gpu $BIN/cvgpu filter $CLIP out.avi --box 3"), 1);
    ck_assert(strstr(shell_output, "CVGPU_DEVICE is gpu, but there is no GPU"));
}
END_TEST

START_TEST(info_and_help_answer)
{
    ASSERT_RUNS("cvgpu info");
    ck_assert(strstr(shell_output, "cvgpu " CVG_VERSION) && strstr(shell_output, "OpenCV "));
    ck_assert(
        strstr(shell_output, test_device == CVG_DEVICE_CPU ? "run on the CPU" : "run on GPU 0"));
    ASSERT_RUNS("test \"$(cvgpu --version)\" = 'cvgpu " CVG_VERSION "'");
    ASSERT_RUNS("cvgpu detect --help");
    ck_assert(strstr(shell_output, "--min-neighbors"));
}
END_TEST

static const struct {
    const char *command;
    int status;
    const char *words;
} failures[] = {
    {"cvgpu", 2, "name a job"},
    {"cvgpu blur in.pnm", 2, "no job 'blur'"},
    {"cvgpu hog in.pnm", 2, "needs -o"},
    {"cvgpu hog in.pnm -o", 2, "-o needs a value"},
    {"cvgpu hog in.pnm -o x.npy --wat", 2, "no option --wat"},
    {"cvgpu hog in.pnm -o x.npy --scale 2", 2, "does not take --scale"},
    {"cvgpu hog in.pnm -o x.npy --device gpu", 2, "'gpu'"},
    {"cvgpu filter in.pnm --gaussian 3", 2, "two paths"},
    {"cvgpu filter in.pnm old.png --gaussian 3 --kernel 1", 2, "one of"},
    {"cvgpu filter in.pnm old.png --separable '1 2'", 2, "two values"},
    {"cvgpu filter in.pnm old.png --morph shrink", 2, "'shrink'"},
    {"cvgpu filter in.pnm old.png --morph open --element disc,5", 2, "'disc,5'"},
    {"cvgpu filter in.pnm old.png --morph open --element '1 0.5'", 2, "has 0.5"},
    {"cvgpu filter in.pnm old.png --morph open --element 5000", 2, "limit"},
    {"cvgpu filter in.pnm old.png --median 4", 2, "odd"},
    {"cvgpu filter in.pnm old.png --median 3 --border wrap", 2, "does not go with --median"},
    {"cvgpu filter in.pnm old.png --resize 9 --interpolation cubic", 2, "'cubic'"},
    {"cvgpu filter in.pnm old.png --box 3x", 2, "'3x'"},
    {"cvgpu filter in.pnm old.png --sobel 0,0", 2, "orders"},
    {"cvgpu filter in.pnm old.png --box 3 --border mirror", 2, "'mirror'"},
    {"cvgpu filter in.pnm old.png --gaussian 4", 2, "odd"},
    {"cvgpu filter in.pnm old.png --gaussian 3x3", 2, "'3x3'"},
    {"cvgpu filter in.pnm old.png --kernel '1 2; 3'", 2, "row 2"},
    {"cvgpu filter in.pnm old.png --kernel '1/9 1/9'", 2, "row 1 of --kernel is '1/9 1/9'"},
    {"cvgpu filter in.pnm old.png --kernel '1 2;3 4\n5 6;7 8'", 2, "semicolons"},
    {"cvgpu filter in.pnm old.png --kernel ' ;'", 2, "no numbers"},
    {"cvgpu filter in.pnm old.png --kernel '0,5 0,5'", 2, "with a point"},
    {"cvgpu filter in.pnm old.png --kernel '1 -1' --normalize", 2, "sum to zero"},
    {"cvgpu filter in.pnm old.png --gaussian 3 --channels 4", 2, "--channels"},
    {"cvgpu detect in.pnm --cascade \"$FACES\" --scale 1,1", 2, "--scale"},
    {"cvgpu filter in.pnm old.png --kernel '[[1 2 ... 3]\n [4 5 ... 6]]'", 2, "row 1 of --kernel"},
    {"cvgpu filter in.pnm old.png --kernel '1,,2\n3,4,5'", 2, "row 1 of --kernel"},
    {"cvgpu filter in.pnm old.png --kernel '1,,\n,1,\n,,1'", 2, "row 2 of --kernel"},
    {"cvgpu filter in.pnm old.png --kernel '1\t\t\n\t1\t\n\t\t1'", 2, "row 2 of --kernel"},
    {"cvgpu filter in.pnm old.png --kernel '1;;\n;1;\n;;1'", 2, "row 2 of --kernel"},
    {"cvgpu filter in.pnm old.png --box 3 --quality 0", 2, "1 to 100"},
    {"cvgpu filter in.pnm old.png --box 3 --duration 0", 2, "above 0"},
    {"cvgpu filter in.pnm old.png --box 3 --input-format wat", 2, "'wat'"},
    {"cvgpu filter in.pnm \"$CLIP\" old.png --box 3", 2, "need a folder"},
    {"cvgpu filter \"$CLIP\" x.avi --box 3 --codec wat", 1, "no video encoder for wat"},
    {"cvgpu filter \"$CLIP\" x.webm --box 3 --codec mjpeg", 1, "webm does not hold mjpeg"},
    {"cvgpu filter \"$CLIP\" x.avi --box 3 --encoder-options wat=1", 1, "has 'wat'"},
    {"cvgpu detect in.pnm --people --hold 3", 2, "needs --blur"},
    {"cvgpu detect in.pnm --people --blur x.png --draw y.png", 2, "does not go with --blur"},
    {"cvgpu hog in.pnm -o x.npy --cell 0x0", 2, "cell is 0x0"},
    {"cvgpu detect in.pnm --people --cascade x", 2, "one of"},
    {"cvgpu detect in.pnm --people --equalize", 2, "--equalize does not go"},
    {"cvgpu detect in.pnm --hog old.png", 1, "cannot load old.png"},
    {"cvgpu hog in.pnm -o x.npy --device 99", 1, "no GPU 99"},
    {"cvgpu hog missing.png -o x.npy", 1, "missing.png: No such file"},
    {"cvgpu hog \"$CLIP\" -o x.npy", 1, "is a video"},
    {"cvgpu hog in.pnm -o /dev/full", 1, "No space"},
    {"cvgpu filter old.png x.png --gaussian 3", 1, "not a picture or video"},
    {"cvgpu filter in.pnm old.png --gaussian 3 --channels 1", 1, "channel 1"},
    {"cvgpu filter in.pnm no/x.png --gaussian 3", 1, "cannot write no/x.png"},
    {"cvgpu filter in.pnm x.avi --gaussian 3", 1, "the input is a picture"},
    {"cvgpu filter \"$CLIP\" old.png --gaussian 3", 1, "the input is a video"},
    {"cvgpu filter \"$CLIP\" x.wat --gaussian 3", 1, "name an .avi"},
    {"cvgpu cascade old.png -o x.xml", 1, "cannot load old.png"},
    {"cvgpu cascade \"$FACES\" -o old.png", 2, ".xml or .nvbin"},
    {"cvgpu detect in.pnm --cascade old.png", 1, "cannot load old.png"},
    {"cvgpu detect in.pnm --cascade \"$FACES\" >/dev/full", 1, "standard output"}};

START_TEST(a_failure_is_explained_and_changes_no_file)
{
    ASSERT_RUNS("find . -mindepth 1 -delete; echo old > old.png");
    cvg_mat frame = write_picture("in.pnm", face_area, 1);
    ck_assert_msg(shell("%s", failures[_i].command) == failures[_i].status &&
                      strstr(shell_output, failures[_i].words),
                  "%s: %.500s", failures[_i].command, shell_output);
    ASSERT_RUNS("ls -A; cat old.png; head -c 2 in.pnm");
    ck_assert_str_eq(shell_output, "in.pnm\nold.png\nold\nP5");
    cvg_mat_release(&frame);
}
END_TEST

static void add_suites(void)
{
    start_suite("command");
    add_test(ON_BOTH, hog_writes_a_numpy_file, 3);
    add_test(ON_BOTH, filter_writes_opencvs_result, 8);
    add_test(ON_CPU, a_pasted_kernel_is_the_typed_one, COUNT_OF(pasted_kernels));
    add_test(ON_BOTH, filter_has_rank_filters_resizing_and_grey, 6);
    add_test(ON_BOTH, a_video_takes_another_size_or_goes_grey, 2);
    add_test(ON_BOTH, a_deep_picture_keeps_its_depth, 1);
    add_test(ON_BOTH, detect_prints_a_cascades_boxes, 1);
    add_test(ON_BOTH, detect_prints_a_hog_detectors_boxes, 2);
    add_test(ON_CPU, cascade_describes_and_converts_a_model, 1);
    add_test(ON_BOTH, every_frame_of_a_video_goes_through, 1);
    add_test(ON_BOTH, frames_keep_their_order, 2);
    add_test(ON_BOTH, detect_takes_weights_and_their_geometry, 1);
    add_test(ON_CPU, the_environment_chooses_the_device, 1);
    add_test(ON_BOTH, info_and_help_answer, 1);
    add_test(ON_CPU, a_failure_is_explained_and_changes_no_file, COUNT_OF(failures));
    add_command_file_suite();
    add_command_picture_suite();
    add_command_video_suite();
    add_command_source_suite();
    add_video_suite();
}

int main(void)
{
    return run_shell_tests(add_suites);
}
