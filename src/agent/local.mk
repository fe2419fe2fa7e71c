EXTRA_DIST += src/agent/java

if BUILD_AGENT
# The agent runs inside any JVM and under emulators, so it gets no sanitizers and no newer
# instructions, needs no disassembler, and exports only its entry points.
agentdir = $(pkglibdir)
agent_PROGRAMS = libjcoreaddr-agent.so
libjcoreaddr_agent_so_CPPFLAGS = $(AM_CPPFLAGS) $(JNI_CPPFLAGS) -DWITHOUT_DECODERS
libjcoreaddr_agent_so_CFLAGS = $(COMMON_CFLAGS) -fPIC -fvisibility=hidden -ffunction-sections
libjcoreaddr_agent_so_LDFLAGS = -shared -Wl,--no-undefined,--gc-sections,-z,now
libjcoreaddr_agent_so_LDADD = $(LZ4_LIBS) $(DL_LIBS)
libjcoreaddr_agent_so_SOURCES = $(base_sources) $(arch_sources) $(model_sources) $(hotspot_sources) \
	src/sidecar/writer.c \
	src/agent/agent.c \
	src/agent/class_log.c \
	src/agent/code_log.c \
	src/agent/occupants.c \
	src/agent/options.c \
	src/agent/own_memory.c \
	src/agent/pauses.c \
	src/agent/process_log.c \
	src/agent/recorder.c \
	src/agent/recording.c \
	src/agent/service_thread.c \
	src/agent/thread_log.c \
	src/agent/timeline.c \
	src/agent/watch_log.c

pkgdata_DATA = jcoreaddr.jar
CLEANFILES += jcoreaddr.jar

jcoreaddr.jar: src/agent/java/jcoreaddr/Agent.java
	$(AM_V_GEN)rm -rf $@.classes && mkdir $@.classes && \
	'$(JDK_HOME)/bin/javac' -source 8 -target 8 -Xlint:-options -d $@.classes \
		$(srcdir)/src/agent/java/jcoreaddr/Agent.java && \
	'$(JDK_HOME)/bin/jar' cf $@ -C $@.classes . && rm -rf $@.classes
endif
