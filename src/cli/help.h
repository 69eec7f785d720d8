#ifndef CVG_CLI_HELP_H
#define CVG_CLI_HELP_H

bool print_help(void);

#endif
