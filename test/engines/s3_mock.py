"""A stand-in for S3 that lists and deletes, keeps count, and misbehaves on request."""

import bisect
import contextlib
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, quote_plus, unquote, urlsplit
from xml.etree import ElementTree


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.server.requests.append(self.headers)
        with contextlib.suppress(ConnectionError):
            (self.server.faults.pop(0) if self.server.faults else Handler.list)(self)

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        keys = {key.text for key in ElementTree.fromstring(body).iter("Key")}
        self.server.deletes.append(len(keys))
        if self.server.batch_faults:
            self.server.batch_faults.pop(0)(self)
        else:
            self.server.remove(keys)
            self.answer(200, "<DeleteResult/>")

    def do_DELETE(self):
        key = unquote(self.path).split("/", 2)[2]
        self.server.deletes.append(1)
        if key in self.server.protected:
            self.answer(403)
        else:
            self.server.remove({key})
            self.answer(204)

    def list(self):
        query = dict(parse_qsl(urlsplit(self.path).query))
        self.answer(200, self.server.page(query))

    def answer(self, status, body="", **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def hang_up(self):
        self.close_connection = True

    def cut_short(self):
        self.answer(200, "<ListBucketResult>", **{"Content-Length": 1000})
        self.hang_up()

    def stall(self):
        self.server.stopping.wait()

    def log_message(self, *arguments):
        pass


class MockS3(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.endpoint = f"http://127.0.0.1:{self.server_port}"
        self.keys = []  # sorted
        self.page_size = 1000
        self.faults = []  # each answers one request, in the place of a listing
        self.requests = []  # the headers of each
        self.deletes = []  # how many keys each request to delete named
        self.batch_faults = []  # each answers one DeleteObjects
        self.protected = set()  # keys that DELETE refuses
        self.stopping = threading.Event()
        self.lock = threading.Lock()

    def remove(self, keys):
        with self.lock:
            self.keys = [key for key in self.keys if key not in keys]

    def entries(self, query):
        """Keys and common prefixes, each with whether it is the latter."""
        prefix = query.get("prefix", "")
        previous = bytes.fromhex(query.get("continuation-token", "")).decode()
        after = previous or query.get("start-after", "")
        start = max(
            bisect.bisect_left(self.keys, prefix), bisect.bisect_right(self.keys, after)
        )
        for key in self.keys[start:]:
            if not key.startswith(prefix):
                break
            end = key.find("/", len(prefix)) + 1 if "delimiter" in query else 0
            entry = key[:end] or key
            if entry != previous:
                yield entry, end > 0
            previous = entry

    def page(self, query):
        parts, last, truncated = [], "", False
        for entry, is_prefix in self.entries(query):
            if truncated := len(parts) == self.page_size:
                break
            last, name = entry, quote_plus(entry, safe="/")
            parts.append(
                f"<CommonPrefixes><Prefix>{name}</Prefix></CommonPrefixes>"
                if is_prefix
                else f"<Contents><Key>{name}</Key><Size>1</Size>"
                "<LastModified>2020-01-01T00:00:00.000Z</LastModified></Contents>"
            )
        return (
            "<ListBucketResult><EncodingType>url</EncodingType>"
            f"<IsTruncated>{str(truncated).lower()}</IsTruncated>"
            f"<NextContinuationToken>{last.encode().hex()}</NextContinuationToken>"
            f"{''.join(parts)}</ListBucketResult>"
        )


@contextlib.contextmanager
def run_mock_s3(certificate=None, key=None):
    with MockS3() as server:
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate, key)
            server.socket = context.wrap_socket(server.socket, server_side=True)
            server.endpoint = server.endpoint.replace("http:", "https:")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.stopping.set()
            server.shutdown()
