#include "support/shell.h"

#include <libgen.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/data.h"

char shell_output[1 << 16];

static const char helpers[] =
    "ff() { ffmpeg -v error -nostdin -y \"$@\"; };"
    "probe() { ffprobe -v error -count_packets -select_streams \"$2\" -show_entries \"$3\" "
    "-of default=nw=1:nk=1 \"$1\" | xargs; };"
    "psnr() { ffmpeg -nostdin -i \"$1\" -i \"$2\" -lavfi 'sws_flags=accurate_rnd+full_chroma_int;"
    "[0:v]settb=1,setpts=N,format=gbrp16[a];[1:v]settb=1,setpts=N,format=gbrp16[b];[a][b]psnr' "
    "-f null - 2>&1 | sed -n 's/.* min:\\([^ ]*\\).*/\\1/p'; };";

int shell(const char *format, ...)
{
    char command[1024];
    va_list values;
    va_start(values, format);
    const int length = vsnprintf(command, sizeof command, format, values);
    va_end(values);
    ck_assert_uint_lt(length, sizeof command);
    char line[2 * sizeof command + sizeof helpers];
    snprintf(line, sizeof line, "cvgpu() { \"$BIN/cvgpu\" --device %s \"$@\"; }; %s { %s; } 2>&1",
             test_device == CVG_DEVICE_CPU ? "cpu" : "0", helpers, command);
    // NOLINTNEXTLINE(cert-env33-c,bugprone-command-processor)
    FILE *const pipe = popen(line, "r");
    ck_assert_ptr_nonnull(pipe);
    shell_output[fread(shell_output, 1, sizeof shell_output - 1, pipe)] = '\0';
    const int status = pclose(pipe);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

cvg_mat write_picture(const char *path, cvg_rect area, int channels)
{
    const cvg_mat frame = real_frame(area, channels);
    FILE *const file = fopen(path, "wb");
    ck_assert(file);
    fprintf(file, "P%d %d %d 255\n", channels == 3 ? 6 : 5, frame.cols, frame.rows);
    for (int i = 0; i < frame.rows * frame.cols; i++)
        for (int channel = channels - 1; channel >= 0; channel--)
            fputc(((unsigned char *)frame.data)[i * channels + channel], file);
    fclose(file);
    return frame;
}

void split_video(const char *path, const char *folder)
{
    ASSERT_RUNS("rm -rf %s; mkdir %s && ff -i \"%s\" -vsync 0 -start_number 0 %s/%%d.ppm", folder,
                folder, path, folder);
}

cvg_mat video_frame(const char *folder, int index)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%d.ppm", folder, index);
    return access(path, R_OK) ? (cvg_mat){} : read_pnm(path);
}

int run_shell_tests(void (*add_suites)(void))
{
    char program[PATH_MAX];
    char data[PATH_MAX];
    char scratch[] = "/tmp/cvgpu-test-XXXXXX";
    if (!realpath("/proc/self/exe", program) || !realpath(path_in_data("").text, data) ||
        !mkdtemp(scratch) || chdir(scratch)) {
        perror("cannot set up the command's tests");
        return EXIT_FAILURE;
    }
    setenv("BIN", dirname(program), 1);
    setenv("CVGPU_DATA", data, 1);
    setenv("FACES", cascade_path("frontalface_default").text, 1);
    setenv("CLIP", path_in_data("clip.avi").text, 1);
    setenv("STREET", path_in_data("street.avi").text, 1);
    setenv("SCRATCH", scratch, 1);
    const int status = run_tests(add_suites);
    // NOLINTNEXTLINE(cert-env33-c,bugprone-command-processor)
    return system("rm -r \"$SCRATCH\"") ? EXIT_FAILURE : status;
}
