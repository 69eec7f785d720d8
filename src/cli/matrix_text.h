/* A matrix as people paste it. */
#ifndef CVG_CLI_MATRIX_TEXT_H
#define CVG_CLI_MATRIX_TEXT_H

/* Rewrites a spreadsheet's cells or NumPy's printout as plain rows of numbers. What it cannot be
 * sure of stays as it is, for the reader to name. The caller frees the result with g_free. */
char *plain_matrix_text(const char *pasted);

#endif
