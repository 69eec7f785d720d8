#include "detect/document.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "core/status.h"

enum { MAX_NESTING = 32, MAX_MARKS = 100 };

static bool starts_with(const char *text, const char *end, const char *prefix)
{
    const size_t length = strlen(prefix);
    return (size_t)(end - text) >= length && !memcmp(text, prefix, length);
}

/* The '>' that closes the tag or comment at `text`, or `end`. */
static const char *end_of_tag(const char *text, const char *end)
{
    if (starts_with(text, end, "<!--")) {
        for (text += 4; text < end; text++)
            if (starts_with(text, end, "-->"))
                return text + 2;
        return end;
    }
    for (char quote = 0; text < end && (quote || *text != '>'); text++) {
        if (*text == quote)
            quote = 0;
        else if (!quote && (*text == '"' || *text == '\''))
            quote = *text;
    }
    return text;
}

/* Every level of YAML or JSON needs one of these marks, and the models in those formats are flat.
 */
static cvg_status check_marks(const char *text, const char *end)
{
    int marks = 0;
    for (; text < end; text++)
        marks +=
            *text == '[' || *text == '{' || *text == ':' ||
            (*text == '-' && text + 1 < end && !isdigit((unsigned char)text[1]) && text[1] != '.');
    if (marks > MAX_MARKS)
        return CVG_FAIL(CVG_ERROR_LIMIT, "it has more than %d keys and lists; only XML may",
                        MAX_MARKS);
    return CVG_OK;
}

/* FileStorage drops whatever lies between a CR and the next LF. */
static cvg_status check_line_ends(const char *text, const char *end)
{
    for (; text + 1 < end; text++)
        if (*text == '\r' && text[1] != '\n' && text[1] != '\r')
            return CVG_FAIL(CVG_ERROR_FORMAT, "a line ends in CR alone, not in LF or CR LF");
    return CVG_OK;
}

/* FileStorage overflows the stack on deep nesting, and can crash on a file that ends in a tag. */
static cvg_status check_outline(const char *text, const char *end)
{
    if (memchr(text, 0, (size_t)(end - text)))
        return CVG_FAIL(CVG_ERROR_FORMAT, "it is binary, compressed or UTF-16, not text in UTF-8");
    CVG_TRY(check_line_ends(text, end));
    if (starts_with(text, end, "%YAML") || *text == '{')
        return check_marks(text, end);
    if (!starts_with(text, end, "<?xml"))
        return CVG_FAIL(CVG_ERROR_FORMAT,
                        "it does not start with <?xml, %%YAML or {, as a model file does");
    int depth = 0;
    while ((text = memchr(text, '<', (size_t)(end - text)))) {
        const char *const close = end_of_tag(text, end);
        if (close == end)
            return CVG_FAIL(CVG_ERROR_FORMAT, "it ends early, inside a tag");
        if (text[1] == '/')
            depth -= depth > 0;
        else if (text[1] != '?' && text[1] != '!' && close[-1] != '/' && ++depth > MAX_NESTING)
            return CVG_FAIL(CVG_ERROR_LIMIT, "its tags nest more than %d deep", MAX_NESTING);
        text = close;
    }
    if (depth)
        return CVG_FAIL(CVG_ERROR_FORMAT, "it ends early, with %d tags still open", depth);
    return CVG_OK;
}

typedef struct reader {
    cvg_status (*read)(void *context, const cvg_element *root);
    void *context;
    cvg_status status;
} reader;

static void call_reader(void *context, const cvg_element *root)
{
    reader *const state = context;
    state->status = state->read(state->context, root);
}

/* Past a byte-order mark, blank lines and YAML comments: FileStorage wants its signature first. */
static const char *start_of_content(const char *text, const char *end)
{
    if (starts_with(text, end, "\xEF\xBB\xBF"))
        text += 3;
    for (bool comment = false; text < end; text++) {
        comment = *text == '#' || (comment && *text != '\n' && *text != '\r');
        if (!comment && !isspace((unsigned char)*text))
            break;
    }
    return text;
}

cvg_status cvg_read_document(const char *text, size_t size,
                             cvg_status (*read)(void *context, const cvg_element *root),
                             void *context)
{
    const char *const end = text + size;
    text = start_of_content(text, end);
    if (text == end)
        return CVG_FAIL(CVG_ERROR_FORMAT, "it is empty");
    CVG_TRY(check_outline(text, end));
    reader state = {read, context, CVG_OK};
    CVG_TRY(cvg_from_opencv(
        cvg_opencv_read_storage(text, (size_t)(end - text), call_reader, &state), "parsing it"));
    return state.status;
}

const cvg_element *cvg_child(const cvg_element *parent, const char *name)
{
    static const cvg_element missing = {"", "", NAN, &missing, 0};
    for (size_t i = 0; i < parent->count; i++)
        if (!strcmp(parent->items[i].name, name))
            return &parent->items[i];
    return &missing;
}

cvg_status cvg_read_int(const cvg_element *element, const char *what, int low, int high, int *value)
{
    const double number = element->number;
    if (isnan(number))
        return CVG_FAIL(CVG_ERROR_FORMAT, "%s is missing or not a number", what);
    if (number < low || number > high || number != floor(number))
        return CVG_FAIL(CVG_ERROR_FORMAT, "%s is %.10g, not a whole number from %d to %d", what,
                        number, low, high);
    *value = (int)number;
    return CVG_OK;
}
