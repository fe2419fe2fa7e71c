/* What is recorded while the world is stopped. A pause may come before the VM has been read. */
#pragma once

#include "agent/recorder.h"

void begin_pause(struct recorder *recorder);
void end_pause(struct recorder *recorder);
void record_exit(struct recorder *recorder);
