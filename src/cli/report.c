#include "cli/report.h"

#include <float.h>
#include <glib.h>
#include <math.h>
#include <stdio.h>

#include "cli/progress.h"

/* JSON is UTF-8, which a file's name need not be. */
static void print_text(const char *name)
{
    g_autofree char *text = g_utf8_make_valid(name, -1);
    for (const unsigned char *letter = (unsigned char *)text; *letter; letter++)
        if (*letter < ' ')
            printf("\\u%04x", *letter);
        else
            printf("%s%c", strchr("\"\\", *letter) ? "\\" : "", *letter);
}

bool print_boxes(const frame *current, const cvg_box *boxes, size_t count)
{
    progress_clear();
    printf("{\"frame\":%ld,\"boxes\":[", current->number);
    for (size_t i = 0; i < count; i++) {
        const cvg_rect rect = boxes[i].rect;
        printf("%s[%d,%d,%d,%d]", i ? "," : "", rect.x, rect.y, rect.width, rect.height);
    }
    fputs("],\"neighbors\":[", stdout);
    for (size_t i = 0; i < count; i++)
        printf("%s%d", i ? "," : "", boxes[i].neighbors);
    fputs("],\"scores\":[", stdout);
    for (size_t i = 0; i < count; i++) /* JSON has no infinity */
        printf("%s%.6g", i ? "," : "", fmaxf(fminf(boxes[i].score, FLT_MAX), -FLT_MAX));
    fputs("],\"file\":\"", stdout);
    print_text(current->file);
    if (isnan(current->time))
        puts("\"}");
    else
        printf("\",\"time\":%.15g}\n", current->time);
    return !fflush(stdout) || complain("cannot write to standard output");
}
