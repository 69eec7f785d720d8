/* One line on stderr that counts frames, if stderr is a terminal. */
#ifndef CVG_CLI_PROGRESS_H
#define CVG_CLI_PROGRESS_H

/* `total` is 0 if unknown. */
void progress_show(long done, long total, long dropped, int device);

/* Before anything else is printed. */
void progress_clear(void);

#endif
