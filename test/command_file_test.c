/* What the cvgpu command does to files when names collide or something goes wrong. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "suites.h"
#include "support/shell.h"

/* Every name in the folder, with its kind and its contents. */
#define STATE "{ find . -printf '%%p %%y\\n' | sort; find . -type f -exec cksum {} + | sort; }"

static void start_afresh(void)
{
    ASSERT_RUNS("find . -mindepth 1 -delete && cp \"$CLIP\" in.avi && cp \"$FACES\" model.xml && "
                "echo old | tee old.png old.avi old.npy old.xml && mkdir sub");
    cvg_mat frame = write_picture("in.pnm", (cvg_rect){0, 0, 480, 360}, 3);
    cvg_mat_release(&frame);
}

static void assert_fails_harmlessly(const char *command, const char *words)
{
    ASSERT_RUNS(STATE);
    static char before[4096];
    ck_assert_ptr_nonnull(memccpy(before, shell_output, '\0', sizeof before));
    ck_assert_msg(shell("%s", command) == 1 && strstr(shell_output, words), "%s: %.500s", command,
                  shell_output);
    ASSERT_RUNS(STATE);
    ck_assert_str_eq(shell_output, before);
}

static const struct {
    const char *preparation, *command, *words;
} refusals[] = {
    {":", "cvgpu filter in.pnm in.pnm --box 3", "it is the input"},
    {":", "cvgpu filter in.avi sub/../in.avi --box 3", "it is the input"},
    {"ln -s in.pnm soft.pnm", "cvgpu filter in.pnm soft.pnm --box 3", "it is the input"},
    {"ln -s in.pnm soft.pnm", "cvgpu filter soft.pnm in.pnm --box 3", "it is the input"},
    {"ln in.avi hard.avi", "cvgpu detect in.avi --cascade model.xml --draw hard.avi",
     "it is the input"},
    {":", "cvgpu hog in.pnm -o \"$PWD/in.pnm\"", "it is the input"},
    {":", "cvgpu hog in.pnm -o old.npy --picture in.pnm", "it is the input"},
    {":", "cvgpu cascade model.xml -o ./model.xml", "it is the input"},
    {":", "cvgpu cascade model.xml >>model.xml", "it is the input"},
    {":", "cvgpu detect in.pnm --cascade model.xml >>in.pnm", "it is the input"},
    {":", "cvgpu detect in.pnm --cascade model.xml >>model.xml", "it is the model"},
    {"cp model.xml m.png", "cvgpu detect in.pnm --cascade m.png --draw m.png", "it is the model"},
    {"yes 0 | head -3780 >m.png", "cvgpu detect in.pnm --hog m.png --draw ./m.png",
     "it is the model"},
    {":", "cvgpu detect in.pnm --cascade model.xml --draw old.png >>old.png",
     "it is standard output"},
    {":", "cvgpu hog in.pnm -o ./old.png --picture old.png", "it is the file of -o"},
    {":", "cvgpu hog in.pnm -o ./new.png --picture new.png", "it is the file of -o"},
    {":", "cvgpu hog in.pnm -o NEW.png --picture new.png", "it is the file of -o"},
    {"ln -s sub door", "cvgpu hog in.pnm -o sub/new.png --picture door/new.png",
     "it is the file of -o"},
    {"ln -s ../new.png sub/soft.png", "cvgpu hog in.pnm -o new.png --picture sub/soft.png",
     "it is the file of -o"},
    {"ln -s loop.png loop.png", "cvgpu filter in.pnm loop.png --box 3", "symbolic links"},
    {":", "cvgpu hog in.pnm -o old.npy --picture missing/x.png", "cannot write missing/x.png"},
    {":", "cvgpu hog in.pnm -o sub", "Is a directory"},
    {":", "cvgpu filter - in.pnm --box 3 <in.pnm", "it is the input"},
    {":", "cvgpu filter in.pnm - --box 3 >>in.pnm", "it is the input"},
    {"cp in.pnm sub", "cvgpu filter sub sub --box 3", "it is the input"},
    {"cp in.pnm sub; mkdir out", "cvgpu filter in.pnm sub out --box 3", "another input's output"},
    {":", "cvgpu filter in.avi list.m3u8 --box 3", "name an .avi"},
    {":", "cvgpu detect in.avi --cascade model.xml --draw old.avi >/dev/full", "standard output"}};

