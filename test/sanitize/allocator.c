/*
 * allocator.c
 *		Makes each palloc a malloc of its own, so that AddressSanitizer sees it.
 *
 * A memory context carves its chunks out of large blocks and reuses them, which
 * hides both overruns and stale pointers.  Wrapping palloc in our own code would
 * miss what the server allocates for us: strings, lists, tuples, detoasted values.
 * So when the sanitized library is loaded, this replaces the methods that all of the
 * process's AllocSet contexts share.  Older chunks stay with the old methods.
 *
 * This file is compiled without sanitizers, since it reads the headers it poisons.
 */
#include "postgres.h"

#include <sanitizer/asan_interface.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lib/ilist.h"
#include "utils/memutils.h"

#if PG_VERSION_NUM >= 160000
#error "the sanitized build knows only the memory contexts of PostgreSQL 15"
#endif

/* No chunk of the server's has this size. */
#define OUR_MARK SIZE_MAX

#define BUCKETS 4093

typedef struct Chunk
{
	dlist_node node;
	Size size;
	Size padding; /* keeps malloc's alignment */

	/* These two lie where an AllocSet's chunk has its size and its context. */
	Size mark;
	MemoryContext context;
} Chunk;

/* The chunks of one context, whose own struct has no room for them. */
typedef struct Owner
{
	struct Owner *next;
	MemoryContext context;
	dlist_head chunks;
} Owner;

static Owner *owners[BUCKETS];
static MemoryContextMethods original;

/* The link to a context's entry, or the null one at which that would go. */
static Owner **
find_owner(MemoryContext context)
{
	Owner **link = &owners[(uintptr_t) context % BUCKETS];

	while (*link != NULL && (*link)->context != context)
		link = &(*link)->next;
	return link;
}

/* NULL for a chunk that is older than we are. */
static Chunk *
chunk_of(void *pointer)
{
	Chunk *chunk = (Chunk *) pointer - 1;

	return chunk->mark == OUR_MARK ? chunk : NULL;
}

static void *
allocate(MemoryContext context, Size size)
{
	Owner **link = find_owner(context);
	Chunk *chunk;

	if (*link == NULL)
	{
		if ((*link = calloc(1, sizeof(Owner))) == NULL)
			return NULL;
		(*link)->context = context;
		dlist_init(&(*link)->chunks);
	}
	if ((chunk = malloc(sizeof(Chunk) + size)) == NULL)
		return NULL;

	*chunk = (Chunk){.size = size, .mark = OUR_MARK, .context = context};
	dlist_push_head(&(*link)->chunks, &chunk->node);
	context->mem_allocated += sizeof(Chunk) + size;
	__asan_poison_memory_region(chunk, sizeof(Chunk));
	return chunk + 1;
}

static void
release(MemoryContext context, void *pointer)
{
	Chunk *chunk = chunk_of(pointer);
	dlist_node node;

	if (chunk == NULL)
	{
		original.free_p(context, pointer);
		return;
	}

	/* A second pfree must be reported before its stale links are followed. */
	node = chunk->node;
	context->mem_allocated -= sizeof(Chunk) + chunk->size;
	free(chunk);
	dlist_delete(&node);
}

/* Always moves the chunk, which exposes any pointer to the old one. */
static void *
resize(MemoryContext context, void *pointer, Size size)
{
	Chunk *chunk = chunk_of(pointer);
	void *moved;

	if (chunk == NULL)
		return original.realloc(context, pointer, size);
	if ((moved = allocate(context, size)) == NULL)
		return NULL;
	memcpy(moved, pointer, Min(size, chunk->size));
	release(context, pointer);
	return moved;
}

static void
release_all(MemoryContext context)
{
	Owner **link = find_owner(context);
	Owner *owner = *link;
	dlist_mutable_iter iter;

	if (owner == NULL)
		return;
	dlist_foreach_modify(iter, &owner->chunks)
	{
		release(context, dlist_container(Chunk, node, iter.cur) + 1);
	}
	*link = owner->next;
	free(owner);
}

static void
reset(MemoryContext context)
{
	release_all(context);
	original.reset(context);
}

static void
delete_context(MemoryContext context)
{
	release_all(context);
	original.delete_context(context);
}

static Size
chunk_space(MemoryContext context, void *pointer)
{
	Chunk *chunk = chunk_of(pointer);

	return chunk ? sizeof(Chunk) + chunk->size
				 : original.get_chunk_space(context, pointer);
}

/* A run in which the sanitizer is blind would pass, so make sure that it is not. */
static void
check_chunks_are_guarded(void)
{
	char *copy = pstrdup("four");
	bool guarded = !__asan_address_is_poisoned(copy + 4) &&
				   __asan_address_is_poisoned(copy + 5) &&
				   __asan_address_is_poisoned(copy - 1);

	pfree(copy);
	if (!guarded || !__asan_address_is_poisoned(copy))
		elog(FATAL, "AddressSanitizer does not see the bounds of chunks");
}

__attribute__((constructor)) static void
replace_methods(void)
{
	MemoryContextMethods *methods =
		unconstify(MemoryContextMethods *, TopMemoryContext->methods);
	char *page = (char *) methods - (uintptr_t) methods % sysconf(_SC_PAGESIZE);

	if (mprotect(page, (char *) (methods + 1) - page, PROT_READ | PROT_WRITE) != 0)
		elog(FATAL, "could not replace the methods of memory contexts: %m");

	original = *methods;
	methods->alloc = allocate;
	methods->free_p = release;
	methods->realloc = resize;
	methods->reset = reset;
	methods->delete_context = delete_context;
	methods->get_chunk_space = chunk_space;
	check_chunks_are_guarded();
}
