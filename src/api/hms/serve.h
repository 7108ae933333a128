/*
 * serve.h
 *		Answering a call of the metastore's protocol for a caller in this backend.
 */
#ifndef CATALOG_HMS_SERVE_H
#define CATALOG_HMS_SERVE_H

#include "api/hms/hms.h"

typedef struct HmsExchange HmsExchange;

extern HmsExchange *catalog_hms_answer(Bytes request);
extern bool catalog_hms_read_answer(HmsExchange *exchange, StringInfo reply);

#endif /* CATALOG_HMS_SERVE_H */
