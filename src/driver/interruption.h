/* Lets a long comparison save what it has when a signal such as Ctrl-C ends it. */
#pragma once

typedef void save_function(void *context);

/* From now on SIGINT, SIGTERM and SIGHUP call `save`, and then end the process as they would have.
 * It runs on a thread of its own, so that no kernel or copy has to finish first. Call this once. */
void interruption_catch(save_function *save, void *context);

/* Between these two, `save` waits: change its data there. */
void interruption_defer(void);
void interruption_allow(void);

/* Ends a deferral, after which there is nothing left to save. */
void interruption_finish(void);
