/* A crash as JSON, with every section of the log that was parsed. */
#include "hserr/words.h"
#include "query/crash/crash.h"
#include "view/threads.h"

static void add_text(struct node parent, const char *key, const char *raw)
{
	if (raw)
		node_string(parent, key, raw);
}

static void add_number(struct node parent, const char *key, uint64_t value)
{
	if (value)
		node_number(parent, key, value);
}

static void add_address(struct node parent, const char *key, uint64_t value)
{
	if (value)
		node_address(parent, key, value);
}

static void add_label(struct node parent, const char *key, const struct crash *crash,
		      const struct label *label)
{
	AUTO_TEXT json = { 0 };
	label_row(&json, FORMAT_JSON, crash->index, label);
	node_json(parent, key, &json);
}

static void add_frame(struct node node, const struct log_frame *frame)
{
	node_string(node, "type", (const char[]){ frame->type, '\0' });
	add_address(node, "pc", frame->pc);
	add_text(node, "module", frame->module);
	if (frame->module)
		node_number(node, "module_offset", frame->module_offset);
	add_text(node, "symbol", frame->symbol);
	if (frame->module && frame->symbol)
		node_number(node, "offset", frame->symbol_offset);
	add_text(node, "class", frame->class_name);
	add_text(node, "method", frame->method);
	add_text(node, "descriptor", frame->descriptor);
	if (frame->type == 'j')
		node_number(node, "bci", frame->bci);
	add_number(node, "compile_id", frame->compile_id);
	add_text(node, "compiler", frame_compiler(frame));
	add_text(node, "file", frame->file);
	add_number(node, "line", frame->file_line);
}

static struct node list_if_any(struct node root, const char *key, size_t count)
{
	return count ? node_array(root, key) : root;
}

static void add_frames(struct node root, const char *key, const struct log_frames *frames)
{
	struct node list = list_if_any(root, key, frames->count);
	VECTOR_FOR_EACH(frame, frames)
		add_frame(node_object(list, NULL), frame);
}

static void add_thread(struct node node, const struct log_thread *thread)
{
	add_text(node, "name", thread->name);
	add_text(node, "type", thread->type);
	add_text(node, "state", thread->state);
	add_number(node, "tid", thread->tid);
	add_address(node, "address", thread->address);
	if (thread->daemon)
		node_bool(node, "daemon", true);
	if (thread->stack.end)
		node_range(node_object(node, "stack"), thread->stack);
}

static void add_summary(struct node root, const struct crash *crash)
{
	const struct crash_log *log = &crash->log;
	string_id gc = index_vm(crash->index)->gc;
	add_text(root, "kind", crash_kind_name(log->kind));
	if (log->kind == CRASH_SIGNAL) {
		add_text(root, "signal", log->signal);
		add_text(root, "signal_code", log->signal_code);
		node_address(root, "pc", log->pc);
	}
	add_text(root, "location", log->location);
	add_text(root, "message", log->message.text);
	add_number(root, "requested_bytes", log->requested_bytes);
	node_string(root, "signature", crash->signature);
	add_number(root, "pid", log->pid);
	if (log->version) {
		struct node jdk = node_object(root, "jdk");
		node_number(jdk, "feature", log->feature);
		node_string(jdk, "version", log->version);
	}
	add_text(root, "gc", gc ? index_string(crash->index, gc) : log->gc);
	add_text(root, "os", log->os);
	add_text(root, "arch", log->arch);
	add_text(root, "elapsed", log->elapsed.text);
	if (crash->has_log)
		node_bool(root, "complete", log->is_complete);
	if (log_top_frame(log)->type)
		add_frame(node_object(root, "frame"), log_top_frame(log));
	if (log->thread.type)
		add_thread(node_object(root, "thread"), &log->thread);
	add_text(root, "compile_task", log->compile_task.text);
}

static void add_causes(struct node list, const struct crash *crash)
{
	for (const struct cause *cause = crash->causes; cause < crash->causes + crash->cause_count;
	     cause++) {
		struct node node = node_object(list, NULL);
		node_string(node, "rule", cause->rule);
		node_string(node, "title", cause->title);
		struct node evidence = node_array(node, "evidence");
		for (size_t i = 0; i < cause->evidence_count; i++) {
			struct node line = node_object(evidence, NULL);
			add_number(line, "line", crash->has_log ? cause->evidence[i] : 0);
			node_string(line, "text", log_quote(&crash->log, cause->evidence[i]));
		}
		node_string(node, "advice", cause->advice);
	}
}

static void add_value(struct node node, const struct crash *crash, uint64_t value)
{
	struct label label;
	node_address(node, "value", value);
	if (label_value(crash, value, &label))
		add_label(node, "target", crash, &label);
}

