/*
 * catalog.c
 *		The loadable module's entry point.
 */
#include "postgres.h"

#include "fmgr.h"

#include "background.h"
#include "base/settings.h"

PG_MODULE_MAGIC;

PGDLLEXPORT void _PG_init(void); /* NOLINT(bugprone-reserved-identifier) */

void
_PG_init(void)
{
	catalog_define_settings();
	catalog_register_background_worker();
}
