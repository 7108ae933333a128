/*
 * program.h
 *		What libFuzzer calls in a target that is a program of its own.
 */
#ifndef CATALOG_FUZZ_PROGRAM_H
#define CATALOG_FUZZ_PROGRAM_H

#include <stddef.h>
#include <stdint.h>

extern int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif /* CATALOG_FUZZ_PROGRAM_H */
