#include "heap/roles.h"

#include <ctype.h>

#include "index/chains.h"
#include "model/java_types.h"
#include "query/names.h"

static bool starts_with_any(const char *name, const char *const *prefixes, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (!strncmp(name, prefixes[i], strlen(prefixes[i])))
			return true;
	return false;
}

/* java.util has more than collections. Those, and their nested classes, are known by a suffix. */
static bool is_jdk_collection(const char *name)
{
	static const char *const suffixes[] = { "Map",        "List",       "Set",
						"Queue",      "Deque",      "Vector",
						"Hashtable",  "Properties", "Collection",
						"Collections" };
	if (strncmp(name, "java.util.", strlen("java.util.")) != 0)
		return false;
	for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
		size_t length = strlen(suffixes[i]);
		for (const char *at = name; (at = strstr(at, suffixes[i])); at += length)
			if (!at[length] || at[length] == '$')
				return true;
	}
	return false;
}

bool is_collection_part(const struct index *index, uint32_t class_id)
{
	static const char *const prefixes[] = {
		"java.lang.ref.",
		"java.lang.ThreadLocal$ThreadLocalMap",
		"java.util.Optional",
		"java.util.concurrent.Executors$RunnableAdapter",
		"java.util.concurrent.FutureTask",
		"java.util.concurrent.atomic.AtomicReference",
		"com.carrotsearch.hppc.",
		"com.github.benmanes.caffeine.cache.",
		"com.google.common.cache.",
		"com.google.common.collect.",
		"gnu.trove.",
		"io.netty.util.internal.shaded.org.jctools.",
		"it.unimi.dsi.fastutil.",
		"kotlin.collections.",
		"org.apache.commons.collections",
		"org.eclipse.collections.",
		"org.jctools.",
		"org.springframework.util.ConcurrentReferenceHashMap",
		"scala.collection.",
	};
	const struct class_record *class = index_class(index, class_id);
	if (class->kind == CLASS_ARRAY)
		return is_reference_type(index_string(index, class->element_type));
	const char *name = index_string(index, class->name);
	return is_jdk_collection(name) || starts_with_any(name, prefixes, COUNT_OF(prefixes));
}

bool is_platform_class(const struct index *index, uint32_t class_id)
{
	static const char *const prefixes[] = { "java.", "javax.", "jdk.", "sun.", "com.sun." };
	return index_class(index, class_id)->kind == CLASS_ARRAY ||
	       starts_with_any(class_name(index, class_id), prefixes, COUNT_OF(prefixes));
}

bool is_thread_local_table(const struct index *index, uint32_t class_id)
{
	return !strcmp(class_name(index, class_id), "java.lang.ThreadLocal$ThreadLocalMap");
}

bool is_nameless(const struct index *index, uint32_t class_id)
{
	const char *name = class_name(index, class_id), *last = strrchr(name, '$');
	return strstr(name, "$$Lambda") || (last && isdigit((uint8_t)last[1]));
}

enum role role_of(const struct index *index, uint32_t class_id)
{
	if (index_class(index, class_id)->kind == CLASS_MIRROR)
		return ROLE_MIRROR;
	FOR_EACH_ANCESTOR(id, index, class_id) {
		if (!strcmp(class_name(index, id), "java.lang.Thread"))
			return ROLE_THREAD;
		if (is_collection_part(index, id))
			return ROLE_COLLECTION;
	}
	return ROLE_CONTENT;
}
