"""Real PostgreSQL and S3 servers, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import fsspec
import httpx
import psycopg
import pytest

from tests.support import eventually


def free_ports(how_many):
    sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(how_many)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


class Postgresql:
    def __init__(self, programs, folder):
        self._programs, self._folder = programs, folder
        self._user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
        self._names = (f"library{n}" for n in count())
        (self._port,) = free_ports(1)

    @classmethod
    @contextmanager
    def started(cls):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        if not (initdb := debian[-1] if debian else shutil.which("initdb")):
            pytest.skip("PostgreSQL is not installed")
        with tempfile.TemporaryDirectory() as folder:
            server = cls(Path(initdb).parent, folder)
            if server._user:
                shutil.chown(folder, server._user)
            server._run(
                "initdb", "--no-sync", "--auth=trust", "-U", "bookwarm", "-E", "UTF8", "--locale=C.UTF-8"
            )
            server.start()
            try:
                yield server
            finally:
                server.stop("immediate")

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k '' -c fsync=off -c timezone=Asia/Kolkata"
        self._run("pg_ctl", "start", "-o", options, "-l", f"{self._folder}/log")

    def stop(self, mode="fast"):
        self._run("pg_ctl", "stop", "-m", mode)

    def new_database(self):
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {(name := next(self._names))}")
        return self._url(name)

    def _url(self, name):
        return f"postgresql://bookwarm:unshown@127.0.0.1:{self._port}/{name}"

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", self._folder, *arguments]
        done = subprocess.run(command, user=self._user, cwd=self._folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr


class S3:
    """SeaweedFS. While it runs, the AWS_* variables name it, so that nothing looks elsewhere for keys."""

    def __init__(self, command, folder, endpoint):
        self._command, self._folder, self._endpoint = command, folder, endpoint
        self._prefixes = (f"s3://books/library{n}" for n in count())

    def new_store(self):
        return next(self._prefixes)

    @classmethod
    @contextmanager
    def started(cls, folder):
        if not shutil.which("weed"):
            pytest.skip("The tests of S3 need SeaweedFS's `weed` on PATH.")
        names = [
            f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")
        ]
        ports = dict(zip(names, free_ports(len(names)), strict=True))
        command = [
            *("weed", "server", "-s3", f"-dir={folder}", "-ip=127.0.0.1", "-ip.bind=127.0.0.1"),
            *("-master.volumeSizeLimitMB=64", "-master.peers=none", "-master.telemetry=false"),
            *("-volume.max=16", "-volume.minFreeSpace=0", "-s3.port.iceberg=0"),
            *(f"-{name}={port}" for name, port in ports.items()),
        ]
        endpoint = f"http://127.0.0.1:{ports['s3.port']}"
        variables = {
            "AWS_ENDPOINT_URL": endpoint,
            "AWS_ACCESS_KEY_ID": "bookwarm",
            "AWS_SECRET_ACCESS_KEY": "not-a-secret",
            "AWS_EC2_METADATA_DISABLED": "true",
            "NO_PROXY": "127.0.0.1",
            "no_proxy": "127.0.0.1",
        }
        server = cls(command, folder, endpoint)
        with pytest.MonkeyPatch.context() as patch:
            for name, value in variables.items():
                patch.setenv(name, value)
            try:
                server._start()
                fsspec.filesystem("s3").mkdir("books")
                yield server
            finally:
                server._kill()

    @contextmanager
    def down(self):
        self._kill()
        try:
            yield
        finally:
            self._start()

    def _start(self):
        with (self._folder / "log").open("a") as log:
            self._process = subprocess.Popen(self._command, cwd=self._folder, stdout=log, stderr=log)
        eventually(lambda: _answers(self._endpoint) or self._process.poll() is not None)
        assert self._process.poll() is None, (self._folder / "log").read_text()

    def _kill(self):
        self._process.kill()
        self._process.wait()


def _answers(url):
    with suppress(httpx.TransportError):
        return httpx.get(url, trust_env=False)
    return None
