#include "cli/video/graph.h"

int graph_open(graph *chain, const char *description)
{
    graph_close(chain);
    chain->description = g_strdup(description);
    chain->filters = allocated(avfilter_graph_alloc());
    chain->filters->scale_sws_opts = av_strdup("flags=" ACCURATE_SCALING);
    AV_TRY(avfilter_graph_parse(chain->filters, description, nullptr, nullptr, nullptr));
    for (unsigned i = 0; i < chain->filters->nb_filters; i++) {
        AVFilterContext *const filter = chain->filters->filters[i];
        if (!filter->nb_inputs)
            chain->source = filter;
        if (!filter->nb_outputs)
            chain->sink = filter;
    }
    return avfilter_graph_config(chain->filters, nullptr);
}

int graph_convert(graph *chain, AVFrame *frame, const char *filters, enum AVPixelFormat format)
{
    if (!*filters && frame->format == format)
        return 0;
    const AVRational aspect = frame->sample_aspect_ratio;
    g_autofree char *description = g_strdup_printf(
        "buffer=video_size=%dx%d:pix_fmt=%d:pixel_aspect=%d/%d:time_base=1,%sformat=%s,buffersink",
        frame->width, frame->height, frame->format, aspect.num, MAX(aspect.den, 1), filters,
        av_get_pix_fmt_name(format));
    if (g_strcmp0(description, chain->description))
        AV_TRY(graph_open(chain, description));
    AV_TRY(av_buffersrc_add_frame(chain->source, frame));
    int error = av_buffersink_get_frame(chain->sink, frame);
    if (error == AVERROR(EAGAIN)) { /* a filter waits for the next frame */
        AV_TRY(av_buffersrc_add_frame(chain->source, nullptr));
        error = av_buffersink_get_frame(chain->sink, frame);
        graph_close(chain);
    }
    return error;
}

void graph_close(graph *chain)
{
    avfilter_graph_free(&chain->filters);
    g_free(chain->description);
    *chain = (graph){};
}
