#include "hserr/words.h"

bool has_any(const char *text, const char *parts)
{
	for (size_t length; text && *parts; parts += length + (parts[length] == '|')) {
		length = strcspn(parts, "|");
		if (memmem(text, strlen(text), parts, length))
			return true;
	}
	return false;
}

bool starts_with_any(const char *text, const char *parts)
{
	for (size_t length; text && *parts; parts += length + (parts[length] == '|')) {
		length = strcspn(parts, "|");
		if (!strncasecmp(text, parts, length))
			return true;
	}
	return false;
}

const char *log_copy(struct crash_log *log, const char *start, const char *end)
{
	while (start && end > start && end[-1] == ' ')
		end--;
	if (!start || end <= start)
		return NULL;
	return log_adopt(log, strndup(start, end - start));
}

const char *log_adopt(struct crash_log *log, char *copy)
{
	if (copy && VECTOR_PUSH(&log->copies, copy))
		return copy;
	log->copies.failed = true;
	free(copy);
	return NULL;
}

const char *file_name_of(const char *path)
{
	for (const char *next = path; next && *next; next++)
		path = *next == '/' || *next == '\\' ? next + 1 : path;
	return path;
}
