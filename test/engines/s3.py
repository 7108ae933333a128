"""A real S3 server on loopback, and buckets in it."""

import contextlib
import http.client
import socket
import subprocess
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pyarrow import fs

HERE = Path(__file__).parent
ACCESS_KEY = "catalog-test-key"
SECRET_KEY = "catalog/test+secret="


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_ready(address):
    with contextlib.closing(http.client.HTTPConnection(address, timeout=5)) as client:
        try:
            client.request("GET", "/minio/health/cluster")
            return client.getresponse().status == 200
        except OSError:
            return False


@contextlib.contextmanager
def run_s3_server(directory):
    """Runs MinIO, and gives its endpoint."""
    prefix = subprocess.check_output(
        [HERE / "../../tools/conda-env", HERE / "s3-packages.txt"], text=True
    ).strip()
    address = f"127.0.0.1:{free_port()}"
    log = directory / "log"
    with log.open("w") as output:
        server = subprocess.Popen(
            [f"{prefix}/bin/minio", "server", "--address", address, directory / "data"],
            env={
                "HOME": str(directory),
                "MINIO_ROOT_USER": ACCESS_KEY,
                "MINIO_ROOT_PASSWORD": SECRET_KEY,
                "MINIO_DOMAIN": "localhost",
                "MINIO_BROWSER": "off",
                "MINIO_UPDATE": "off",
                "MINIO_API_ODIRECT": "off",
                "_MINIO_DRIVE_SYNC": "off",
            },
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + 120
        while not is_ready(address):
            assert server.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield f"http://{address}"
    finally:
        server.kill()
        server.wait()


class Bucket:
    """A new bucket, filled and inspected through Arrow's client."""

    def __init__(self, endpoint):
        self.name = f"b{uuid.uuid4().hex}"
        self.location = f"s3://{self.name}"
        self.options = {
            "endpoint": endpoint,
            "access_key_id": ACCESS_KEY,
            "secret_access_key": SECRET_KEY,
        }
        self.iceberg_properties = {
            "s3.endpoint": endpoint,
            "s3.region": "us-east-1",
            "s3.access-key-id": ACCESS_KEY,
            "s3.secret-access-key": SECRET_KEY,
        }
        self.files = fs.S3FileSystem(
            endpoint_override=endpoint,
            region="us-east-1",
            access_key=ACCESS_KEY,
            secret_key=SECRET_KEY,
            allow_bucket_creation=True,
        )
        self.files.create_dir(self.name)

    def put(self, key, data=b"x"):
        path = f"{self.name}/{key}"
        with self.files.open_output_stream(path, compression=None) as stream:
            stream.write(data)

    def put_all(self, keys):
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(self.put, keys))

    def get(self, key):
        with self.files.open_input_file(f"{self.name}/{key}") as file:
            return file.read()

    def keys(self):
        found = self.files.get_file_info(fs.FileSelector(self.name, recursive=True))
        return sorted(f.path.removeprefix(f"{self.name}/") for f in found if f.is_file)
