/* The CPU and the crash in indexes and sidecars, from files that no run of this release writes. */
#include <stdio.h>
#include <sys/mman.h>

#include "base/file.h"
#include "hserr/stored.h"
#include "index/format.h"
#include "query/crash/crash.h"
#include "sidecar/reader.h"
#include "target/target.h"
#include "unit.h"

#define LIBRARY UINT64_C(0xffff80000000)
#define FUNCTION 0x2000
#define FAULT_PC (LIBRARY + FUNCTION + 8)
#define AARCH64_PC 32
#define AMD64_PC 16

#define AUTO_MODEL AUTO(model_free) struct model

static void begin(struct model *model, const char *cpu)
{
	model->vm = (struct vm_record){ .traits = VM_SECRETS_DECIDED };
	model->vm.cpu = model_string(model, cpu);
	VECTOR_PUSH(&model->epochs, { .unknown_reason = model_string(model, "not read") });
}

static int write_index(struct model *model)
{
	struct index *index = NULL;
	int fd = memfd_create("index", 0);
	assert_null(model_finish(model) ?: index_over_model(model, &index));
	assert_null(index_write(index, fd, 2));
	index_close(index);
	return fd;
}

static struct error *reopen(struct model *model, struct target **target)
{
	AUTO_CLOSE int fd = write_index(model);
	char path[32];
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	return target_open(path, &(struct target_options){ .parts = PART_ALL, .jobs = 1 }, target);
}

static struct error *open_crash(struct model *model, struct target **target, struct crash *crash)
{
	return reopen(model, target) ?: crash_open(crash, target_index(*target));
}

static void assert_error(struct error *err, const char *part)
{
	assert_non_null(err);
	assert_non_null(strstr(error_message(err), part));
	error_free(err);
}

/* A thread that has taken a signal inside a function of a library. */
static void plant_fault(struct model *model, uint32_t signal, int32_t code)
{
	begin(model, "aarch64");
	struct fault_record fault = { .address = FAULT_PC, .signal = signal, .code = code };
	for (size_t i = 0; i < AARCH64_PC; i++)
		fault.registers[i] = 100 + i;
	fault.registers[AARCH64_PC] = FAULT_PC;
	VECTOR_PUSH(&model->faults, fault);
	VECTOR_PUSH(&model->modules,
		    { LIBRARY, model_string(model, "/own.so"), .symbol_count = 1 });
	VECTOR_PUSH(&model->symbols, { FUNCTION, 64, model_string(model, "work") });
	model_region(model, REGION_MODULE, (struct range){ LIBRARY, LIBRARY + MIB }, 0, 0);
	VECTOR_PUSH(&model->frames, { FAULT_PC, .method = NO_ID, .traits = FRAME_INTERRUPTED });
	VECTOR_PUSH(&model->stacks, { .traits = STACK_CRASHED, .frame_count = 1 });
}

TEST(a_reader_of_version_1_is_kept_from_the_index_of_another_cpu)
{
	AUTO_MODEL model = { 0 };
	struct file_header header;
	begin(&model, "aarch64");
	AUTO_CLOSE int fd = write_index(&model);
	assert_int_equal(pread(fd, &header, sizeof(header), 0), sizeof(header));
	assert_true(header.version > 1);
}

TEST(an_index_of_an_unknown_cpu_is_refused)
{
	AUTO_MODEL model = { 0 };
	AUTO_TARGET target = NULL;
	begin(&model, "riscv64");
	assert_error(reopen(&model, &target), "does not know, 'riscv64'");
}

TEST(an_old_index_of_a_log_has_the_cpu_of_that_log)
{
	static const char *const cpus[] = { "aarch64", "ppc64le", NULL };
	for (size_t i = 0; i < COUNT_OF(cpus); i++) {
		AUTO_MODEL model = { 0 };
		AUTO_TARGET target = NULL;
		begin(&model, NULL);
		model.vm.traits |= VM_FROM_LOG;
		store_log(&(struct crash_log){ .os = "linux", .arch = cpus[i] }, &model);
		assert_null(reopen(&model, &target));
		const struct index *index = target_index(target);
		assert_string_equal(index_string(index, index_vm(index)->cpu), cpus[i] ?: "");
	}
}

TEST(a_fault_keeps_33_registers_and_the_pc_of_its_frame)
{
	AUTO_MODEL model = { 0 };
	AUTO_TARGET target = NULL;
	AUTO_CRASH crash = { 0 };
	plant_fault(&model, SIGILL, ILL_ILLOPC);
	assert_null(open_crash(&model, &target, &crash));
	assert_string_equal(crash.log.arch, "aarch64");
	assert_int_equal(crash.log.registers.count, 33);
	assert_int_equal(find_register(&crash.log, "R30")->value, 130);
	assert_int_equal(crash.log.sp, 131);
	assert_int_equal(log_top_frame(&crash.log)->pc, FAULT_PC);
}

