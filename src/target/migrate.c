#include "target/migrate.h"

#include <ctype.h>

#include "hserr/parse.h"
#include "hserr/stored.h"

/*
 * A secret must not stay behind in the pool of strings, so masking overwrites it there. But a
 * string that could be a Java name may be shared with a class or a method, and is left alone: this
 * gives NULL for it. The masking of the release that wrote the string has dealt with those.
 */
static char *rewritable(struct model *model, string_id id)
{
	char *text = id && id < model->strings.text.count ? model->strings.text.items + id : NULL;
	for (const char *next = text; next && *next; next++)
		if (!isalnum((uint8_t)*next) && !strchr("_$.", *next))
			return text;
	return NULL;
}

/* Masks a thread's name in place, or else the value of the flag that is named. */
static void mask_in_place(struct model *model, string_id id, const char *flag_name)
{
	char *text = rewritable(model, id);
	if (!text)
		return;
	size_t old_length = strlen(text);
	if (flag_name)
		mask_flag(&model->masker, flag_name, text);
	else
		mask_text(&model->masker, text);
	memset(text + strlen(text), 0, old_length - strlen(text));
}

static void mask_flag_record(struct model *model, const struct flag_record *flag)
{
	if (flag->name < model->strings.text.count)
		mask_in_place(model, flag->value, model_text(model, flag->name));
}

void migrate_recorded_names(struct model *model)
{
	if (model->vm.traits & VM_SECRETS_DECIDED)
		return;
	VECTOR_FOR_EACH(flag, &model->flags)
		mask_flag_record(model, flag);
	VECTOR_FOR_EACH(thread, &model->threads)
		mask_in_place(model, thread->name, NULL);
}

static struct error *convert_log(const struct index *index, struct model *model)
{
	size_t size = index_count(index, SECTION_LOG);
	const char *text = index_records(index, SECTION_LOG, 0, size);
	if (!size || !text)
		return NULL;
	char *buffer = malloc(size + 1);
	if (!buffer)
		return error_out_of_memory();
	AUTO_LOG log = { 0 };
	struct error *err = log_parse(&log, memcpy(buffer, text, size), size, 0)
				    ?: mask_log(&log, &model->masker);
	if (!err)
		store_log(&log, model);
	return err;
}

/* Gives the model a copy of the index's strings, to which it can add. */
static struct error *copy_strings(const struct index *index, struct model *model)
{
	size_t size = index_count(index, SECTION_STRINGS);
	const char *strings = index_records(index, SECTION_STRINGS, 0, size);
	if (!strings)
		return index_check(index);
	VECTOR_APPEND(&model->strings.text, strings, size);
	VECTOR_PUSH(&model->strings.text, '\0');
	return model_failed(model) ? error_out_of_memory() : NULL;
}

static struct error *mask_secrets(struct index *index, struct model *model)
{
	if (model->vm.traits & VM_SECRETS_DECIDED)
		return NULL;
	struct error *err = convert_log(index, model);
	if (err || model_failed(model))
		return err ?: error_out_of_memory();
	for (size_t id = 0; id < index_count(index, SECTION_FLAGS); id++)
		mask_flag_record(model, index_flag(index, id));
	for (size_t id = 0; id < index_count(index, SECTION_THREADS); id++)
		mask_in_place(model, index_thread(index, id)->name, NULL);
	for (size_t id = 0; id < index_count(index, SECTION_STACKS); id++)
		mask_in_place(model, index_stack(index, id)->name, NULL);
	model->vm.traits |= VM_SECRETS_DECIDED;
	if (!strcmp(index_flag_value(index, "UseJVMCICompiler") ?: "", "true"))
		model->vm.traits |= VM_USES_JVMCI;
	index_set_table(index, SECTION_LOG, NULL, 0);
	index_set_table(index, SECTION_CRASH, model->crash.items, model->crash.count);
	return NULL;
}

/* Version 1 read the cores of one CPU only, but the logs of any. */
static string_id unnamed_cpu(const struct index *index, struct model *model)
{
	if (!(model->vm.traits & VM_FROM_LOG))
		return model_string(model, CPU_OF_VERSION_1);
	size_t count = index_count(index, SECTION_CRASH);
	const struct crash_record *records = index_records(index, SECTION_CRASH, 0, count);
	return records ? stored_cpu(records, count) : 0;
}

static void widen_fault(struct index *index, struct model *model)
{
	if (!index_count(index, SECTION_SHORT_FAULTS))
		return;
	const struct short_fault_record *old = index_record(index, SECTION_SHORT_FAULTS, 0);
	struct fault_record fault = {
		.address = old->address,
		.signal = old->signal,
		.code = old->code == SI_TKILL ? UNKNOWN_SIGNAL_CODE : old->code,
		.stack_word_count = old->stack_word_count,
		.instruction_size = old->instruction_size,
	};
	memcpy(fault.registers, old->registers, sizeof(old->registers));
	memcpy(fault.stack_words, old->stack_words, sizeof(old->stack_words));
	memcpy(fault.instruction, old->instruction, sizeof(old->instruction));
	VECTOR_PUSH(&model->faults, fault);
	index_set_table(index, SECTION_SHORT_FAULTS, NULL, 0);
	index_set_table(index, SECTION_FAULTS, model->faults.items, model->faults.count);
}

/* Only a log may be of a CPU whose cores cannot be read. */
static struct error *check_cpu(const struct index *index)
{
	const struct vm_record *vm = index_vm(index);
	const char *name = index_string(index, vm->cpu);
	if (index_is_damaged(index) || vm->traits & VM_FROM_LOG)
		return index_check(index);
	return check_recorded_cpu(name);
}

struct error *migrate_index(struct index *index, struct model *model)
{
	model->vm = *index_vm(index);
	if (model->vm.cpu && model->vm.traits & VM_SECRETS_DECIDED)
		return check_cpu(index);
	struct error *err = copy_strings(index, model) ?: mask_secrets(index, model);
	if (err)
		return err;
	model->vm.cpu = model->vm.cpu ?: unnamed_cpu(index, model);
	widen_fault(index, model);
	if (model_failed(model))
		return error_out_of_memory();
	index_set_table(index, SECTION_VM, &model->vm, 1);
	index_set_table(index, SECTION_STRINGS, model->strings.text.items,
			model->strings.text.count);
	return check_cpu(index);
}
