/* SIGINT and SIGTERM. The first only asks the work to stop, and a second ends the process. */
#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

void interrupt_catch(void);

/* The signal that was caught, or 0; and a way to take on that of another rank. */
int interrupt_signal(void);
void interrupt_adopt(int number);

/* If a signal was caught, the process now ends by it, so that a shell's loop ends too. */
void interrupt_pass_on(void);

#endif
