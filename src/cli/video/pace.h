/* Whether a pipe or a URL is live. Stored video comes as fast as it is taken, and live video keeps
 * pace with the clock even when more would be taken. */
#ifndef CVG_CLI_VIDEO_PACE_H
#define CVG_CLI_VIDEO_PACE_H

/* It starts as zeros. Times are in seconds. */
typedef struct pace {
    double began, first_frame; /* of the present period of watching */
    int steady_periods;
} pace;

/* For each frame as it arrives. `held_up` says that the last one had to wait for room. */
bool keeps_pace(pace *watch, double now, double frame_time, bool held_up);

#endif
