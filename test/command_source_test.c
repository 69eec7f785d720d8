/* The cvgpu command on folders, pipes, servers and live sources. */
#include <stdlib.h>

#include "suites.h"
#include "support/shell.h"

#define QUICK "--cascade \"$FACES\" --min-size 300"

START_TEST(a_folder_is_done_in_order_despite_a_bad_file)
{
    ASSERT_RUNS("find . -mindepth 1 -delete; mkdir in && cp \"$CLIP\" in/c.avi && ff -i in/c.avi "
                "-frames:v 1 in/a.png && cp in/a.png in/d.png && yes text | head -999 | tee "
                "in/.hidden >in/b.txt");
    ASSERT_PRINTS(
        "cvgpu: cannot read in/b.txt: it is not a picture or video\ncvgpu: 1 of 4 files failed\n"
        "1\nin/a.png in/c.avi in/d.png\na.png c.avi d.png\n",
        "cvgpu detect in " QUICK " --draw out >lines; echo $?; "
        "cut -d '\"' -f 12 lines | uniq | xargs; ls -A out | xargs");
    ASSERT_PRINTS("a.jpg a.npy d.jpg d.npy\n",
                  "cvgpu filter in/d.png in/a.png two --box 3 --format jpg && "
                  "cvgpu hog in/*.png -o two && ls -A two | xargs");
}
END_TEST

/* The job is slower than the video would play, and yet it loses nothing. */
START_TEST(stored_video_through_a_pipe_is_whole)
{
    const char *const senders[] = {
        "ff -i in.mp4 -c copy -f mpegts -",      "cat in.mp4",
        "ff -i in.mp4 -f image2pipe -c:v png -", "ff -i in.mp4 -f mjpeg -",
        "ff -i in.mp4 -f yuv4mpegpipe -",        "ff -i in.mp4 -f avi -"};
    ASSERT_PRINTS("50\n",
                  "ff -i \"$STREET\" -vf settb=1/200,setpts=N -r 200 -pix_fmt yuv420p -s 384x288 "
                  "-preset ultrafast in.mp4 && %s | "
                  "cvgpu detect - --cascade \"$FACES\" | wc -l",
                  senders[_i]);
}
END_TEST

START_TEST(video_goes_out_through_pipes)
{
    setenv("E", (const char *[]){"mkv", "mp4", "ts", "y4m"}[_i], 1);
    ASSERT_PRINTS("4\n", "rm -f a.$E b.$E; mkfifo a.$E; cvgpu filter \"$CLIP\" a.$E --box 3 & "
                         "cvgpu detect a.$E " QUICK
                         " --blur - --format $E | cat >b.$E; wait $! && rm a.$E && "
                         "cvgpu detect b.$E " QUICK " | wc -l");
}
END_TEST

START_TEST(a_generator_and_raw_frames_are_sources)
{
    ASSERT_RUNS("cvgpu detect --input-format lavfi testsrc=rate=8 --duration 2 " QUICK
                " | tail -n 1");
    ck_assert(strstr(shell_output, "{\"frame\":15,") && strstr(shell_output, "\"time\":1.875}"));
    ASSERT_PRINTS("3\n", "head -c 3600 /dev/zero | cvgpu detect - --input-format rawvideo "
                         "--input-options video_size=40x30:pixel_format=gray " QUICK " | wc -l");
}
END_TEST

START_TEST(a_url_is_read_and_its_password_is_not_shown)
{
    ASSERT_RUNS(
        "mkdir -p served; cp \"$CLIP\" served/a.avi; ff -i served/a.avi -frames:v 1 served/c.jpg; "
        "rm -f port; mkfifo port; "
        "python3 -u -m http.server -b 127.0.0.1 -d served 0 >port 2>/dev/null & exec 3<port; "
        "url=http://me:secret@127.0.0.1:$(head -n 1 <&3 | cut -d ' ' -f 6); export no_proxy='*'; "
        "cvgpu detect $url/a.avi $url/b.avi $url/c.jpg " QUICK "; kill $!");
    ck_assert(strstr(shell_output, "{\"frame\":3,") &&
              strstr(shell_output, "\"http://me@127.0.0.1:"));
    ck_assert(strstr(shell_output, "/c.jpg\"}\n"));
    ck_assert(strstr(shell_output, "404") && !strstr(shell_output, "secret"));
}
END_TEST

/* Lines are taken at 10 a second, from a camera that makes 50. Its frames have so many windows that
 * a line fills the pipe. */
#define SLOW_JOB                                                                                   \
    "{ yes 0 | head -16; echo 1; } >weights; ff -re -f lavfi -i color=s=640x480:r=50:d=5 -c:v "    \
    "mjpeg "                                                                                       \
    "-flush_packets 1 -f nut - | cvgpu detect - --hog weights --window 16 --bins 4 --scale 99 "    \
    "--min-neighbors 0 %s | python3 -c 'import sys, time\n"                                        \
    "for line in sys.stdin: print(line[9:].split(\",\")[0]); time.sleep(0.1)' >lines; "

START_TEST(late_frames_of_a_live_source_are_dropped_and_counted)
{
    ASSERT_RUNS(SLOW_JOB "echo lines $(wc -l <lines) $(tail -n 1 lines)", _i ? "--live" : "");
    const char *const told = strstr(shell_output, "dropped "), *const lines =
                                                                   strstr(shell_output, "lines ");
    ck_assert_msg(told && lines && strstr(told, "late frames of 250"), "%.500s", shell_output);
    char *last;
    const long done = strtol(lines + strlen("lines "), &last, 10);
    ck_assert_int_eq(done + strtol(told + strlen("dropped "), nullptr, 10), 250);
    ck_assert(done < 100 && strtol(last, nullptr, 10) > 150);
}
END_TEST

/* The sender stalls with the pipe still open. A shell's background job would ignore SIGINT. */
START_TEST(an_interrupted_recording_is_whole_and_replaces_nothing)
{
    ASSERT_RUNS(
        "find . -mindepth 1 -delete; mkfifo camera lines; %s ff -i \"$STREET\" -c copy a.nut; "
        "\"$BIN/cvgpu\" --device cpu detect camera --live " QUICK " --draw out.mp4 >lines & "
        "exec 3<lines 4>camera; cat a.nut >&4; head -n 1 <&3 >/dev/null; kill $!; cat <&3 "
        ">/dev/null; "
        "wait $!; echo status $?; probe %s v stream=codec_name; head -c 3 out.mp4 | tr -d '\\0'",
        _i ? "echo old >out.mp4;" : "", _i ? ".cvgpu-*" : "out.mp4");
    ck_assert_msg(strstr(shell_output, "interrupted after") &&
                      strstr(shell_output, _i ? "status 143\nmjpeg\nold" : "status 143\nmjpeg\n"),
                  "%.500s", shell_output);
}
END_TEST

void add_command_source_suite(void)
{
    start_suite("command_source");
    add_test(ON_BOTH, a_folder_is_done_in_order_despite_a_bad_file, 1);
    add_test(ON_CPU, stored_video_through_a_pipe_is_whole, 6);
    add_test(ON_CPU, video_goes_out_through_pipes, 4);
    add_test(ON_CPU, a_generator_and_raw_frames_are_sources, 1);
    add_test(ON_CPU, a_url_is_read_and_its_password_is_not_shown, 1);
    add_test(ON_CPU, late_frames_of_a_live_source_are_dropped_and_counted, 2);
    add_test(ON_CPU, an_interrupted_recording_is_whole_and_replaces_nothing, 2);
}
