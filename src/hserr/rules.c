#include "hserr/rules.h"

#include "hserr/blame.h"
#include "hserr/musl.h"
#include "hserr/words.h"

#define HUGE_REQUEST (64 * MIB)
#define MANY_THREADS 4000
#define MANY_MAPPINGS 65000 /* vm.max_map_count is 65,530 by default */
#define TOP_FRAMES 8

/* Guard pages lie at the end of a stack, and one large frame can reach beyond them. */
#define GUARD_REACH (64 * KIB)

/* A pc below this is likely an offset in a library, to which the loader did not add the base. */
#define UNRELOCATED_LIMIT (64 * MIB)

struct finding {
	const struct crash_log *log;
	const struct log_frame *top;
	struct cause cause;
};

/* Adds a line to the evidence. Always gives true, so that a rule can be one chain of conditions. */
static bool cite(struct finding *finding, line_number line)
{
	struct cause *cause = &finding->cause;
	size_t at = 0;
	while (at < cause->evidence_count && cause->evidence[at] < line)
		at++;
	if (!line || cause->evidence_count == MAX_EVIDENCE ||
	    (at < cause->evidence_count && cause->evidence[at] == line))
		return true;
	memmove(cause->evidence + at + 1, cause->evidence + at,
		(cause->evidence_count++ - at) * sizeof(line));
	cause->evidence[at] = line;
	return true;
}

static bool cite_fact(struct finding *finding, enum log_fact fact)
{
	return cite(finding, finding->log->facts[fact].line);
}

/* Whether one of the innermost frames, up to the first of Java, has such a symbol or module. */
static bool cite_frame_with(struct finding *finding, const char *parts, size_t depth)
{
	const struct log_frames *frames = &finding->log->native_frames;
	for (size_t i = 0; i <= MIN(frames->count, depth); i++) {
		const struct log_frame *frame = i ? &frames->items[i - 1] : finding->top;
		if (frame->method)
			break;
		if (has_any(frame->symbol, parts) || has_any(frame->module, parts))
			return cite(finding, frame->line);
	}
	return false;
}

static bool cite_java_frame_in(struct finding *finding, const char *classes)
{
	const struct log_frame *frame = first_java_frame(finding->log);
	return frame && starts_with_any(frame->class_name, classes) && cite(finding, frame->line);
}

/* "800k", "90M" */
static uint64_t size_at(const char *text)
{
	uint64_t number = 0;
	const char *unit = take_number(text, 10, &number);
	return number * (starts_with_any(unit, "k") ? KIB : starts_with_any(unit, "m") ? MIB : 1);
}

/* On Windows the free part of the page file limits allocations, whatever RAM is free. */
static bool has_memory_to_spare(const struct crash_log *log)
{
	const char *memory = log->facts[FACT_MEMORY].text,
		   *page_file = log->facts[FACT_PAGE_FILE].text;
	bool on_windows = log->os && strcmp(log->os, "windows") == 0;
	uint64_t spare =
		page_file ? size_at(after(page_file, "AvailPageFile size"))
			  : size_at(after(after(memory, on_windows ? "swap" : "physical"), "("));
	return spare > GIB && spare / 4 > log->requested_bytes;
}

static bool deliberate_out_of_memory(struct finding *f)
{
	return f->log->signs & SIGN_JAVA_OUT_OF_MEMORY && cite(f, f->log->message.line);
}

static bool signal_sent(struct finding *f)
{
	const struct crash_log *log = f->log;
	/* abort() also sends a signal, but the later rules look for the reason of an abort. */
	if (find(log->signal, "SIGABRT") && !find(log->signal_code, "SI_USER"))
		return false;
	return log_is_fault(log) &&
	       ((has_any(log->signal_code, "SI_USER|SI_TKILL|SI_QUEUE") &&
		 cite(f, log->siginfo_line)) ||
		(is_system_frame(f->top) && has_any(f->top->symbol, "pthread_kill|raise") &&
		 cite(f, f->top->line)) ||
		(log->signs & SIGN_SENT_BY_KILL && cite(f, log->header_line)));
}

