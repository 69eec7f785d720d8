/* What comes out of the cvgpu command differs from what went in only by the filter. */
#include <stdlib.h>

#include "suites.h"
#include "support/shell.h"

#define SMALL "-i \"$STREET\" -s 192x144 -frames:v 20 "
#define LOOK                                                                                       \
    "stream=codec_name,width,height,pix_fmt,sample_aspect_ratio,color_range,color_space,"          \
    "color_primaries,color_transfer,field_order,nb_read_packets"

static void assert_looks_the_same(const char *first, const char *second)
{
    ASSERT_RUNS("psnr %s %s", first, second);
    ck_assert_double_gt(strtod(shell_output, nullptr), 30);
}

static const struct {
    const char *extension, *options;
} clips[] = {
    {"mp4", "-vf scale=out_color_matrix=bt709,setsar=4/3 -pix_fmt yuv420p -colorspace bt709 "
            "-color_primaries bt709 -color_trc bt709"},
    {"mov", "-c:v libx265 -x265-params log-level=none -pix_fmt yuv420p10 -colorspace bt2020nc "
            "-color_primaries bt2020 -color_trc arib-std-b67"},
    {"mp4", "-pix_fmt yuvj420p"},
    {"mp4",
     "-pix_fmt yuv420p -vf settb=1/90000,setpts=N*N*900+N*1000 -vsync 0 -enc_time_base 1:90000"},
    {"mkv", "-pix_fmt yuv420p -vf 'setpts=PTS+5/TB+gt(N\\,9)*2/TB' -vsync 0"},
    {"mp4", "-c:v mpeg4 -vf settb=3/359,setpts=N -r 359/3"},
    {"avi", "-c:v mpeg4 -vf settb=2/25,setpts=N -r 12.5"},
    {"mp4", "-pix_fmt yuv420p -vf setpts=2*N/TB -r 0.5"},
    {"ts", "-vf setfield=tff -flags +ildct"},
    {"webm", "-pix_fmt yuv420p -cpu-used 8"},
    {"mov", "-c:v prores -profile:v 3 -vf format=yuv422p10,setparams=colorspace=bt709"},
    {"mkv", "-c:v ffv1 -pix_fmt yuva444p -s 191x143"},
    {"mkv", "-c:v ffv1 -pix_fmt gray16"},
    {"avi", "-c:v rawvideo -pix_fmt bgr24"},
    {"y4m", "-pix_fmt yuv422p"},
    {"gif", ""}};

START_TEST(a_video_keeps_its_look_and_its_times)
{
    setenv("E", clips[_i].extension, 1);
    ASSERT_RUNS("ff " SMALL "%s in.$E && cvgpu filter in.$E out.$E --kernel 1", clips[_i].options);
    ASSERT_RUNS("for f in in out; do probe $f.$E v " LOOK
                ":frame=pts_time >$f.txt; done; diff in.txt out.txt");
    assert_looks_the_same("in.$E", "out.$E");
}
END_TEST

/* With every extension, and then from that file again. Some of them cannot name BT.709. */
START_TEST(another_container_has_the_colours_the_rate_and_the_sound)
{
    setenv("E", (const char *[]){"mkv", "avi", "webm", "mpg", "ts", "wmv", "m4v", "mov"}[_i], 1);
    ASSERT_RUNS(
        "ff -i \"$STREET\" -f lavfi -i sine=d=4 -s 192x144 -c:v prores -c:a pcm_s16le "
        "-vf trim=end_frame=25,scale=out_color_matrix=bt709,eq=saturation=1.5,settb=2/25,setpts=N "
        "-r 12.5 -colorspace bt709 in.mov && cvgpu filter in.mov out.$E --kernel 1 && "
        "cvgpu filter out.$E back.mp4 --kernel 1 --quality 100 --codec h264");
    ASSERT_PRINTS("25\n", "probe back.mp4 v stream=nb_read_packets");
    ASSERT_RUNS("probe back.mp4 v stream=duration; probe back.mp4 a stream=duration");
    char *rest;
    ck_assert_double_eq_tol(strtod(shell_output, &rest), 2, 0.02);
    ck_assert_double_eq_tol(strtod(rest, nullptr), 4, 0.1);
    ASSERT_RUNS("ff -i in.mov -pix_fmt yuv420p -crf 0 -colorspace bt709 halved.mp4");
    assert_looks_the_same("halved.mp4", "back.mp4");
}
END_TEST

