#include <fcntl.h>
#include <signal.h>

#include "cli/messages.h"
#include "cli/resources.h"
#include "cli/session.h"

/* A closed standard stream must keep failing, not become the next file that is opened. */
static void reserve_standard_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
	}
}

int main(int argc, char **argv)
{
	reserve_standard_streams();
	signal(SIGPIPE, SIG_DFL); /* `| head` ends quietly, whatever our parent ignores */
	signal(SIGXFSZ, SIG_IGN); /* a file size limit is a write error like any other */
	report_lost_mappings();
	spare_addresses();
	struct error *err = reserve_stack();
	if (err) {
		print_error(err);
		return EXIT_FAILED;
	}

	struct request request;
	parse_command_line(argc, argv, &request);
	return session_run(&request);
}
