/*
 * kept_reply.h
 *		Replies that are kept, so that a request sent twice is carried out once.
 */
#ifndef CATALOG_KEPT_REPLY_H
#define CATALOG_KEPT_REPLY_H

/* For how long clients are told that they may send a request again. */
#define CATALOG_REPLY_LIFETIME_MINUTES 30

typedef struct CatalogKeptReply
{
	int status; /* 0 if there is none yet */
	char *body; /* or NULL */
	bool is_of_another_request;

	/* Private to kept_reply.c. */
	Datum key_hash;
	Datum request_hash;
} CatalogKeptReply;

extern CatalogKeptReply catalog_reply_claim(const char *key, const char *request);
extern void catalog_reply_keep(const CatalogKeptReply *reply);
extern bool catalog_replies_forget_old(void);

#endif /* CATALOG_KEPT_REPLY_H */
