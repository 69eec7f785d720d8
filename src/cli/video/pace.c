#include "cli/video/pace.h"

#include <math.h>

constexpr double PERIOD = 1;
constexpr double TOLERANCE = 0.15;
constexpr int PERIODS = 2;

bool keeps_pace(pace *watch, double now, double frame_time, bool held_up)
{
    const double elapsed = now - watch->began;
    if (held_up || elapsed >= PERIOD) {
        const bool steady =
            !held_up && fabs(frame_time - watch->first_frame - elapsed) < TOLERANCE * elapsed;
        *watch = (pace){now, frame_time, steady && watch->began ? watch->steady_periods + 1 : 0};
    }
    return watch->steady_periods >= PERIODS;
}
