/* Metaspace and the code cache, as `info` shows them. An index without pools gives nothing. */
#pragma once

#include "emit/emit.h"
#include "index/index.h"

/* Lines whose titles take `title_width` columns. */
void pools_text(struct text *text, const struct index *index, unsigned title_width);

/* Such as "9.1 MiB used, 9.5 MiB committed, limit 64.0 MiB". */
void pool_use_text(struct text *text, const struct index *index, const struct pool_record *pool);

/* Adds the members `metaspace` and `code_cache`. */
void emit_pools(struct emitter *out, const struct index *index);
