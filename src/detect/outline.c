#define _GNU_SOURCE /* for memmem */
#include "detect/outline.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

#include "core/status.h"

constexpr int MAX_NESTING = 32;

static cvg_status too_deep(const char *what)
{
    return CVG_FAIL(CVG_ERROR_LIMIT, "its %s nest more than %d deep", what, MAX_NESTING);
}

/* Keeps the lines, for the numbers in messages. */
static void blank(char *text, const char *end)
{
    for (; text < end; text++)
        *text = *text == '\n' ? '\n' : ' ';
}

/* The '>' that closes the tag at `text`, or null. */
static char *end_of_tag(char *text, const char *end)
{
    for (char quote = 0; text < end; text++) {
        if (!quote && *text == '>')
            return text;
        if (*text == quote)
            quote = 0;
        else if (!quote && (*text == '"' || *text == '\''))
            quote = *text;
    }
    return nullptr;
}

cvg_status cvg_check_xml_outline(char *text, const char *end)
{
    int depth = 0;
    while ((text = memchr(text, '<', (size_t)(end - text)))) {
        const bool is_comment = !strncmp(text, "<!--", 4);
        char *const close = is_comment ? memmem(text + 4, (size_t)(end - text - 4), "-->", 3)
                                       : end_of_tag(text, end);
        if (!close)
            return CVG_FAIL(CVG_ERROR_FORMAT, "it ends early, inside a tag");
        if (is_comment) {
            blank(text + 4, close);
        } else if (text[1] == '/' && --depth <= 0) {
            blank(close + 1, end);
            return CVG_OK;
        } else if (!strchr("/?!", text[1]) && close[-1] != '/' && ++depth > MAX_NESTING) {
            return too_deep("tags");
        }
        text = close;
    }
    return depth ? CVG_FAIL(CVG_ERROR_FORMAT, "it ends early, with %d tags still open", depth)
                 : CVG_OK;
}

typedef struct yaml_nesting {
    int brackets;
    int blocks;
    ptrdiff_t columns[MAX_NESTING + 1]; /* at which they begin */
} yaml_nesting;

static bool opens_block(const char *at)
{
    return *at == ':' || (*at == '-' && !isdigit((unsigned char)at[1]) && at[1] != '.');
}

/* Counts too much rather than too little: a bracket that may lie in a string, a key, a tag or a
 * comment can open a list but not close one. */
static void read_yaml_line(const char *line, const char *end, yaml_nesting *open)
{
    const char *at = line + strspn(line, " \r");
    if (at == end || *at == '#')
        return;
    ptrdiff_t column = at - line;
    while (open->blocks && open->columns[open->blocks - 1] >= column)
        open->blocks--;
    const char *plain = end;
    while (plain > at && !strchr("\"':", plain[-1]))
        plain--;
    for (bool doubtful = false; at < end && open->blocks + open->brackets <= MAX_NESTING; at++) {
        doubtful |= *at == '#' || *at == '!';
        if (*at == '[' || *at == '{') {
            open->brackets++;
        } else if (*at == ']' || *at == '}') {
            open->brackets -= open->brackets && at >= plain && !doubtful;
        } else if (opens_block(at)) {
            open->columns[open->blocks++] = column;
            column = at + 1 - line;
        }
    }
}

static char *next_line(char *line)
{
    char *const end = strchrnul(line, '\n');
    return end + (*end != 0);
}

static bool is_blank_line(const char *line)
{
    return strchr("#\n", line[strspn(line, " \r")]);
}

/* Leaves the first document alone, and sees that it lasts to the end of the text. */
static cvg_status keep_first_document(char *line)
{
    while (*line && (is_blank_line(line) || line[strspn(line, " ")] == '%'))
        line = next_line(line);
    size_t root = strspn(line, " ");
    if (!strncmp(line + root, "---", 3))
        for (root += 3; *line && is_blank_line(line + root); root = 0)
            line = next_line(line);
    root += strspn(line + root, " ");
    if (!isalnum((unsigned char)line[root]) && line[root] != '_' && line[root] != '-')
        return CVG_FAIL(CVG_ERROR_FORMAT, "its YAML begins with neither a key nor a dash");
    while (*(line = next_line(line))) {
        const size_t indent = strspn(line, " ");
        if (indent <= root && !strncmp(line + indent, "...", 3))
            blank(line, strchr(line, 0));
        else if (indent < root && !is_blank_line(line))
            return CVG_FAIL(CVG_ERROR_FORMAT, "a line is indented less than the first key");
    }
    return CVG_OK;
}

cvg_status cvg_check_yaml_outline(char *text)
{
    CVG_TRY(keep_first_document(text));
    for (yaml_nesting open = {}; *text; text = next_line(text)) {
        read_yaml_line(text, strchrnul(text, '\n'), &open);
        if (open.blocks + open.brackets > MAX_NESTING)
            return too_deep("keys and lists");
    }
    return CVG_OK;
}

/* The last character of the string or comment that starts there, or null if it does not end. */
static const char *skip_json_text(const char *text)
{
    if (*text == '"')
        return strchr(text + 1, '"');
    if (!strncmp(text, "//", 2))
        return strchr(text, '\n');
    if (strncmp(text, "/*", 2) != 0)
        return text;
    const char *const close = strstr(text + 2, "*/");
    return close ? close + 1 : nullptr;
}

cvg_status cvg_check_json_outline(const char *text)
{
    /* FileStorage takes this for a quote's escape in a value, and for a string's end in a key. */
    if (strstr(text, "\\\""))
        return CVG_FAIL(CVG_ERROR_FORMAT, "a string has a backslash before a quote");
    for (int depth = 0; (text = skip_json_text(text)) && *text; text++) {
        depth += (*text == '[' || *text == '{') - (*text == ']' || *text == '}');
        if (depth > MAX_NESTING)
            return too_deep("lists");
        if (!depth)
            return CVG_OK;
    }
    return CVG_FAIL(CVG_ERROR_FORMAT, "it ends early, inside a list");
}

/* Whether the first six bytes that it stands for begin with a type, such as "1f". */
static bool encodes_a_type(const char *text)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    if (strspn(text, digits) < 8)
        return false;
    uint64_t bits = 0;
    for (int i = 0; i < 8; i++)
        bits = bits << 6 | (uint64_t)(strchr(digits, text[i]) - digits);
    int shift = 40;
    while (shift && isdigit((uint8_t)(bits >> shift)))
        shift -= 8;
    return isalpha((uint8_t)(bits >> shift));
}

cvg_status cvg_check_base64_headers(const char *text)
{
    static const struct form {
        char signature;
        const char *mark, *opening;
    } forms[] = {{'<', "\"binary\"", ">"}, {'<', "'binary'", ">"},      {'%', "!binary", " |"},
                 {'%', "^binary", " |"},   {'%', "2002:binary", "> |"}, {'{', "\"$base64$", ""}};
    for (const struct form *form = forms; form < forms + sizeof forms / sizeof *forms; form++)
        for (const char *at = text; form->signature == *text && (at = strstr(at, form->mark));) {
            at += strlen(form->mark);
            const size_t length = strlen(form->opening);
            if (strncmp(at, form->opening, length) != 0 ||
                !encodes_a_type(at + length + (length ? strspn(at + length, " \r\n") : 0)))
                return CVG_FAIL(CVG_ERROR_FORMAT, "its base64 data does not begin with a type");
        }
    return CVG_OK;
}
