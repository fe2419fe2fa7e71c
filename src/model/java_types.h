/* Java's primitive types and bytecodes. */
#pragma once

#include <stdbool.h>

/* Ends the type of a field or an element that holds a value object itself. No class is so named. */
#define FLAT_SUFFIX " [flat]"

bool is_flat_type(const char *type_name);

/* False for primitive and flat types. */
bool is_reference_type(const char *type_name);

/* "int" for 'I'; NULL if the letter is no primitive's descriptor. */
const char *primitive_name(char descriptor);

/* The bytes of a value, by its type's name; 0 for a reference. */
unsigned primitive_size(const char *type_name);

/* 'I' for "int"; 'L' for any reference. */
char type_descriptor(const char *type_name);

/* Writes up to three bytes of Java's modified UTF-8, as Symbols have it, and gives their end. */
char *put_utf16_unit(char *out, unsigned unit);

/* The length of a bytecode by its mnemonic, HotSpot's rewritten ones too; 1 for a switch. */
unsigned bytecode_length(const char *mnemonic);
