#include "cli/matrix_text.h"

#include <glib.h>

/* Each is applied until it changes nothing. */
static const struct rule {
    const char *only_if, *pattern, *replacement;
} rules[] = {
    /* A byte-order mark, Excel's line that names the separator, and typographic signs. */
    {"", "\\A\\x{FEFF}?(\"?sep=.\"?\\R)?", ""},
    {"", "[\\x{2212}\\x{2013}]", "-"},
    {"", "[\\x{A0}\\x{202F}]", " "},
    /* In brackets, a row ends where its own do, however the lines are wrapped. */
    {"\\[", "\\A\\s*[\\w.]+\\(\\s*|(,\\s*\\w+\\s*=[^]]*)?\\)\\s*\\z", ""},
    {"\\[.*\\[", "\\s+", " "},
    {"\\[", "[\\s,]*\\][\\s,]*", "\n"},
    {"\\[", "\\[", ""},
    /* A cell in quotes may have a decimal comma. */
    {"", "\"\\h*([-+]?\\d+),(\\d+([eE][-+]?\\d+)?)\\h*\"", "\\1.\\2"},
    {"", "\"([^\"\\s,;]*)\"", "\\1"},
    /* Semicolons part cells, and not rows, on several lines with at most a number between two. */
    {"\\A(?=.*\\d[;\\h]*\\R[;\\s]*[-+.\\d])(?=.*(;;|\\d\\h*;\\h*[-+.\\d]))"
     "(?!.*\\d,?\\h+[-+.\\d])(?!.*,[^;\\r\\n]*,)",
     ";", "\t"},
    /* Between tabs, a comma is a decimal one. */
    {"\\A(?!.*,[^\\t\\r\\n]*,)(?!.*\\.)(?=.*\\d *\\t *[-+\\d])", "(\\d),(\\d)", "\\1.\\2"},
    /* Empty columns on the left. Any other empty cell before a number is left to be refused. */
    {"(?m)\\A(?!.*^[^,\\t\\r\\n])", "(?m)^[,\\t]", ""},
    {"(?m)\\t\\r?$", "(?m)^\\t", ","},
    {"", "(?m)[,\\h]+$", ""}};

char *plain_matrix_text(const char *pasted)
{
    char *text = g_utf8_make_valid(pasted, -1);
    for (const struct rule *rule = rules; rule < rules + G_N_ELEMENTS(rules); rule++) {
        g_autoptr(GRegex) pattern = g_regex_new(rule->pattern, 0, 0, nullptr);
        for (bool changed = true;
             changed && g_regex_match_simple(rule->only_if, text, G_REGEX_DOTALL, 0);) {
            g_autofree char *old = text;
            text = g_regex_replace(pattern, old, -1, 0, rule->replacement, 0, nullptr);
            changed = strcmp(text, old) != 0;
        }
    }
    return text;
}
