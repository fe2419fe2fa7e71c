/* The outcome of one step from a frame to its caller. */
#pragma once

enum unwind_result {
	UNWIND_RETURNED,
	UNWIND_INTERRUPTED, /* the frame was a signal's, so the new pc is no return address */
	UNWIND_FIRST_FRAME,
	UNWIND_FAILED,
};