static bool heap_too_large(struct finding *f)
{
	const struct crash_log *log = f->log;
	return log->kind == CRASH_OUT_OF_MEMORY && log->in_start_up &&
	       log->requested_bytes >= HUGE_REQUEST && cite(f, log->message.line) &&
	       cite(f, log->version_line) && cite_fact(f, FACT_MEMORY);
}

static bool process_limit(struct finding *f)
{
	const struct crash_log *log = f->log;
	if (log->kind != CRASH_OUT_OF_MEMORY)
		return false;
	const char *address_space = after(log->facts[FACT_LIMITS].text, " AS");
	cite(f, log->message.line);
	return (has_any(log->message.text, "Cannot create|failed to protect") &&
		cite_fact(f, FACT_LIMITS)) ||
	       (address_space && isdigit((uint8_t)*address_space) && cite_fact(f, FACT_LIMITS)) ||
	       (log->mappings.count > MANY_MAPPINGS &&
		cite(f, log->mappings.items[MANY_MAPPINGS].line)) ||
	       (log->threads.count > MANY_THREADS &&
		cite(f, log->threads.items[MANY_THREADS].line)) ||
	       (log_is_32_bit(log) && cite(f, log->vm_line ?: log->facts[FACT_VM_INFO].line) &&
		cite_fact(f, FACT_MEMORY)) ||
	       (has_memory_to_spare(log) && cite_fact(f, FACT_MEMORY) && cite_fact(f, FACT_LIMITS));
}

static bool memory_exhausted(struct finding *f)
{
	const struct crash_log *log = f->log;
	return log->kind == CRASH_OUT_OF_MEMORY && !has_memory_to_spare(log) &&
	       cite(f, log->message.line ?: log->header_line) && cite_fact(f, FACT_MEMORY) &&
	       cite_fact(f, FACT_PAGE_FILE) && cite_fact(f, FACT_CONTAINER_LIMIT);
}

static bool stack_overflow(struct finding *f)
{
	const struct crash_log *log = f->log;
	uint64_t end = log->thread.stack.start;
	bool at_guard =
		end && (log->has_fault_address
				? log->sp < end + 2 * GUARD_REACH &&
					  log->fault_address - (end - GUARD_REACH) < 2 * GUARD_REACH
				: log->sp - (end - GUARD_REACH) < GUARD_REACH * 3 / 2);
	return log_is_fault(log) &&
	       (at_guard || log->stack_overflow_line || find(log->signal, "STACK_OVERFLOW")) &&
	       cite(f, log->stack_overflow_line) &&
	       cite(f, log->siginfo_line ?: log->header_line) && cite(f, log->thread.line) &&
	       cite(f, f->top->line);
}

static bool glibc_library_on_musl(struct finding *f)
{
	const struct crash_log *log = f->log;
	if (!log_is_fault(log) || f->top->type != 'C' || f->top->module || !log->pc ||
	    log->pc > UNRELOCATED_LIMIT)
		return false;
	VECTOR_FOR_EACH(mapping, &log->mappings)
		if (has_any(mapping->path, "ld-musl|-musl/libc.so"))
			return cite(f, mapping->line) && cite(f, f->top->line) &&
			       cite(f, log->siginfo_line);
	return false;
}

static bool mapped_file_changed(struct finding *f)
{
	const struct crash_log *log = f->log;
	/* A jar that is rewritten but not shorter leads libzip astray without a SIGBUS. */
	if (find(log->signal, "SIGSEGV") && cite_frame_with(f, "libzip", 2) &&
	    cite_frame_with(f, "newEntry|ZIP_GetEntry", 2))
		return true;
	if (!has_any(log->signal, "SIGBUS|IN_PAGE_ERROR") || find(log->signal_code, "ADRALN"))
		return false;
	cite(f, log->siginfo_line ?: log->header_line);
	VECTOR_FOR_EACH(mapping, &log->mappings)
		if (skip(mapping->path, "/") && range_contains(mapping->range, log->fault_address))
			return cite(f, mapping->line);
	return cite_frame_with(f, "libzip|zip.dll|libjimage", TOP_FRAMES) ||
	       find(log->signal, "IN_PAGE_ERROR");
}

