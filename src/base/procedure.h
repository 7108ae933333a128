/*
 * procedure.h
 *		Procedures that commit as they go.
 */
#ifndef CATALOG_PROCEDURE_H
#define CATALOG_PROCEDURE_H

#include "fmgr.h"

extern bool catalog_procedure_begin(FunctionCallInfo fcinfo);
extern void catalog_procedure_commit(void);
extern void catalog_procedure_end(void);

#endif /* CATALOG_PROCEDURE_H */
