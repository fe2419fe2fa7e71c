#include "sidecar/frames.h"

#include <inttypes.h>
#include <sys/mman.h>
#include <sys/stat.h>

/* LZ4 cannot do better, so a frame that claims more is refused before any room is made for it. */
#define MAX_COMPRESSION_RATIO 256
#define RELEASE_STEP (8 * MIB)

struct error *frames_open(struct frame_reader *reader, int fd)
{
	struct stat status;
	if (fstat(fd, &status))
		return error_from_errno("cannot read the sidecar");
	if (status.st_size < SIDECAR_HEADER_SIZE)
		return error_new(ERROR_WRONG_INPUT, "not a sidecar, or cut inside its header");
	void *file = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (file == MAP_FAILED)
		return error_from_errno("cannot map the sidecar");
	reader->file = file;
	reader->file_size = status.st_size;
	reader->offset = SIDECAR_HEADER_SIZE;
	if (!starts_as_sidecar(file, reader->file_size))
		return error_new(ERROR_WRONG_INPUT, "not a sidecar that jcoreaddr's agent wrote");
	uint32_t version = load_u32(reader->file + SIDECAR_MAGIC_SIZE);
	if (version > SIDECAR_VERSION)
		return error_new(ERROR_UNSUPPORTED,
				 "sidecar format version %" PRIu32
				 " is newer than this jcoreaddr reads (%d); upgrade jcoreaddr",
				 version, SIDECAR_VERSION);
	if (LZ4F_isError(LZ4F_createDecompressionContext(&reader->decompressor, LZ4F_VERSION)))
		return error_out_of_memory();
	return NULL;
}

void frames_close(struct frame_reader *reader)
{
	if (reader->file)
		munmap((void *)reader->file, reader->file_size);
	if (reader->decompressor)
		LZ4F_freeDecompressionContext(reader->decompressor);
	vector_free(&reader->content);
}

/* Gives NULL, or what is wrong with the frame. */
static const char *decompress(struct frame_reader *reader, size_t *content_size)
{
	const uint8_t *frame = reader->file + reader->offset;
	size_t left = reader->file_size - reader->offset, header_size = left;
	LZ4F_frameInfo_t info;
	if (LZ4F_isError(LZ4F_getFrameInfo(reader->decompressor, &info, frame, &header_size)))
		return left < LZ4F_HEADER_SIZE_MAX ? "cut short" : "corrupt";
	if (!info.contentChecksumFlag || info.contentSize > MAX_FRAME_CONTENT)
		return "corrupt";
	if (info.contentSize / MAX_COMPRESSION_RATIO > left)
		return "cut short";
	size_t room = info.contentSize + 1, body_size = left - header_size;
	if (reader->content.count < room &&
	    !VECTOR_APPEND(&reader->content, NULL, room - reader->content.count))
		return "too large for the memory that is left";
	size_t result = LZ4F_decompress(reader->decompressor, reader->content.items, &room,
					frame + header_size, &body_size, NULL);
	if (result)
		return !LZ4F_isError(result) && header_size + body_size == left ? "cut short"
										: "corrupt";
	reader->offset += header_size + body_size;
	*content_size = room;
	return NULL;
}

bool next_frame(struct frame_reader *reader, struct cursor *content)
{
	size_t size = 0;
	if (reader->damage || reader->offset == reader->file_size)
		return false;
	for (; reader->offset - reader->released >= RELEASE_STEP; reader->released += RELEASE_STEP)
		madvise((void *)(reader->file + reader->released), RELEASE_STEP, MADV_DONTNEED);
	reader->damage = decompress(reader, &size);
	*content = (struct cursor){ reader->content.items, size, false };
	return !reader->damage;
}

bool next_entry(struct cursor *content, struct entry_header *header, const void **payload)
{
	if (!content->left)
		return false;
	header->type = cursor_u32(content);
	header->size = cursor_u32(content);
	*payload = cursor_take(content, align_up(header->size, 8));
	return !content->failed;
}
