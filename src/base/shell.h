/* File names in commands that a user may paste into a shell. */
#pragma once

#include "base/text.h"

/*
 * Appends `before`, then the path and its suffix as one word that no program takes for an option
 * or a remote file. The word holds nothing that a message would have to escape.
 */
void text_shell_path(struct text *text, const char *before, const char *path, const char *suffix);
