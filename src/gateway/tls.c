/*
 * tls.c
 *		The server's certificate, and the role that a client's names.
 */
#include <errno.h>
#include <gnutls/x509.h>
#include <stdio.h>

#include "gateway/net.h"

GatewayTlsFiles gateway_tls_files;

static gnutls_certificate_credentials_t credentials;
static gnutls_priority_t priorities;

static void
load_file(const char *path, gnutls_datum_t *contents)
{
	if (gnutls_load_file(path, contents) != 0)
		gateway_fatal("could not read \"%s\": %s", path, strerror(errno));
}

void
gateway_tls_init(void)
{
	const GatewayOptions *options = &gateway_options;
	GatewayTlsFiles *files = &gateway_tls_files;
	int status;

	if (options->tls_certificate == NULL)
		return;
	if (gnutls_certificate_allocate_credentials(&credentials) != 0 ||
		gnutls_priority_init(&priorities, GATEWAY_TLS_PRIORITIES, NULL) != 0)
		gateway_fatal("could not set up TLS");

	load_file(options->tls_certificate, &files->certificate);
	load_file(options->tls_key, &files->key);
	status = gnutls_certificate_set_x509_key_mem(credentials, &files->certificate,
												 &files->key, GNUTLS_X509_FMT_PEM);
	if (status < 0)
		gateway_fatal("could not use certificate \"%s\" with key \"%s\": %s",
					  options->tls_certificate, options->tls_key,
					  gnutls_strerror(status));

	if (options->tls_client_ca == NULL)
		return;
	load_file(options->tls_client_ca, &files->client_ca);
	if (gnutls_certificate_set_x509_trust_mem(credentials, &files->client_ca,
											  GNUTLS_X509_FMT_PEM) <= 0)
		gateway_fatal("\"%s\" holds no PEM certificate", options->tls_client_ca);
}

/* NULL if TLS is not in use. */
gnutls_session_t
gateway_tls_session(int fd)
{
	gnutls_session_t session;

	if (credentials == NULL)
		return NULL;
	if (gnutls_init(&session, GNUTLS_SERVER | GNUTLS_NONBLOCK) != 0 ||
		gnutls_priority_set(session, priorities) != 0 ||
		gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, credentials) != 0)
		gateway_fatal("could not create a TLS session");
	if (gateway_options.tls_client_ca != NULL)
		gnutls_certificate_server_set_request(session, GNUTLS_CERT_REQUEST);
	gnutls_transport_set_int(session, fd);
	return session;
}

static int
get_common_name(gnutls_x509_crt_t certificate, unsigned index, char *name, size_t *size)
{
	return gnutls_x509_crt_get_dn_by_oid(certificate, GNUTLS_OID_X520_COMMON_NAME,
										 index, 0, name, size);
}

/* One that is too long, holds a NUL or is one of several could pass for another. */
static bool
read_common_name(const gnutls_datum_t *der, char *role)
{
	gnutls_x509_crt_t certificate;
	size_t length = GATEWAY_ROLE_BYTES;
	size_t other = 0;
	bool found;

	if (gnutls_x509_crt_init(&certificate) != 0)
		return false;
	found = gnutls_x509_crt_import(certificate, der, GNUTLS_X509_FMT_DER) == 0 &&
			get_common_name(certificate, 0, role, &length) == 0 && length > 0 &&
			strlen(role) == length &&
			get_common_name(certificate, 1, NULL, &other) ==
				GNUTLS_E_REQUESTED_DATA_NOT_AVAILABLE;
	gnutls_x509_crt_deinit(certificate);
	return found;
}

/*
 * Sets the role of a connection, in GATEWAY_ROLE_BYTES: its certificate's, else
 * the anonymous one, else the empty string.  Returns NULL, or what is wrong with
 * the certificate.  A bad one never falls back on the anonymous role.
 */
const char *
gateway_identify(gnutls_session_t session, char *role)
{
	gnutls_typed_vdata_st purpose = {GNUTLS_DT_KEY_PURPOSE_OID,
									 (unsigned char *) GNUTLS_KP_TLS_WWW_CLIENT, 0};
	const gnutls_datum_t *chain = NULL;
	unsigned count = 0;
	unsigned faults;

	if (session != NULL && gateway_options.tls_client_ca != NULL)
		chain = gnutls_certificate_get_peers(session, &count);
	if (count == 0)
	{
		snprintf(role, GATEWAY_ROLE_BYTES, "%s",
				 gateway_options.anonymous ? gateway_options.anonymous : "");
		return NULL;
	}

	if (gnutls_certificate_verify_peers(session, &purpose, 1, &faults) != 0)
		return "the client certificate cannot be verified";
	if (faults & (GNUTLS_CERT_EXPIRED | GNUTLS_CERT_NOT_ACTIVATED))
		return "the client certificate has expired, or is not valid yet";
	if (faults != 0)
		return "the client certificate is not trusted";
	if (!read_common_name(&chain[0], role))
		return "the client certificate must have one common name, which is a role's";
	return NULL;
}
