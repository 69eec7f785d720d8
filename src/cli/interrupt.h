/* Ctrl-C and its like. They end the program at once, without its unfinished outputs. */
#ifndef CVG_CLI_INTERRUPT_H
#define CVG_CLI_INTERRUPT_H

void catch_interrupts(void);

/* While this is on, the first interrupt only asks the job to finish what it has. */
void let_interrupt_finish(bool on);

/* The signal that has asked so, or 0. */
int interrupt_signal(void);

#endif