static void add_instruction(struct node node, const struct crash *crash)
{
	AUTO_TEXT text = { 0 };
	for (size_t i = 0; i < (crash->instruction.size ?: crash->log.instruction_size); i++)
		text_format(&text, "%02x", crash->log.instruction[i]);
	add_text(node, "bytes", text.count ? text_string(&text) : NULL);
	add_text(node, "text", crash->instruction.size ? crash->instruction.text : NULL);
	text.count = 0;
	text_bytes(&text, crash->explanation.items ?: "", crash->explanation.count);
	add_text(node, "explanation", text.count ? text_string(&text) : NULL);
}

static void add_machine_state(struct node root, const struct crash *crash)
{
	const struct crash_log *log = &crash->log;
	if (log->has_fault_address) {
		struct label label = { 0 };
		resolve(crash->index, log->fault_address, LAST_EPOCH, &label.answer);
		add_label(root, "fault", crash, &label);
	}
	if (log->instruction_size || crash->explanation.count)
		add_instruction(node_object(root, "instruction"), crash);
	struct node list = list_if_any(root, "registers", log->registers.count);
	VECTOR_FOR_EACH(logged, &log->registers) {
		struct node node = node_object(list, NULL);
		node_string(node, "name", logged->name);
		add_value(node, crash, logged->value);
	}
	list = list_if_any(root, "stack_words", log->stack_word_count);
	for (size_t i = 0; i < log->stack_word_count; i++) {
		struct node node = node_object(list, NULL);
		node_address(node, "address", log->sp + i * (log_is_32_bit(log) ? 4 : 8));
		add_value(node, crash, log->stack_words[i]);
	}
	if (crash->stack != NO_ID) {
		AUTO_TEXT json = { 0 };
		thread_json(&json, crash->index,
			    &(struct listed_stack){ .id = crash->stack, .group_size = 1 });
		node_json(root, "stack", &json);
	}
}

static void add_areas(struct node root, const char *key, const struct log_areas *areas)
{
	struct node list = list_if_any(root, key, areas->count);
	VECTOR_FOR_EACH(area, areas) {
		struct node node = node_object(list, NULL);
		node_string(node, "name", area->name);
		node_range(node, area->range);
		node_address(node, "top", area->top);
	}
}

static void add_address_space(struct node root, const struct crash_log *log)
{
	struct node list = list_if_any(root, "threads", log->threads.count);
	VECTOR_FOR_EACH(thread, &log->threads)
		add_thread(node_object(list, NULL), thread);
	if (log->heap.end) {
		struct node heap = node_object(root, "heap");
		node_range(heap, log->heap);
		add_areas(heap, "spaces", &log->spaces);
	}
	add_areas(root, "code_heaps", &log->code_heaps);
	add_areas(root, "tables", &log->tables);
	list = list_if_any(root, "compilations", log->compilations.count);
	VECTOR_FOR_EACH(compiled, &log->compilations) {
		struct node node = node_object(list, NULL);
		node_number(node, "compile_id", compiled->id);
		node_number(node, "tier", compiled->tier);
		node_bool(node, "osr", compiled->osr);
		add_text(node, "class", compiled->class_name);
		add_text(node, "method", compiled->method);
		if (compiled->blob)
			node_range(node, compiled->code);
	}
	list = list_if_any(root, "mappings", log->mappings.count);
	VECTOR_FOR_EACH(mapping, &log->mappings) {
		struct node node = node_object(list, NULL);
		node_address(node, "start", mapping->range.start);
		add_address(node, "end", mapping->range.end);
		add_text(node, "permissions", mapping->permissions);
		add_number(node, "offset", mapping->offset);
		add_text(node, "path", mapping->path);
	}
}

static void add_settings(struct node root, const char *key, const struct log_settings *settings)
{
	struct node list = list_if_any(root, key, settings->count);
	VECTOR_FOR_EACH(setting, settings) {
		struct node node = node_object(list, NULL);
		add_text(node, "name", setting->name);
		add_text(node, "value", setting->value);
		add_text(node, "origin", setting->origin);
	}
}

static void add_circumstances(struct node root, const struct crash_log *log)
{
#define ADD_FACT(name, key, label) add_text(root, key, log->facts[FACT_##name].text);
	LOG_FACTS(ADD_FACT)
#undef ADD_FACT
	add_settings(root, "flags", &log->flags);
	add_settings(root, "environment", &log->environment);
	struct node list = list_if_any(root, "events", log->events.count);
	VECTOR_FOR_EACH(event, &log->events) {
		struct node node = node_object(list, NULL);
		node_string(node, "section", event->section);
		node_string(node, "text", event->text);
	}
	list = list_if_any(root, "reporting_errors", log->reporting_errors.count);
	VECTOR_FOR_EACH(error, &log->reporting_errors)
		node_string(list, NULL, error->text);
}

void crash_document(struct node root, const struct crash *crash)
{
	add_summary(root, crash);
	add_causes(node_array(root, "causes"), crash);
	add_machine_state(root, crash);
	if (!crash->has_log)
		return;
	add_frames(root, "native_frames", &crash->log.native_frames);
	add_frames(root, "java_frames", &crash->log.java_frames);
	add_address_space(root, &crash->log);
	add_circumstances(root, &crash->log);
}
