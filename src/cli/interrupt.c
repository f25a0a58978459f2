#include "cli/interrupt.h"

#include <signal.h>
#include <stdio.h>

#include "base/memory.h"

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t received;

static void note_interrupt(int number) {
    received = number;
}

/* A signal that the program was started to ignore, as by nohup, stays ignored. */
static void handle_interrupts(void (*handler)(int)) {
    for (size_t i = 0; i < REEL_COUNT(interrupts); i++) {
        struct sigaction before, action = {.sa_handler = handler};
        if (interrupts[i] == SIGINT) action.sa_flags = (int)SA_RESETHAND;
        sigemptyset(&action.sa_mask);
        if (sigaction(interrupts[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) {
            sigaction(interrupts[i], &action, NULL);
        }
    }
}

void cli_hold_interrupts(void) {
    handle_interrupts(note_interrupt);
}

bool cli_is_interrupted(void) {
    return received != 0;
}

void cli_release_interrupts(void) {
    handle_interrupts(SIG_DFL);
    if (!received) return;
    fflush(NULL);
    raise(received);
}