static bool profiler_or_agent(struct finding *f)
{
	const struct crash_log *log = f->log;
	struct log_text options = log_options(log);
	const struct log_frame *telling = first_telling_frame(log);
	bool is_agent = telling && is_foreign_frame(telling) &&
			find(after(options.text, "-agentpath:"), telling->module) &&
			cite(f, telling->line);
	bool has_agent = log->signs & SIGN_HAS_AGENT;
	bool fits = is_agent ||
		    cite_frame_with(f,
				    "AsyncGetCallTrace|forte_|asyncProfiler|yjpagent|jprofilerti|"
				    "JfrThreadSampl|JfrGetCallTrace|libjavaProfiler",
				    SIZE_MAX) ||
		    (find(log->thread.type, "JfrThreadSampler") && cite(f, log->thread.line)) ||
		    (has_agent &&
		     cite_frame_with(f,
				     "Jvmti|jvmti_|libjdwp|jdwp.dll|libinstrument|instrument.dll|"
				     "VM_RedefineClasses",
				     TOP_FRAMES));
	return log->kind != CRASH_OUT_OF_MEMORY && fits && (!has_agent || cite(f, options.line));
}

static bool graphics_driver(struct finding *f)
{
	const struct log_frame *telling = first_telling_frame(f->log);
	const char *module = telling ? telling->module : NULL;
	bool is_driver =
		starts_with_any(module,
				"atio|atig|aticfx|amdvlk|amdxc|nvogl|nvd3d|nvwgf|igd|igvk|igxelp|"
				"igc32|igc64|ig4dev|atidxx|atiumd|amdxx|libGL.|libGLX|libGLES|"
				"libGLdispatch|libGLImage|libGLProgram|opengl32|libEGL|libnvidia|"
				"libgallium|libvulkan|fglrx|GLEngine|AppleMetalOpenGL|AMDRadeon|"
				"AppleIntel") ||
		(skip(module, "ig") && find(module, "icd")) || find(module, "_dri.so");
	return log_is_fault(f->log) && f->top->type == 'C' && cite(f, f->top->line) &&
	       ((telling && is_driver && cite(f, telling->line)) ||
		cite_java_frame_in(
			f, "org.lwjgl.opengl|org.lwjgl.vulkan|com.jogamp.opengl|jogamp.opengl|"
			   "sun.java2d.opengl|sun.java2d.d3d|com.sun.prism"));
}

static bool unsafe_access(struct finding *f)
{
	const struct log_frame *telling = first_telling_frame(f->log),
			       *java = first_java_frame(f->log);
	if (!log_is_fault(f->log) || (telling && is_foreign_frame(telling)))
		return false;
	return cite(f, f->log->siginfo_line) && cite(f, f->top->line) &&
	       (cite_frame_with(f,
				"Unsafe_Get|Unsafe_Put|Unsafe_Set|Unsafe_Copy|Unsafe_CompareAnd|"
				"Java_java_nio_Bits_copy",
				TOP_FRAMES) ||
		(f->top->type == 'v' && has_any(f->top->symbol, "arraycopy|unsafe_")) ||
		(java && starts_with_any(java->method, "get|put|set|copy|compareAnd") &&
		 cite_java_frame_in(
			 f, "sun.misc.Unsafe|jdk.internal.misc.Unsafe|java.nio.Direct|"
			    "jdk.internal.misc.ScopedMemoryAccess|java.nio.Bits|"
			    "org.apache.spark.unsafe.Platform|org.agrona.concurrent.UnsafeBuffer|"
			    "io.netty.util.internal.PlatformDependent")));
}

static bool is_allocator(const char *symbol)
{
	if (!symbol)
		return false;
	symbol += strspn(symbol, "_");
	symbol = !strncmp(symbol, "GI_", 3) ? symbol + 3 + strspn(symbol + 3, "_") : symbol;
	return starts_with_any(
		skip(symbol, "libc_") ?: symbol,
		"free|cfree|malloc|calloc|realloc|int_free|int_malloc|int_realloc|unlink_chunk|"
		"tcache|tiny_|small_free|szone_|nanov2_|RtlFreeHeap|RtlAllocateHeap|"
		"RtlReAllocateHeap|RtlpLow");
}

