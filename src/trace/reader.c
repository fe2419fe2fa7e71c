#include "trace/reader.h"

#include <sys/stat.h>

/* How far reading goes ahead of the output while the dialect is in doubt. */
#define MAX_UNDECIDED_SIZE BLOCK_TEXT_SIZE

struct error *reader_open(struct block_reader *reader, const struct trace_job *job)
{
	*reader = (struct block_reader){ .job = job,
					 .start = lseek(job->fd, 0, SEEK_CUR),
					 .dialect = job->dialect };
	struct stat status;
	if (!fstat(job->fd, &status) && S_ISREG(status.st_mode))
		reader->file_size = status.st_size;
	return stream_open(job->fd, &reader->stream);
}

void reader_close(struct block_reader *reader)
{
	stream_close(reader->stream);
	if (reader->kept)
		fclose(reader->kept);
	vector_free(&reader->unfinished_line);
}

struct error *reader_rewind(struct block_reader *reader)
{
	if (lseek(reader->job->fd, reader->start, SEEK_SET) < 0)
		return error_from_errno("cannot read it again");
	struct dialect recognised = reader->dialect;
	reader_close(reader);
	struct error *err = reader_open(reader, reader->job);
	reader->dialect = recognised;
	return err;
}

static const char *judge_start(const char *buffer, size_t size, bool line_is_over)
{
	if (line_is_over && size && !memchr(buffer, '\n', size) && memchr(buffer, '\r', size - 1))
		return "its lines end in CR alone; convert it with `tr '\\r' '\\n'`";
	return NULL;
}

/* Reads more into a buffer that has `whole` bytes of whole lines, and gives their new size. */
static size_t read_more(struct block_reader *reader, char *buffer, size_t *size, size_t whole)
{
	char *fresh = buffer + *size;
	size_t count =
		stream_read(reader->stream, fresh, MIN(BLOCK_TEXT_SIZE, BLOCK_CAPACITY - *size));
	*size += count;
	reader->bytes += count;
	const char *first_newline = memchr(fresh, '\n', count);
	size_t first_line_end = first_newline ? (size_t)(first_newline - buffer) : *size;
	reader->line_too_long = first_line_end - whole > MAX_LINE_LENGTH;
	if (reader->bytes == *size)
		reader->refusal = judge_start(buffer, *size, !count || reader->line_too_long);
	reader->ended = !count || reader->line_too_long || reader->refusal;
	if (reader->refusal)
		return 0;
	/* Half a line may still parse, as another address. */
	if (reader->line_too_long || (!count && stream_has_failed(reader->stream)))
		return whole;
	if (!count)
		return *size;
	return first_newline ? (size_t)((char *)memrchr(fresh, '\n', count) + 1 - buffer) : whole;
}

static size_t read_whole_lines(struct block_reader *reader, char *buffer)
{
	size_t size = reader->unfinished_line.count, whole = 0;
	if (reader->kept && fread(&whole, sizeof(whole), 1, reader->kept))
		return fread(buffer, 1, whole, reader->kept);
	if (reader->ended)
		return 0;
	if (size)
		memcpy(buffer, reader->unfinished_line.items, size);
	for (bool enough = false; !enough;) {
		whole = read_more(reader, buffer, &size, whole);
		enough = reader->ended || whole >= MAX_UNDECIDED_SIZE;
		if (!dialect_is_settled(&reader->dialect))
			dialect_recognise(&reader->dialect, (struct scan){ buffer, buffer + whole },
					  reader->ended);
		enough |= whole && dialect_is_settled(&reader->dialect);
	}
	reader->unfinished_line.count = 0;
	reader->ended |= !VECTOR_APPEND(&reader->unfinished_line, buffer + whole, size - whole);
	return whole;
}

size_t read_block(struct block_reader *reader, char *buffer, const char *stage)
{
	const struct trace_job *job = reader->job;
	size_t size = read_whole_lines(reader, buffer);
	if (size && job->progress)
		job->progress(stage,
			      reader->file_size ? (uint64_t)lseek(job->fd, 0, SEEK_CUR)
						: reader->bytes,
			      reader->file_size);
	return size;
}
