/* A job's way through the frames of all its inputs. */
#ifndef CVG_CLI_FRAMES_H
#define CVG_CLI_FRAMES_H

#include "cli/cli.h"

enum { MOST_LOOKAHEAD = 2 };

typedef struct frame {
    const char *file;
    long number;    /* in its file */
    long turn;      /* among those of its file that were not dropped */
    double time;    /* in seconds from the file's start; NaN for a picture's page */
    cvg_mat pixels; /* upright, on the job's device, and not to be changed */
} frame;

/* The functions run on the caller's thread, frame after frame, and complain if they fail. */
typedef struct frame_job {
    void *context;
    int device;
    bool (*examine)(void *context, const frame *current); /* may be null */
    /* Only if there is an output. The result is the job's, and null is a failure. */
    const cvg_mat *(*render)(void *context, const frame *current);
    int lookahead; /* the frames of a video that are examined beyond the one that is rendered */
} frame_job;

/* Returns the exit status. `output` may be null. */
int for_each_frame(const arguments *args, int inputs, const char *output, const frame_job *job);

#endif
