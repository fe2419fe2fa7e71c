EXTRA_DIST += corpus/README.md corpus/compile corpus/hosts corpus/hprof corpus/java corpus/jdks corpus/make-core \
	corpus/make-life corpus/native corpus/trace
