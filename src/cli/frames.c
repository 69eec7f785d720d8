#include "frames.h"

#include <stdlib.h>

#include "progress.h"

int for_each_frame(const char *input, const char *output, int device, frame_handler handle,
                   void *context)
{
    media_reader *const reader = media_open(input);
    if (!reader)
        return EXIT_FAILURE;
    media_writer *const writer = output ? media_create(output, reader) : NULL;
    const long total = media_frame_count(reader);
    bool going = !output || writer;
    for (long index = 0; going; index++) {
        cvg_mat frame;
        going = media_read(reader, &frame);
        if (!going || !frame.data)
            break;
        going = handle(context, index, &frame, writer);
        if (going)
            progress_show(index + 1, total, device);
    }
    going = media_finish(writer, going);
    media_close(reader);
    return going ? EXIT_SUCCESS : EXIT_FAILURE;
}
