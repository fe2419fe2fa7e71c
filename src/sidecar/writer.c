#include "sidecar/writer.h"

#include <inttypes.h>

#include "base/cleanup.h"
#include "base/file.h"

/* A snapshot goes out in frames of about this size. */
#define PIECE_SIZE (4 * MIB)

/* Kept free below the limit, for the frame that says why the file ends. */
#define END_RESERVE 512
#define MAX_END_REASON 256

static void put(struct entry_buffer *buffer, enum entry_type type, const void *payload, size_t size)
{
	struct entry_header header = { type, size };
	buffer->failed |= size > MAX_FRAME_CONTENT;
	VECTOR_APPEND(buffer, &header, sizeof(header));
	if (size)
		VECTOR_APPEND(buffer, payload, size);
	VECTOR_APPEND(buffer, NULL, align_up(size, 8) - size);
}

void sidecar_put(struct sidecar_writer *writer, enum entry_type type, const void *payload,
		 size_t size)
{
	put(&writer->pending, type, payload, size);
}

static struct error *append(struct sidecar_writer *writer, const void *bytes, size_t size,
			    uint64_t reserve)
{
	if (writer->size + size + reserve > writer->limit)
		return error_new(ERROR_LIMIT,
				 "the sidecar has reached its limit of %" PRIu64 " bytes",
				 writer->limit);
	if (write_all(writer->fd, bytes, size)) {
		writer->size += size;
		return NULL;
	}
	struct error *err = error_from_errno("cannot write the sidecar");
	/* Half a frame is of no use, and cutting it off may make room for the closing frame. */
	if (!ftruncate(writer->fd, (off_t)writer->size))
		lseek(writer->fd, 0, SEEK_END);
	return err;
}

/* Gives the frame's size, or 0. */
static size_t compress(struct sidecar_writer *writer)
{
	const struct entry_buffer *frame = &writer->frame;
	const LZ4F_preferences_t preferences = {
		.frameInfo = { .blockSizeID = LZ4F_max256KB,
			       .contentChecksumFlag = LZ4F_contentChecksumEnabled,
			       .contentSize = frame->count },
		.autoFlush = 1,
	};
	size_t room = LZ4F_compressBound(frame->count, &preferences) + LZ4F_HEADER_SIZE_MAX;
	struct entry_buffer *out = &writer->compressed;
	if (out->count < room && !VECTOR_APPEND(out, NULL, room - out->count))
		return 0;
	size_t size = LZ4F_compressBegin(writer->compressor, out->items, room, &preferences);
	size_t body = LZ4F_isError(size)
			      ? size
			      : LZ4F_compressUpdate(writer->compressor, out->items + size,
						    room - size, frame->items, frame->count, NULL);
	if (LZ4F_isError(body))
		return 0;
	size += body;
	size_t tail = LZ4F_compressEnd(writer->compressor, out->items + size, room - size, NULL);
	return LZ4F_isError(tail) ? 0 : size + tail;
}

static struct error *write_frame(struct sidecar_writer *writer, uint64_t reserve)
{
	if (!writer->frame.count && !writer->frame.failed)
		return NULL;
	size_t size = writer->frame.failed || writer->frame.count > MAX_FRAME_CONTENT
			      ? 0
			      : compress(writer);
	writer->frame.count = 0;
	return size ? append(writer, writer->compressed.items, size, reserve)
		    : error_out_of_memory();
}

struct error *sidecar_begin(struct sidecar_writer *writer, const struct run_start *start)
{
	uint8_t header[SIDECAR_HEADER_SIZE] = SIDECAR_MAGIC;
	header[SIDECAR_MAGIC_SIZE] = SIDECAR_VERSION;
	if (LZ4F_isError(LZ4F_createCompressionContext(&writer->compressor, LZ4F_VERSION)))
		return error_out_of_memory();
	put(&writer->frame, ENTRY_START, start, sizeof(*start));
	const char *cpu = arch_of_host() ? arch_of_host()->log_name : "unknown";
	put(&writer->frame, ENTRY_CPU, cpu, strlen(cpu));
	return append(writer, header, sizeof(header), END_RESERVE)
		       ?: write_frame(writer, END_RESERVE);
}

uint32_t sidecar_put_group(struct sidecar_writer *writer, struct model *model, uint32_t first_epoch)
{
	VECTOR_FOR_EACH(region, &model->regions)
		region->first_epoch = first_epoch;
	sidecar_put(writer, ENTRY_GROUP, model->regions.items,
		    model->regions.count * sizeof(struct region_record));
	model->regions.count = 0;
	return writer->group_count++;
}