START_TEST(a_turned_video_comes_out_upright)
{
    ASSERT_RUNS("ff " SMALL
                "-pix_fmt yuv420p -vf setsar=4/3 a.mp4 && ff -i a.mp4 -c copy -metadata:s:v "
                "rotate=%d in.mp4 && cvgpu filter in.mp4 out.mkv --kernel 1",
                90 * (_i + 1));
    ASSERT_PRINTS(_i == 1 ? "192 4:3\n" : "144 3:4\n",
                  "probe out.mkv v stream=width,sample_aspect_ratio");
    assert_looks_the_same("in.mp4", "out.mkv");
}
END_TEST

START_TEST(sound_subtitles_chapters_and_tags_go_through)
{
    setenv("E", _i ? "mkv" : "mp4", 1);
    ASSERT_RUNS(
        "printf '1\\n00:00:05,000 --> 00:00:06,000\\nlate\\n' >a.srt && printf ';FFMETADATA1\\n"
        "title=a \"b\"\\n[CHAPTER]\\nTIMEBASE=1/1\\nSTART=0\\nEND=2\\ntitle=one\\n' >a.txt && "
        "ff -t 1 -i \"$STREET\" -f lavfi -i sine=d=7 -i a.srt -i a.txt -map_metadata 3 -map 0 "
        "-map 1 -map 1 -map 2 -s 64x48 -c:a aac -c:s mov_text -metadata:s:a:1 language=fra "
        "in.mp4 && cvgpu filter in.mp4 out.$E --box 3");
    ASSERT_RUNS("for f in in.mp4 out.$E; do { ff -i $f -map 0:a:1 -c copy -f adts - | cksum; "
                "probe $f a stream_tags=language:chapter_tags:format_tags=title | sed 's/und //'; "
                "ff -i $f -f srt - | grep -c late; } >$f.txt; done; diff in.mp4.txt out.$E.txt && "
                "grep -q 'fra one a b' in.mp4.txt");
}
END_TEST

/* As when recordings are joined: the clock starts again too. */
START_TEST(a_change_of_size_is_fitted_to_the_first)
{
    ASSERT_RUNS(
        "for s in 192x144 96x144; do ff -f lavfi -i color=white:$s:10:1 -c:v h264 $s.ts; done; "
        "cat 192x144.ts 96x144.ts >in.ts && cvgpu filter in.ts out.mp4 --box 3");
    ASSERT_PRINTS("192 2.000000 20\n", "probe out.mp4 v stream=width,duration,nb_read_packets");
    split_video("out.mp4", "frames");
    cvg_mat last = video_frame("frames", 19);
    ck_assert_int_lt(*(uint8_t *)cvg_mat_at(&last, 40, 70), 5);
    ck_assert_int_gt(*(uint8_t *)cvg_mat_at(&last, 56, 70), 250);
    cvg_mat_release(&last);
    ASSERT_RUNS("cvgpu detect in.ts --people");
    ck_assert(strstr(shell_output, "{\"frame\":19,") && strstr(shell_output, "\"time\":1.9}"));
}
END_TEST

START_TEST(codec_and_quality_can_be_chosen)
{
    ASSERT_PRINTS(
        "h264 Constrained Baseline\n",
        "ff " SMALL "-c:v mpeg4 in.mp4 && cvgpu filter in.mp4 out.mp4 --box 3 --codec libx264 "
        "--encoder-options profile=baseline && probe out.mp4 v stream=codec_name,profile");
    ASSERT_RUNS(
        "for c in mpeg4 h264; do for q in 30 95; do cvgpu filter in.mp4 $q.mp4 --box 3 --codec $c "
        "--quality $q; done; test $(($(stat -c %%s 30.mp4) * 3)) -lt $(stat -c %%s 95.mp4) || "
        "exit; done");
}
END_TEST

