#include "stream/codec.h"

#include <errno.h>
#include <iconv.h>
#include <limits.h>
#include <lz4.h>
#include <lz4frame.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>

#include "config.h"

/* A stream that needs a longer history than this is refused. */
#define MAX_WINDOW_LOG 31

static void advance(struct flow *flow, size_t consumed, size_t produced, bool frame_ended)
{
	flow->in += consumed;
	flow->in_size -= consumed;
	flow->out += produced;
	flow->out_size -= produced;
	if (consumed || produced)
		flow->between_frames = frame_ended;
}

static void *lz4_begin(void)
{
	LZ4F_dctx *context;
	return LZ4F_isError(LZ4F_createDecompressionContext(&context, LZ4F_VERSION)) ? NULL
										     : context;
}

static const char *lz4_step(void *state, struct flow *flow)
{
	size_t consumed = flow->in_size, produced = flow->out_size;
	size_t result = LZ4F_decompress(state, flow->out, &produced, flow->in, &consumed, NULL);
	if (LZ4F_isError(result))
		return LZ4F_getErrorName(result);
	advance(flow, consumed, produced, !result);
	return NULL;
}

static void lz4_end(void *state)
{
	LZ4F_freeDecompressionContext(state);
}

/* What `lz4 -l` and the kernel write: after the magic, blocks that each follow their size. */
#define LEGACY_MAGIC 0x184c2102
#define LEGACY_BLOCK_SIZE (8 << 20)

struct legacy_lz4 {
	size_t wanted, gathered; /* of the block that is being read */
	size_t taken, size;      /* of the one that has been unpacked */
	char packed[LZ4_COMPRESSBOUND(LEGACY_BLOCK_SIZE)];
	char unpacked[LEGACY_BLOCK_SIZE];
};

static void *legacy_lz4_begin(void)
{
	return calloc(1, sizeof(struct legacy_lz4));
}

static const char *legacy_lz4_step(void *state, struct flow *flow)
{
	struct legacy_lz4 *lz4 = state;
	size_t consumed = 0, produced = MIN(lz4->size - lz4->taken, flow->out_size);
	if (produced) {
		memcpy(flow->out, lz4->unpacked + lz4->taken, produced);
		lz4->taken += produced;
	} else if (lz4->wanted) {
		consumed = MIN(lz4->wanted - lz4->gathered, flow->in_size);
		memcpy(lz4->packed + lz4->gathered, flow->in, consumed);
		lz4->gathered += consumed;
	} else if (flow->in_size >= sizeof(uint32_t)) {
		consumed = sizeof(uint32_t);
		lz4->wanted = load_u32(flow->in) == LEGACY_MAGIC ? 0 : load_u32(flow->in);
		if (lz4->wanted > sizeof(lz4->packed))
			return "a block is too large";
	}
	if (lz4->wanted && lz4->gathered == lz4->wanted) {
		int size = LZ4_decompress_safe(lz4->packed, lz4->unpacked, (int)lz4->wanted,
					       LEGACY_BLOCK_SIZE);
		if (size < 0)
			return "a block cannot be unpacked";
		lz4->size = size;
		lz4->wanted = lz4->gathered = lz4->taken = 0;
	}
	advance(flow, consumed, produced, !lz4->wanted && lz4->taken == lz4->size);
	return NULL;
}

#define GZIP_WRAPPER 16

static void *gzip_begin(void)
{
	z_stream *stream = calloc(1, sizeof(*stream));
	if (stream && inflateInit2(stream, MAX_WBITS + GZIP_WRAPPER) == Z_OK)
		return stream;
	free(stream);
	return NULL;
}

static const char *gzip_step(void *state, struct flow *flow)
{
	z_stream *stream = state;
	stream->next_in = flow->in;
	stream->avail_in = MIN(flow->in_size, UINT_MAX);
	stream->next_out = flow->out;
	stream->avail_out = MIN(flow->out_size, UINT_MAX);
	int result = inflate(stream, Z_NO_FLUSH);
	advance(flow, stream->next_in - flow->in, stream->next_out - flow->out,
		result == Z_STREAM_END);
	if (result == Z_STREAM_END)
		result = inflateReset(stream);
	return result == Z_OK || result == Z_BUF_ERROR ? NULL : stream->msg ?: zError(result);
}

static void gzip_end(void *state)
{
	inflateEnd(state);
	free(state);
}

#ifdef HAVE_ZSTD
#include <zstd.h>

static void *zstd_begin(void)
{
	ZSTD_DCtx *context = ZSTD_createDCtx();
	if (context)
		ZSTD_DCtx_setParameter(context, ZSTD_d_windowLogMax, MAX_WINDOW_LOG);
	return context;
}