static bool native_heap_corruption(struct finding *f)
{
	const struct crash_log *log = f->log;
	if (!log_is_fault(log) || !is_system_frame(f->top))
		return false;
	cite(f, f->top->line);
	VECTOR_FOR_EACH(frame, &log->native_frames) {
		if (!is_system_frame(frame))
			break;
		if (is_allocator(frame->symbol))
			return cite(f, frame->line);
	}
	line_number in_musl = sign_of_musl_allocator(log);
	if (in_musl)
		return cite(f, in_musl);
	/* malloc() aborts on a corrupt heap, and abort() faults if its signal has no effect. */
	return is_allocator(f->top->symbol) ||
	       (skip(f->top->symbol, "abort") && find(log->signal, "SEGV")) ||
	       log->signs & SIGN_CORRUPT_WINDOWS_HEAP;
}

static bool jni_library(struct finding *f)
{
	const struct crash_log *log = f->log;
	const struct log_frame *telling = first_telling_frame(log);
	if (!log_is_fault(log) || !telling)
		return false;
	cite(f, f->top->line);
	cite(f, log->thread.line);
	if (f->top->type == 'C')
		return (is_foreign_frame(telling) ||
			(telling->method && find(log->thread.state, "in_native") &&
			 !starts_with_any(telling->class_name, "java.|javax.|jdk.|sun."))) &&
		       cite(f, telling->line);
	/* The VM faults on what a library passed to one of JNI's functions. */
	bool in_jni = false;
	VECTOR_FOR_EACH(frame, &log->native_frames) {
		if (frame->type != 'V')
			return in_jni && is_foreign_frame(frame) && cite(f, frame->line);
		in_jni = !frame->symbol || skip(frame->symbol, "jni_");
	}
	return false;
}

static bool jit_compiler(struct finding *f)
{
	const struct crash_log *log = f->log;
	return log->kind != CRASH_OUT_OF_MEMORY &&
	       (log->compile_task.text || log->signs & SIGN_COMPILER_THREAD) &&
	       cite(f, f->top->line ?: log->header_line) && cite(f, log->thread.line) &&
	       cite(f, log->compile_task.line);
}

static bool compiled_code(struct finding *f)
{
	return log_is_fault(f->log) && f->top->type == 'J' && cite(f, f->top->line) &&
	       cite(f, f->log->thread.line) && cite(f, f->log->siginfo_line);
}

static bool corrupt_heap(struct finding *f)
{
	const struct crash_log *log = f->log;
	bool is_collector = has_any(log->thread.type, "GCTaskThread|ConcurrentGCThread") ||
			    log->signs & SIGN_COLLECTOR_THREAD ||
			    (find(log->thread.type, "VMThread") &&
			     has_any(log->facts[FACT_VM_OPERATION].text, "GC|Collect|G1|CMS"));
	return log_is_fault(log) && f->top->type == 'V' && cite(f, f->top->line) &&
	       cite(f, log->thread.line) &&
	       ((is_collector && cite_fact(f, FACT_VM_OPERATION)) ||
		cite_frame_with(
			f,
			"copy_to_survivor_space|G1ParScanThreadState|G1CMTask|MarkSweep::|"
			"PSPromotionManager|ParCompactionManager|DefNewGeneration::|G1FullGCMark",
			TOP_FRAMES));
}

