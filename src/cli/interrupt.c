#include "cli/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "cli/output_file.h"

static atomic_bool finishes;
static atomic_int received;

static void on_signal(int number)
{
    if (finishes && (number == SIGINT || number == SIGTERM) && !atomic_exchange(&received, number))
        return;
    static const char message[] = "\ncvgpu: interrupted: no unfinished file is kept\n";
    remove_unfinished_outputs(); // NOLINT(bugprone-signal-handler,cert-*): it only unlinks
    if (number != SIGPIPE)       /* whoever closed the pipe has had enough */
        (void)!write(STDERR_FILENO, message, sizeof message - 1);
    signal(number, SIG_DFL);
    raise(number);
}

void catch_interrupts(void)
{
    const int signals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGPIPE, SIGXCPU};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        if (signal(signals[i], on_signal) == SIG_IGN)
            signal(signals[i], SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size fails a write, as a full disk does */
}

void let_interrupt_finish(bool on)
{
    finishes = on;
}

int interrupt_signal(void)
{
    return received;
}
