/* What is recorded while the world is stopped. A pause may come before the VM has been read. */
#ifndef JCOREADDR_AGENT_PAUSES_H
#define JCOREADDR_AGENT_PAUSES_H

#include "agent/recorder.h"

void begin_pause(struct recorder *recorder);
void end_pause(struct recorder *recorder);
void record_exit(struct recorder *recorder);

#endif
