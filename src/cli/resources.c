#include "config.h"

#include "cli/resources.h"

#include <alloca.h>
#include <malloc.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "base/file.h"
#include "cli/command.h"
#include "cli/staged_file.h"

/* libdw keeps several hundred kilobytes of a line table on the stack. */
#define NEEDED_STACK MIB

struct error *reserve_stack(void)
{
	struct rlimit stack = { RLIM_INFINITY, RLIM_INFINITY };
	getrlimit(RLIMIT_STACK, &stack);
	size_t size = MIN(NEEDED_STACK, stack.rlim_cur / 2);
	void *room = mmap(NULL, 2 * size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (room == MAP_FAILED)
		return error_out_of_memory();
	munmap(room, 2 * size);
	volatile char *deepest = alloca(size);
	*deepest = 0;
	return NULL;
}

void spare_addresses(void)
{
	struct rlimit addresses;
	if (getrlimit(RLIMIT_AS, &addresses) == 0 && addresses.rlim_cur != RLIM_INFINITY)
		mallopt(M_ARENA_MAX, 1);
}

static void on_bus_error(int number, siginfo_t *info, void *context)
{
	(void)context;
	static const char message[] = PACKAGE_NAME ": an input was cut short while it was being "
						   "read, or its disk has failed\n";
	staged_files_delete_all();
	if (info->si_code != BUS_ADRERR) {
		signal(number, SIG_DFL);
		raise(number);
		return;
	}
	write_all(STDERR_FILENO, message, sizeof(message) - 1);
	_exit(EXIT_FAILED);
}

void report_lost_mappings(void)
{
	const struct sigaction action = { .sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO };
	sigaction(SIGBUS, &action, NULL);
}
