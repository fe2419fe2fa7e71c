EXTRA_DIST += tests/install/main_job.bats

installcheck-local:
	JCOREADDR='$(bindir)/jcoreaddr' TOP_SRCDIR='$(abs_top_srcdir)' \
		$(srcdir)/build-aux/run-bats $(srcdir)/tests/install/main_job.bats
