/* An SVG bar chart of how many times faster than the peer each charted row is. */
#include <math.h>
#include <stdio.h>

#include "perf.h"

enum { LABEL_WIDTH = 250, PLOT_WIDTH = 440, WIDTH = 760, ROW_HEIGHT = 20, TOP = 34 };

bool write_chart(const char *path, const bar *bars, int count)
{
    FILE *const file = fopen(path, "w");
    if (!file)
        return false;
    double longest = 1;
    for (int i = 0; i < count; i++)
        longest = fmax(longest, bars[i].times_peer);
    const double unit = PLOT_WIDTH / longest;
    const int bottom = TOP + count * ROW_HEIGHT;
    fprintf(file,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' "
            "font-family='sans-serif' font-size='12'>\n"
            "<rect width='100%%' height='100%%' fill='white'/>\n"
            "<text x='10' y='20' font-weight='bold'>Times faster than the faster of cv::cuda and "
            "NPP (the line), at 1080p</text>\n",
            WIDTH, bottom + 10);
    for (int i = 0, y = TOP; i < count; i++, y += ROW_HEIGHT) {
        const double length = bars[i].times_peer * unit;
        fprintf(file,
                "<text x='%d' y='%d' text-anchor='end'>%s</text>"
                "<rect x='%d' y='%d' width='%.1f' height='15' fill='#3572a5'/>"
                "<text x='%.1f' y='%d'>%.1f</text>\n",
                LABEL_WIDTH - 8, y + 12, bars[i].name, LABEL_WIDTH, y, length,
                LABEL_WIDTH + fmax(length, unit) + 5, y + 12, bars[i].times_peer);
    }
    fprintf(file, "<path d='M%.1f %dV%d' stroke='black'/>\n</svg>\n", LABEL_WIDTH + unit, TOP - 4,
            bottom);
    return fclose(file) == 0;
}