START_TEST(a_cut_video_is_an_error_in_every_container)
{
    setenv("E", (const char *[]){"mp4", "mkv", "ts", "mpg", "flv", "y4m", "webm"}[_i], 1);
    ASSERT_RUNS("ff " SMALL "-r 25 -movflags faststart -cpu-used 8 a.$E && echo old >old.mkv && "
                "head -c $(($(stat -c %%s a.$E) * 7 / 10 | 1)) a.$E >cut.$E");
    for (int piped = 0; piped < 2; piped++)
        ck_assert_msg(
            shell("cat cut.$E | cvgpu filter %s old.mkv --box 3", piped ? "-" : "cut.$E") == 1 &&
                strstr(shell_output, "--partial"),
            "%.500s", shell_output);
    ASSERT_RUNS("grep -q ^old old.mkv && cvgpu filter cut.$E old.mkv --box 3 --partial");
}
END_TEST

START_TEST(damage_is_an_error_but_not_at_a_broadcasts_start)
{
    ASSERT_RUNS("ff -i \"$STREET\" -s 384x288 -c:v %s -g 10 a.ts && tail -c +$((188 * 50 + 1)) "
                "a.ts >late.ts && "
                "cvgpu filter late.ts out.y4m --box 3 && ff -i a.ts -c copy in.mp4 && dd "
                "if=/dev/zero of=in.mp4 "
                "bs=1 seek=$(($(stat -c %%s in.mp4) / 2)) count=1000 conv=notrunc",
                _i ? "h264" : "mpeg2video");
    ck_assert_msg(shell("cvgpu filter in.mp4 out.y4m --box 3") == 1 &&
                      strstr(shell_output, "is damaged"),
                  "%.500s", shell_output);
}
END_TEST

/* Frames 0 and 5 are negatives, in which the detector therefore misses the face. */
START_TEST(a_face_that_is_missed_for_a_frame_stays_hidden)
{
    cvg_mat frame = write_picture("in.ppm", (cvg_rect){0, 0, 480, 360}, 3);
    ASSERT_PRINTS(
        "2\n",
        "ff -loop 1 -i in.ppm -f lavfi -i sine -t 0.4 -vf \"negate=enable='not(mod(n,5))'\" "
        "-pix_fmt yuv420p -crf 10 in.mp4 && cvgpu detect in.mp4 --cascade \"$FACES\" --min-size 60 "
        "--blur out.mp4 | grep -c '\"boxes\":\\[\\]'");
    ASSERT_PRINTS(
        "10\naac\n",
        "ff -i out.mp4 -vf \"negate=enable='not(mod(n,5))'\" -crf 10 back.mp4 && "
        "cvgpu detect back.mp4 --cascade \"$FACES\" --min-size 60 | grep -c '\"boxes\":\\[\\]' && "
        "probe out.mp4 a stream=codec_name");
    cvg_mat_release(&frame);
}
END_TEST

/* On a GPU these are decoded by NVDEC, whose bits are the standard's. */
START_TEST(a_gpu_gives_the_cpus_frames)
{
    const char *const options[] = {"-pix_fmt yuv420p", "-pix_fmt yuv420p -s 1920x1080",
                                   "-c:v libx265 -x265-params log-level=none -pix_fmt yuv420p10"};
    ASSERT_RUNS("ff -i \"$STREET\" -preset veryfast %s in.mp4 && for d in 0 cpu; do \"$BIN/cvgpu\" "
                "--device $d filter in.mp4 $d.y4m --median 3; done; cmp 0.y4m cpu.y4m",
                options[_i]);
}
END_TEST

void add_command_video_suite(void)
{
    start_suite("command_video");
    add_test(ON_BOTH, a_video_keeps_its_look_and_its_times, COUNT_OF(clips));
    add_test(ON_CPU, another_container_has_the_colours_the_rate_and_the_sound, 8);
    add_test(ON_BOTH, a_turned_video_comes_out_upright, 3);
    add_test(ON_CPU, sound_subtitles_chapters_and_tags_go_through, 2);
    add_test(ON_BOTH, a_change_of_size_is_fitted_to_the_first, 1);
    add_test(ON_CPU, codec_and_quality_can_be_chosen, 1);
    add_test(ON_CPU, a_cut_video_is_an_error_in_every_container, 7);
    add_test(ON_CPU, damage_is_an_error_but_not_at_a_broadcasts_start, 2);
    add_test(ON_BOTH, a_face_that_is_missed_for_a_frame_stays_hidden, 1);
    add_test(ON_GPU, a_gpu_gives_the_cpus_frames, 3);
}