START_TEST(no_file_is_overwritten_by_mistake)
{
    start_afresh();
    ASSERT_RUNS("%s", refusals[_i].preparation);
    assert_fails_harmlessly(refusals[_i].command, refusals[_i].words);
}
END_TEST

START_TEST(an_output_goes_through_links_and_keeps_its_mode)
{
    start_afresh();
    ASSERT_RUNS(
        "chmod 640 old.png && ln -s ../old.png sub/a.png && ln -s \"$PWD/new.npy\" sub/b && "
        "cvgpu hog in.pnm -o sub/b --picture sub/a.png && test -L sub/a.png -a -L sub/b && "
        "cvgpu hog in.pnm -o /dev/stdout | cmp - new.npy && "
        "stat -c %%a old.png && head -c 4 old.png");
    ck_assert_str_eq(shell_output, "640\n\x89PNG");
}
END_TEST

static const struct {
    const char *job, *output;
} writers[] = {{"filter in.pnm --box 3", "old.png"},
               {"filter in.avi --box 3", "old.avi"},
               {"detect in.avi --cascade model.xml >/dev/null --draw", "old.avi"},
               {"hog in.pnm -o", "old.npy"},
               {"cascade model.xml -o", "old.xml"}};

/* Room runs out at the start, half way, or in the last 512 bytes, where a video has its index. */
START_TEST(an_output_that_does_not_fit_leaves_the_old_one)
{
    start_afresh();
    const char *const job = writers[_i / 3].job;
    const char *const output = writers[_i / 3].output;
    ASSERT_RUNS("cvgpu %s sub/%s 2>/dev/null && stat -c %%s sub/*", job, output);
    const long blocks = (strtol(shell_output, NULL, 10) - 1) / 512 * (_i % 3) / 2;
    char command[256];
    snprintf(command, sizeof command, "ulimit -f %ld; cvgpu %s %s", blocks, job, output);
    assert_fails_harmlessly(command, output);
}
END_TEST

/* The disk is a small one in memory, which only this command sees. */
#define ON_SMALL_DISK(script)                                                                      \
    "unshare -rm sh -c 'mount -t tmpfs -o size=24k small sub && " script "'"

START_TEST(a_full_disk_is_reported_and_leaves_the_old_output)
{
    start_afresh();
    const char *const output = writers[_i].output;
    ASSERT_RUNS(ON_SMALL_DISK("cp %s sub; \"$BIN/cvgpu\" --device cpu %s sub/%s; "
                              "echo status $?; ls -A sub; cat sub/*"),
                output, writers[_i].job, output);
    char ending[128];
    snprintf(ending, sizeof ending, "sub/%s: No space left on device\nstatus 1\n%s\nold\n", output,
             output);
    ck_assert_msg(strstr(shell_output, ending), "%.500s", shell_output);
}
END_TEST

/* The job cannot end first: it has more to print than a pipe holds, and nothing reads it. */
START_TEST(an_interrupted_job_leaves_nothing_behind)
{
    start_afresh();
    ASSERT_RUNS("mkfifo sub/pipe && rm old.png old.npy old.xml in.*; "
                "\"$BIN/cvgpu\" --device cpu detect \"$STREET\" --cascade "
                "\"$CVGPU_DATA/haarcascades/haarcascade_smile.xml\" --min-neighbors 0 "
                "--draw old.avi >sub/pipe & "
                "exec 3<sub/pipe; head -c 9 <&3; ls -A | grep -c cvgpu; %s; wait $! 2>/dev/null; "
                "echo $?; ls -A; cat old.avi",
                _i ? "exec 3<&-" : "kill $!");
    ck_assert_str_eq(shell_output, _i ? "{\"frame\":1\n141\nmodel.xml\nold.avi\nsub\nold\n"
                                      : "{\"frame\":1\n\ncvgpu: interrupted: no unfinished file is "
                                        "kept\n143\nmodel.xml\nold.avi\nsub\nold\n");
}
END_TEST

