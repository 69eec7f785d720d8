/* A chain of libavfilter's filters. */
#ifndef CVG_CLI_VIDEO_GRAPH_H
#define CVG_CLI_VIDEO_GRAPH_H

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>

#include "cli/video/libav.h"

#define ACCURATE_SCALING "bicubic+accurate_rnd+full_chroma_int+full_chroma_inp"

/* It starts as zeros. */
typedef struct graph {
    char *description;
    AVFilterGraph *filters;
    AVFilterContext *source, *sink;
} graph;

/* The description runs from a buffer to a sink. */
int graph_open(graph *chain, const char *description);

/* Replaces a video frame by what the filters, each followed by a comma, make of it in that format.
 * The chain is made anew when they or the frame's kind change. */
int graph_convert(graph *chain, AVFrame *frame, const char *filters, enum AVPixelFormat format);

void graph_close(graph *chain);

#endif
