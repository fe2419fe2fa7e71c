libjcoreaddr_a_SOURCES += \
	src/view/page/lists.c \
	src/view/page/page.c \
	src/view/page/tables.c \
	src/view/page/trace.c

page_files = src/view/page/page.css src/view/page/page.html src/view/page/page.js src/view/page/widgets.js
EXTRA_DIST += $(page_files)

# page.c includes them through the assembler, of which the compiler's dependency files know nothing.
page_object = src/view/page/page.$(OBJEXT)
$(page_object): $(page_files)