START_TEST(a_video_that_ends_early_is_reported)
{
    start_afresh();
    const char *const kind = _i ? "mkv" : "avi";
    ASSERT_RUNS(
        "cvgpu filter \"$STREET\" whole.%s --box 1 && cvgpu filter whole.%s sub/x.avi --box 1 && "
        "head -c $(($(stat -c %%s whole.*) / 2)) whole.* >cut",
        kind, kind);
    assert_fails_harmlessly("cvgpu filter cut old.avi --box 3",
                            _i ? "cut ends early: it says it lasts 5 seconds"
                               : "cut ends early: it says it has 50");
    ck_assert_int_eq(shell("cvgpu detect cut --cascade model.xml --min-size 300"), 1);
    ck_assert(strstr(shell_output, "{\"frame\":9,") && strstr(shell_output, "--partial"));
    ASSERT_RUNS("cvgpu filter cut old.avi --box 3 --partial");
    const char *const count = strstr(shell_output, ", and ");
    ck_assert_ptr_nonnull(count);
    const long frames = strtol(count + strlen(", and "), NULL, 10);
    ck_assert(frames > 10 && frames < 40);
    ASSERT_RUNS("cvgpu detect old.avi --cascade model.xml --min-size 300 >lines && wc -l <lines");
    ck_assert_int_eq(strtol(shell_output, NULL, 10), frames);
}
END_TEST

/* A recorder marks a frame that it dropped with an empty chunk, which the header counts. */
START_TEST(dropped_frames_are_not_an_early_end)
{
    start_afresh();
    ASSERT_RUNS("at=$(grep -abo 00dc in.avi | sed -n 2p | cut -d: -f1) && "
                "size=$(od -An -tu4 -j $((at + 4)) -N 4 in.avi) && echo $at $size");
    char *rest;
    const long at = strtol(shell_output, &rest, 10);
    const uint32_t size = strtol(rest, NULL, 10);
    const uint32_t empty_then_filler[] = {0, 'J' | 'U' << 8 | 'N' << 16 | 'K' << 24, size - 8};
    FILE *const file = fopen("in.avi", "r+b");
    ck_assert(file && !fseek(file, at + 4, SEEK_SET) &&
              fwrite(empty_then_filler, sizeof empty_then_filler, 1, file) && !fclose(file));
    ASSERT_RUNS("truncate -s $(grep -abo idx1 in.avi | tail -n 1 | cut -d: -f1) in.avi && "
                "cvgpu detect in.avi --cascade model.xml --min-size 300 >lines && wc -l <lines");
    ck_assert_str_eq(shell_output, "3\n");
}
END_TEST

START_TEST(a_file_name_is_only_a_name)
{
    static const char *const names[] = {"\"],\"x\":\\",     "two\nlines\t",     "%s%n%03d",
                                        "caf\xc3\xa9 \xff", "$(touch x) `y` *", "concat:a|b",
                                        "-dash ! fakesink"};
    start_afresh();
    setenv("NAME", names[_i], 1);
    ASSERT_RUNS(
        "cvgpu detect in.avi --cascade model.xml --min-size 60 --draw old.avi | cut -d '\"' -f1-8 "
        ">lines && "
        "grep -q '\\[\\[' lines && mv -- in.avi \"$NAME\" && mv -- model.xml \"$NAME.xml\" && "
        "cvgpu detect --cascade \"$NAME.xml\" --min-size 60 --draw \"$NAME.avi\" -- \"$NAME\" "
        ">named && cut -d '\"' -f1-8 named | cmp - lines && cmp -- old.avi \"$NAME.avi\" && "
        "python3 -c 'import json, os; name = os.environb[b\"NAME\"].decode(errors=\"replace\"); "
        "assert [json.loads(line)[\"file\"] for line in open(\"named\")] == [name] * 4'");
}
END_TEST

void add_command_file_suite(void)
{
    const bool can_mount =
        // NOLINTNEXTLINE(cert-env33-c,bugprone-command-processor)
        !system("unshare -rm mount -t tmpfs small . 2>/dev/null");
    start_suite("command_file");
    add_test(ON_CPU, no_file_is_overwritten_by_mistake, COUNT_OF(refusals));
    add_test(ON_CPU, an_output_goes_through_links_and_keeps_its_mode, 1);
    add_test(ON_CPU, an_output_that_does_not_fit_leaves_the_old_one, 3 * COUNT_OF(writers));
    add_test_if(can_mount, "the right to make a mount namespace", ON_CPU,
                a_full_disk_is_reported_and_leaves_the_old_output, COUNT_OF(writers));
    add_test(ON_CPU, an_interrupted_job_leaves_nothing_behind, 2);
    add_test(ON_CPU, a_video_that_ends_early_is_reported, 2);
    add_test(ON_CPU, dropped_frames_are_not_an_early_end, 1);
    add_test(ON_CPU, a_file_name_is_only_a_name, 7);
}
