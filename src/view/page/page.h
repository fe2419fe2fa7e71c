/* report.html: the page's own files with the report's data between them. */
#pragma once

#include "view/report.h"

void page_write(struct output *output, const struct report *report);
