/* Putting off Ctrl-C, SIGTERM and a hang-up until work that should not be left halfway is done. */
#ifndef REEL_CLI_INTERRUPT_H
#define REEL_CLI_INTERRUPT_H

#include <stdbool.h>

/* Until they are released, such a signal only makes a waiting system call fail with EINTR. A second Ctrl-C still ends
 * the program at once. */
void cli_hold_interrupts(void);
bool cli_is_interrupted(void);
/* Ends the program by the signal that was put off, if there was one. */
void cli_release_interrupts(void);

#endif
