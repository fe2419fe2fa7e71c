#include "stream/stream.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "stream/codec.h"

#define INPUT_SIZE (128 * KIB)

struct stream {
	int fd;
	struct stream *source;     /* if not NULL, it is read in place of the descriptor */
	const struct codec *codec; /* NULL for plain input */
	void *state;
	struct flow flow;
	uint64_t produced;
	bool ended;   /* the input */
	bool stopped; /* the decoding */
	struct error *failure;
	uint8_t input[INPUT_SIZE];
};

/* NOLINTBEGIN(misc-no-recursion): a source has no source of its own */
static size_t read_source(struct stream *stream, void *buffer, size_t capacity)
{
	size_t size = stream_read(stream->source, buffer, capacity);
	stream->ended = !size;
	if (stream->ended && !stream->failure)
		stream->failure = stream_take_failure(stream->source);
	return size;
}

static size_t read_input(struct stream *stream, void *buffer, size_t capacity)
{
	if (stream->source)
		return read_source(stream, buffer, capacity);
	ssize_t size = stream->ended ? 0 : TEMP_FAILURE_RETRY(read(stream->fd, buffer, capacity));
	if (size < 0)
		stream->failure = error_from_errno("cannot read it");
	stream->ended = size <= 0;
	return MAX(size, 0);
}

static struct error *choose_codec(struct stream *stream)
{
	/* A pipe may give a byte at a time, so wait while the bytes so far could start a magic. */
	struct flow *flow = &stream->flow;
	const struct codec *codec;
	while ((codec = codec_for(stream->input, flow->in_size)) &&
	       flow->in_size < codec->magic_size) {
		flow->in_size += read_input(stream, stream->input + flow->in_size,
					    INPUT_SIZE - flow->in_size);
		if (stream->ended)
			return stream_take_failure(stream);
	}
	if (!codec || (stream->source && !codec->is_encoding))
		return NULL;
	if (!codec->begin)
		return error_new(ERROR_UNSUPPORTED,
				 "this jcoreaddr was built without %s; unpack the file first",
				 codec->name);
	stream->state = codec->begin();
	stream->codec = stream->state ? codec : NULL;
	return stream->state ? NULL : error_from_errno("cannot decode %s", codec->name);
}

/* Takes over the source, also on failure. */
static struct error *open_layer(int fd, struct stream *source, struct stream **out)
{
	struct stream *stream = calloc(1, sizeof(*stream));
	if (!stream) {
		stream_close(source);
		return error_out_of_memory();
	}
	stream->fd = fd;
	stream->source = source;
	stream->flow.in = stream->input;
	struct error *err = choose_codec(stream);
	if (err)
		stream_close(stream);
	else
		*out = stream;
	return err;
}

struct error *stream_open(int fd, struct stream **out)
{
	struct stream *file = NULL;
	struct error *err = open_layer(fd, NULL, &file);
	if (!file)
		return err;
	/* What a compressed file holds may be encoded text. */
	if (file->codec && !file->codec->is_encoding)
		return open_layer(-1, file, out);
	*out = file;
	return NULL;
}

void stream_close(struct stream *stream)
{
	if (!stream)
		return;
	stream_close(stream->source);
	if (stream->codec)
		stream->codec->end(stream->state);
	error_free(stream->failure);
	free(stream);
}

bool stream_is_plain(const struct stream *stream)
{
	return !stream->codec && !stream->source;
}

const char *stream_compression(const struct stream *stream)
{
	return stream->source ? stream->source->codec->name : NULL;
}

bool stream_is_utf16(const struct stream *stream)
{
	return stream->codec && stream->codec->is_encoding;
}

static size_t read_plain(struct stream *stream, void *buffer, size_t capacity)
{
	struct flow *flow = &stream->flow;
	size_t size = MIN(flow->in_size, capacity);
	if (!size)
		return read_input(stream, buffer, capacity);
	memcpy(buffer, flow->in, size);
	flow->in += size;
	flow->in_size -= size;
	return size;
}

/* Reads on, after the bytes that the codec has left. False at the end. */
static bool refill(struct stream *stream)
{
	struct flow *flow = &stream->flow;
	flow->in = memmove(stream->input, flow->in, flow->in_size);
	size_t size = read_input(stream, stream->input + flow->in_size, INPUT_SIZE - flow->in_size);
	flow->in_size += size;
	if (!size && (flow->in_size || !flow->between_frames) && !stream->failure)
		stream->failure = error_new(ERROR_DAMAGED,
					    "the %s stream is cut short, after %" PRIu64 " bytes",
					    stream->codec->name, stream->produced);
	return size;
}

/* Takes one step, or reads more input. False once there is nothing more to do. */
static bool decode(struct stream *stream)
{
	struct flow *flow = &stream->flow;
	const struct codec *codec = stream->codec;
	bool may_be_padded = flow->between_frames && codec->may_be_padded;
	for (; may_be_padded && flow->in_size && !*flow->in; flow->in_size--)
		flow->in++;
	size_t unread = flow->in_size, room = flow->out_size;
	const char *problem =
		flow->in_size || !flow->between_frames ? codec->step(stream->state, flow) : NULL;
	stream->produced += room - flow->out_size;
	if (problem) {
		stream->failure =
			error_new(ERROR_DAMAGED,
				  "the %s stream is corrupt (%s), which showed after %" PRIu64
				  " bytes; the damage may lie earlier",
				  codec->name, problem, stream->produced);
		return false;
	}
	return flow->in_size < unread || flow->out_size < room || refill(stream);
}

size_t stream_read(struct stream *stream, void *buffer, size_t capacity)
{
	if (!stream->codec)
		return read_plain(stream, buffer, capacity);
	struct flow *flow = &stream->flow;
	flow->out = buffer;
	flow->out_size = capacity;
	while (!stream->stopped && flow->out_size == capacity)
		stream->stopped = !decode(stream);
	return capacity - flow->out_size;
}
/* NOLINTEND(misc-no-recursion) */

size_t stream_fill(struct stream *stream, void *buffer, size_t capacity)
{
	size_t done = 0;
	for (size_t size = 1; size && done < capacity; done += size)
		size = stream_read(stream, (uint8_t *)buffer + done, capacity - done);
	return done;
}

bool stream_has_failed(const struct stream *stream)
{
	return stream->failure;
}

struct error *stream_take_failure(struct stream *stream)
{
	struct error *failure = stream->failure;
	stream->failure = NULL;
	return failure;
}