static const char *zstd_step(void *state, struct flow *flow)
{
	ZSTD_inBuffer in = { flow->in, flow->in_size, 0 };
	ZSTD_outBuffer out = { flow->out, flow->out_size, 0 };
	size_t result = ZSTD_decompressStream(state, &out, &in);
	advance(flow, in.pos, out.pos, !result);
	return ZSTD_isError(result) ? ZSTD_getErrorName(result) : NULL;
}

static void zstd_end(void *state)
{
	ZSTD_freeDCtx(state);
}

#define ZSTD_FUNCTIONS zstd_begin, zstd_step, zstd_end
#else
#define ZSTD_FUNCTIONS NULL, NULL, NULL
#endif

#ifdef HAVE_LZMA
#include <lzma.h>

static lzma_ret xz_start_frame(lzma_stream *stream)
{
	return lzma_stream_decoder(stream, UINT64_C(1) << MAX_WINDOW_LOG, 0);
}

static void *xz_begin(void)
{
	lzma_stream *stream = calloc(1, sizeof(*stream));
	if (stream && xz_start_frame(stream) == LZMA_OK)
		return stream;
	free(stream);
	return NULL;
}

static const char *xz_step(void *state, struct flow *flow)
{
	lzma_stream *stream = state;
	stream->next_in = flow->in;
	stream->avail_in = flow->in_size;
	stream->next_out = flow->out;
	stream->avail_out = flow->out_size;
	lzma_ret result = lzma_code(stream, LZMA_RUN);
	advance(flow, stream->next_in - flow->in, stream->next_out - flow->out,
		result == LZMA_STREAM_END);
	if (result == LZMA_STREAM_END)
		result = xz_start_frame(stream);
	if (result == LZMA_MEMLIMIT_ERROR || result == LZMA_MEM_ERROR)
		return "it needs too much memory";
	return result == LZMA_OK || result == LZMA_BUF_ERROR ? NULL : "invalid data";
}

static void xz_end(void *state)
{
	lzma_end(state);
	free(state);
}

#define XZ_FUNCTIONS xz_begin, xz_step, xz_end
#else
#define XZ_FUNCTIONS NULL, NULL, NULL
#endif

/* iconv writes only whole characters, and a reader may have room for less than one. */
struct utf16_decoder {
	iconv_t converter;
	size_t taken, size;
	char text[16 * KIB];
};

static void *utf16_begin(void)
{
	struct utf16_decoder *decoder = calloc(1, sizeof(*decoder));
	if (decoder && (intptr_t)(decoder->converter = iconv_open("UTF-8", "UTF-16")) != -1)
		return decoder;
	free(decoder);
	return NULL;
}

static const char *utf16_step(void *state, struct flow *flow)
{
	struct utf16_decoder *decoder = state;
	size_t left = flow->in_size;
	if (decoder->taken == decoder->size) {
		char *in = (char *)flow->in, *out = decoder->text;
		size_t room = sizeof(decoder->text);
		if (iconv(decoder->converter, &in, &left, &out, &room) == (size_t)-1 &&
		    errno == EILSEQ && out == decoder->text)
			return "half of a surrogate pair";
		decoder->taken = 0;
		decoder->size = out - decoder->text;
	}
	size_t produced = MIN(decoder->size - decoder->taken, flow->out_size);
	memcpy(flow->out, decoder->text + decoder->taken, produced);
	decoder->taken += produced;
	advance(flow, flow->in_size - left, produced, decoder->taken == decoder->size);
	return NULL;
}

static void utf16_end(void *state)
{
	struct utf16_decoder *decoder = state;
	iconv_close(decoder->converter);
	free(decoder);
}

static const struct codec codecs[] = {
	{ "lz4", "\x04\x22\x4d\x18", 4, lz4_begin, lz4_step, lz4_end, .may_be_padded = true },
	{ "lz4", "\x02\x21\x4c\x18", 4, legacy_lz4_begin, legacy_lz4_step, free,
	  .may_be_padded = false },
	{ "gzip", "\x1f\x8b", 2, gzip_begin, gzip_step, gzip_end, .may_be_padded = true },
	{ "zstd", "\x28\xb5\x2f\xfd", 4, ZSTD_FUNCTIONS, .may_be_padded = true },
	/* pzstd starts with a skippable frame. */
	{ "zstd", "\x50\x2a\x4d\x18", 4, ZSTD_FUNCTIONS, .may_be_padded = true },
	{ "xz", "\xfd\x37\x7a\x58\x5a\x00", 6, XZ_FUNCTIONS, .may_be_padded = true },
	{ "UTF-16", "\xff\xfe", 2, utf16_begin, utf16_step, utf16_end, .is_encoding = true },
	{ "UTF-16", "\xfe\xff", 2, utf16_begin, utf16_step, utf16_end, .is_encoding = true },
};

const struct codec *codec_for(const uint8_t *bytes, size_t size)
{
	for (size_t i = 0; i < COUNT_OF(codecs); i++)
		if (!memcmp(bytes, codecs[i].magic, MIN(size, codecs[i].magic_size)))
			return &codecs[i];
	return NULL;
}