TEST(a_signal_is_called_sent_only_if_its_code_says_so)
{
	static const struct {
		int32_t code;
		const char *name;
	} cases[] = { { SI_TKILL, "SI_TKILL" },
		      { SI_QUEUE, "SI_QUEUE" },
		      { UNKNOWN_SIGNAL_CODE, "" } };
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		AUTO_MODEL model = { 0 };
		AUTO_TARGET target = NULL;
		AUTO_CRASH crash = { 0 };
		plant_fault(&model, SIGSEGV, cases[i].code);
		assert_null(open_crash(&model, &target, &crash));
		assert_string_equal(crash.log.signal_code ?: "", cases[i].name);
		assert_string_equal(crash.causes->rule,
				    *cases[i].name ? "signal-sent" : "jni-library");
	}
}

TEST(the_code_that_version_1_gave_to_an_unknown_signal_is_not_believed)
{
	AUTO_MODEL model = { 0 };
	AUTO_TARGET target = NULL;
	AUTO_CRASH crash = { 0 };
	begin(&model, NULL);
	VECTOR_PUSH(&model.short_faults,
		    { .registers[AMD64_PC] = FAULT_PC, .signal = SIGSEGV, .code = SI_TKILL });
	assert_null(open_crash(&model, &target, &crash));
	assert_int_equal(crash.log.pc, FAULT_PC);
	assert_null(crash.log.signal_code);
}

static void assert_damaged(const struct crash_log *log)
{
	AUTO_MODEL model = { 0 };
	AUTO_TARGET target = NULL;
	AUTO_CRASH crash = { 0 };
	begin(&model, "amd64");
	store_log(log, &model);
	assert_error(open_crash(&model, &target, &crash), "damaged index");
}

/* Views print both of these as they are. */
TEST(an_escape_as_the_type_of_a_frame_or_in_the_name_of_a_register_is_damage)
{
	AUTO_LOG with_frame = { 0 };
	AUTO_LOG with_register = { 0 };
	VECTOR_PUSH(&with_frame.java_frames, { .type = '\033' });
	VECTOR_PUSH(&with_register.registers, { "\033[2J", 1 });
	assert_damaged(&(struct crash_log){ .frame.type = '\033' });
	assert_damaged(&with_frame);
	assert_damaged(&with_register);
}

/* Opens a sidecar that has only its first frame, as formats/sidecar.md lays it out. */
static struct error *open_sidecar(struct sidecar *sidecar, const char *cpu)
{
	struct {
		uint32_t start_type, start_size;
		uint64_t start[7];
		uint32_t cpu_type, cpu_size;
		char cpu[8];
	} entries = { 0, 56, { 0 }, 27, strlen(cpu), "" };
	memcpy(entries.cpu, cpu, strlen(cpu));
	size_t size = *cpu ? sizeof(entries) : 64;
	const LZ4F_preferences_t preferences = { .frameInfo = { .contentChecksumFlag =
									LZ4F_contentChecksumEnabled,
								.contentSize = size } };
	char file[KIB] = SIDECAR_MAGIC;
	file[SIDECAR_MAGIC_SIZE] = *cpu ? 2 : 1;
	size = LZ4F_compressFrame(file + SIDECAR_HEADER_SIZE, sizeof(file) - SIDECAR_HEADER_SIZE,
				  &entries, size, &preferences);
	AUTO_CLOSE int fd = memfd_create("sidecar", 0);
	assert_true(write_all(fd, file, SIDECAR_HEADER_SIZE + size));
	return sidecar_open(sidecar, fd);
}

TEST(a_sidecar_is_of_the_cpu_that_it_names)
{
	AUTO(sidecar_close) struct sidecar named = { 0 };
	AUTO(sidecar_close) struct sidecar old = { 0 };
	AUTO(sidecar_close) struct sidecar unknown = { 0 };
	assert_null(open_sidecar(&named, "aarch64"));
	assert_string_equal(named.cpu, "aarch64");
	assert_null(open_sidecar(&old, ""));
	assert_string_equal(old.cpu, "amd64");
	assert_error(open_sidecar(&unknown, "riscv64"), "does not know, 'riscv64'");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_reader_of_version_1_is_kept_from_the_index_of_another_cpu),
		cmocka_unit_test(an_index_of_an_unknown_cpu_is_refused),
		cmocka_unit_test(an_old_index_of_a_log_has_the_cpu_of_that_log),
		cmocka_unit_test(a_fault_keeps_33_registers_and_the_pc_of_its_frame),
		cmocka_unit_test(a_signal_is_called_sent_only_if_its_code_says_so),
		cmocka_unit_test(the_code_that_version_1_gave_to_an_unknown_signal_is_not_believed),
		cmocka_unit_test(
			an_escape_as_the_type_of_a_frame_or_in_the_name_of_a_register_is_damage),
		cmocka_unit_test(a_sidecar_is_of_the_cpu_that_it_names),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
