#include "harness.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>

#include "base/file.h"
#include "cli/session.h"

#define MAX_WORDS 24

void require(bool condition, const char *what)
{
	if (!condition) {
		perror(what);
		abort();
	}
}

uint8_t *map_sample(const char *name, size_t *size)
{
	AUTO_CLOSE int fd = open(name, O_RDWR | O_CLOEXEC);
	struct stat status = { 0 };
	require(fd >= 0 && !fstat(fd, &status), name);
	*size = status.st_size;
	void *bytes = mmap(NULL, *size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	require(bytes != MAP_FAILED, name);
	return bytes;
}

void write_input(const void *bytes, size_t size)
{
	AUTO_CLOSE int fd = open("input", O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	require(fd >= 0 && write_all(fd, bytes, size), "input");
}

int run_command(const char *line)
{
	AUTO_FREE char *copy = strdup(line);
	char *words[MAX_WORDS] = { "jcoreaddr", "-j1" }, *rest = copy;
	int count = 2;
	while (rest && count < MAX_WORDS - 1)
		words[count++] = strsep(&rest, " ");
	struct request request;
	parse_command_line(count, words, &request);
	return session_run(&request);
}

void run_index_command(uint8_t choice)
{
	static const char *const commands[] = {
		"input --report -o report --trace trace",
		"info input --format json",
		"histo input",
		"histo input --epoch 1 --format csv",
		"leaks input",
		"leaks input --format json",
		"loaders input",
		"loaders input --format json",
		"memory input",
		"memory input --nmt --format json",
		"diff input input",
		"objects input java.lang.Thread",
		"layout input java.lang.Thread",
		"layout input java.lang.Class --format json",
		"code input --pcs",
		"code input --format json",
		"threads input --group --virtual",
		"threads input --format json",
		"annotate input trace",
		"annotate input trace --epoch 1 --format json",
		"profile input trace --by object,field,line,thread",
		"profile input trace --by cacheline",
		"profile input trace --folded",
		"export gdb input -o output",
		"export perf-map input --unfold",
		"crash input",
	};
	run_command(commands[choice % COUNT_OF(commands)]);
}

void damage_word(uint8_t *word, size_t width, uint64_t other, struct cursor *choices)
{
	uint8_t way = cursor_u8(choices);
	int8_t small = (int8_t)cursor_u8(choices);
	uint64_t value = 0, highest = UINT64_MAX >> (64 - 8 * width);
	memcpy(&value, word, width);
	const uint64_t results[] = {
		0,
		other,
		other,
		other + small,
		highest,
		highest >> 1,
		value + small,
		value + (uint64_t)small * sizeof(value),
		value ^ UINT64_C(1) << (uint8_t)small % (8 * width),
		(uint64_t)small,
	};
	memcpy(word, &results[way % COUNT_OF(results)], width);
}

static struct {
	uint8_t *word;
	size_t width;
	uint64_t value;
} saved[MAX_PATCHES];
static size_t saved_count;

void save_word(uint8_t *word, size_t width)
{
	require(saved_count < MAX_PATCHES, "too many patches");
	saved[saved_count].word = word;
	saved[saved_count].width = width;
	memcpy(&saved[saved_count++].value, word, width);
}

void restore_words(void)
{
	for (; saved_count; saved_count--)
		memcpy(saved[saved_count - 1].word, &saved[saved_count - 1].value,
		       saved[saved_count - 1].width);
}