/* A rule that is `sufficient` explains the crash alone, so the ones after it are not tried. */
static const struct {
	bool (*fits)(struct finding *finding);
	bool sufficient;
	const char *name;
	const char *title;
	const char *advice;
} rules[] = {
	{ deliberate_out_of_memory, true, "crash-on-out-of-memory",
	  "The Java heap or metaspace was full, and -XX:+CrashOnOutOfMemoryError ended the JVM",
	  "See what fills it with `jcoreaddr leaks CORE`; raise the limit or fix the leak." },
	{ signal_sent, true, "signal-sent", "The signal was sent on purpose; nothing faulted",
	  "Find who sent it: siginfo has the sender's pid. Watchdogs do this to a JVM that "
	  "hangs." },
	{ heap_too_large, true, "heap-too-large", "The heap is too large for the JVM to start",
	  "Lower -Xms and -Xmx. Check vm.overcommit_memory, large pages and the container's "
	  "limit." },
	{ process_limit, false, "process-limit",
	  "The process reached a limit on threads, mappings or address space",
	  "Look for a leak of threads or mappings. Raise ulimit -u or -v, the pids limit or "
	  "vm.max_map_count; use a 64-bit JVM." },
	{ memory_exhausted, true, "memory-exhausted",
	  "The machine ran out of RAM, swap or page file",
	  "Lower -Xmx, stop other processes, or add RAM or swap. The thread that failed is seldom "
	  "the one to blame." },
	{ stack_overflow, true, "stack-overflow", "Native code overflowed the thread's stack",
	  "Look for a recursion or a large local array; raise -Xss or -XX:StackShadowPages." },
	{ glibc_library_on_musl, true, "glibc-library-on-musl",
	  "A library that was built for glibc was loaded on musl",
	  "Use a musl build of the library, or an image with glibc in place of Alpine." },
	{ mapped_file_changed, true, "mapped-file-changed",
	  "A jar or another mapped file was cut or rewritten while in use, or its disk is full",
	  "Replace such files by renaming, and check the free space. On JDK 8, set "
	  "-Dsun.zip.disableMemoryMapping=true." },
	{ profiler_or_agent, true, "profiler-or-agent",
	  "A profiler or an agent was at work in this thread",
	  "Run without it, or upgrade it and the JDK." },
	{ graphics_driver, true, "graphics-driver", "A graphics driver faulted, or got a bad call",
	  "Update the driver and remove overlays. Check that the thread has a current context, and "
	  "the sizes and lifetimes of buffers." },
	{ unsafe_access, true, "unsafe-access",
	  "Unsafe or a direct buffer touched memory that is freed or out of bounds",
	  "Check the caller's offsets, and whether another thread can close the buffer "
	  "meanwhile." },
	{ native_heap_corruption, false, "native-heap-corruption",
	  "The C heap is corrupt; the code that damaged it ran earlier",
	  "Run the native libraries under AddressSanitizer or valgrind, or on glibc with "
	  "MALLOC_CHECK_=3." },
	{ jni_library, true, "jni-library", "A bug in a native library, or in how it was called",
	  "Upgrade the library. Check the lifetime of its objects and their use from several "
	  "threads; run with -Xcheck:jni." },
	{ jit_compiler, true, "jit-compiler", "The JIT compiler crashed",
	  "Update the JDK. Until then, use -XX:CompileCommand=exclude for the method; keep the "
	  "replay_pid file for a bug report." },
	{ compiled_code, true, "compiled-code", "Compiled Java code faulted",
	  "Rule out Unsafe, which may be inlined here. If it is always this method, update the "
	  "JDK, or exclude it or try -XX:TieredStopAtLevel=1." },
	{ corrupt_heap, true, "corrupt-heap",
	  "The collector met a corrupt heap; the damage was done earlier",
	  "Run `jcoreaddr verify CORE`, and the program with -Xcheck:jni and -XX:+VerifyBeforeGC. "
	  "Update the JDK, and test the RAM." },
};

size_t find_causes(const struct crash_log *log, struct cause causes[MAX_CAUSES])
{
	size_t count = 0;
	for (size_t i = 0; i < COUNT_OF(rules) && count < MAX_CAUSES; i++) {
		struct finding finding = { log,
					   log_top_frame(log),
					   { rules[i].name, rules[i].title,
					     .advice = rules[i].advice } };
		if (!rules[i].fits(&finding))
			continue;
		causes[count++] = finding.cause;
		if (rules[i].sufficient)
			break;
	}
	return count;
}