static void put_new_rows(struct sidecar_writer *writer, enum entry_type type,
			 struct raw_vector *table, size_t row_size, size_t *written, bool dropped)
{
	if (table->count > *written)
		put(&writer->frame, type, (uint8_t *)table->items + *written * row_size,
		    (table->count - *written) * row_size);
	if (dropped)
		table->count = 0;
	*written = table->count;
}

struct error *sidecar_flush(struct sidecar_writer *writer, struct model *model)
{
	if (model_failed(model) || writer->pending.failed)
		return error_out_of_memory();
	put_new_rows(writer, ENTRY_STRINGS, &model->strings.text.raw, 1, &writer->strings_written,
		     false);
#define PUT_ROWS(name, member, dropped)                                                            \
	put_new_rows(writer, ENTRY_##name, &model->member.raw, sizeof(*model->member.items),       \
		     &writer->member##_written, dropped);
	SIDECAR_TABLES(PUT_ROWS)
#undef PUT_ROWS
	if (writer->pending.count)
		VECTOR_APPEND(&writer->frame, writer->pending.items, writer->pending.count);
	writer->pending.count = 0;
	return write_frame(writer, END_RESERVE);
}

static struct error *put_piece(struct sidecar_writer *writer, enum entry_type type,
			       const void *payload, size_t size)
{
	put(&writer->frame, type, payload, size);
	return writer->frame.count < PIECE_SIZE ? NULL : write_frame(writer, END_RESERVE);
}

/* Writes the data that is new, and points each chunk at its place in the file. */
static struct error *put_chunk_data(struct sidecar_writer *writer, struct model *model)
{
	AUTO(id_map_free) struct id_map numbers = writer->chunk_numbers;
	AUTO_FREE uint64_t *offsets = writer->chunk_offsets.items;
	writer->chunk_numbers = (struct id_map){ 0 };
	writer->chunk_offsets.raw = (struct raw_vector){ 0 };
	struct error *err = NULL;
	VECTOR_FOR_EACH(chunk, &model->chunks) {
		const uint8_t *data = model->chunk_data.items + chunk->data;
		uint64_t hash = hash_bytes(data, chunk->data_size);
		uint32_t earlier = id_map_get(&numbers, hash),
			 here = id_map_get(&writer->chunk_numbers, hash);
		if (here != NO_ID) {
			chunk->data = writer->chunk_offsets.items[here];
			continue;
		}
		chunk->data = earlier != NO_ID ? offsets[earlier] : writer->chunk_data_size;
		if (earlier == NO_ID && !err) {
			err = put_piece(writer, ENTRY_CHUNK_DATA, data, chunk->data_size);
			writer->chunk_data_size += chunk->data_size;
		}
		if (VECTOR_PUSH(&writer->chunk_offsets, chunk->data))
			id_map_put(&writer->chunk_numbers, hash, writer->chunk_offsets.count - 1);
	}
	return err;
}

struct error *sidecar_put_snapshot(struct sidecar_writer *writer, struct model *model,
				   uint32_t number)
{
	if (model_failed(model))
		return error_out_of_memory();
	struct error *err = model->chunks.count ? put_chunk_data(writer, model) : NULL;
	if (!err)
		err = write_frame(writer, END_RESERVE);
	struct snapshot snapshot = { number, model->epochs.items->unknown_reason };
	sidecar_put(writer, ENTRY_CHUNKS, model->chunks.items,
		    model->chunks.count * sizeof(struct chunk_record));
	sidecar_put(writer, ENTRY_SPACES, model->spaces.items,
		    model->spaces.count * sizeof(struct space_record));
	sidecar_put(writer, ENTRY_SNAPSHOT, &snapshot, sizeof(snapshot));
	model->epochs.count = model->chunks.count = model->spaces.count = model->chunk_data.count =
		0;
	return err;
}

void sidecar_end(struct sidecar_writer *writer, const char *early_reason)
{
	vector_free(&writer->frame);
	put(&writer->frame, ENTRY_END, early_reason,
	    early_reason ? strnlen(early_reason, MAX_END_REASON) : 0);
	if (writer->compressor)
		error_free(write_frame(writer, 0));
	LZ4F_freeCompressionContext(writer->compressor);
	vector_free(&writer->pending);
	vector_free(&writer->frame);
	vector_free(&writer->compressed);
	vector_free(&writer->chunk_offsets);
	id_map_free(&writer->chunk_numbers);
	writer->compressor = NULL;
}
