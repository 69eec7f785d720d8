#include "detect/scales.h"

#include "core/status.h"

cvg_status cvg_number_windows(cvg_scales *scales, cvg_scan_level *level, int rows)
{
    level->first_word = (uint32_t)scales->words;
    scales->words += (size_t)rows * cvg_level_words_per_row(level);
    scales->windows += (size_t)rows * level->cols;
    if (scales->words > INT32_MAX / 32)
        return CVG_FAIL(CVG_ERROR_LIMIT, "the scan has more than 2^31 windows: use fewer scales");
    return CVG_OK;
}
