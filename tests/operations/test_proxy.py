"""Behind a real nginx that provides TLS, set up as the manual says."""

import re
import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest
import yaml
from httpx_sse import connect_sse

from tests import books
from tests.servers import free_ports
from tests.support import ADMIN_TOKEN, PATIENCE_S, eventually

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/deployment.md").read_text(encoding="utf-8")
CERTIFICATE = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=bookwarm"


@pytest.fixture
def through_proxy(api, tmp_path):
    with proxied(api, tmp_path) as client:
        yield client


@contextmanager
def proxied(api, tmp_path, proxy_address="127.0.0.1"):
    """A client of an nginx whose requests reach the server from `proxy_address`."""
    if not shutil.which("nginx"):
        pytest.skip("nginx is not installed")
    command = ["openssl", *CERTIFICATE.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    (port,) = free_ports(1)
    location = re.search(r"```nginx\n(.*?)```", MANUAL, re.DOTALL)[1].replace("8000", str(api.base_url.port))
    scratch = "".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (tmp_path / "nginx.conf").write_text(
        f"""daemon off; master_process off; pid nginx.pid; events {{}}
        http {{ access_log off; proxy_bind {proxy_address}; {scratch} server {{
            listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem; {location}
        }} }}"""
    )

    def listens():
        with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
            return True

    trusting = ssl.create_default_context(cafile=tmp_path / "cert.pem")
    with (
        subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx,
        httpx.Client(
            base_url=f"https://127.0.0.1:{port}", verify=trusting, trust_env=False, timeout=PATIENCE_S
        ) as client,
    ):
        try:
            eventually(listens)
            yield client
        finally:
            nginx.kill()


def test_the_cookie_is_secure_large_uploads_pass_and_answers_stream(api, through_proxy, gate):
    assert "secure" not in api.post("/v1/session", json={"token": ADMIN_TOKEN}).headers["set-cookie"].lower()
    signed_in = through_proxy.post("/v1/session", json={"token": ADMIN_TOKEN})
    assert {"Secure", "HttpOnly", "SameSite=strict"} <= set(signed_in.headers["set-cookie"].split("; "))
    assert through_proxy.get(api.base_url.join("/v1/books")).status_code == 401, "it is not sent in the clear"

    through_proxy.headers["X-CSRF-Token"] = signed_in.json()["csrf_token"]
    large = books.SMALL + b"\n%" + bytes(2_000_000) + b"\n%%EOF\n"
    book = through_proxy.post("/v1/books", files={"file": ("book.pdf", large)}).raise_for_status().json()
    api.warm(api.settled(book["id"]))

    gate.hold()
    question = {"question": books.question(2), "stream": True, "max_tokens": 4}
    with connect_sse(through_proxy, "POST", f"/v1/books/{book['id']}/ask", json=question) as source:
        events = (event.event for event in source.iter_sse())
        assert [next(events), next(events)] == ["route", "evidence"], "they come before the model has run"
        gate.release()
        assert list(events)[-1] == "done"


def test_under_compose_the_host_s_proxy_is_trusted_and_no_other_container_is(serve, tmp_path, monkeypatch):
    """Docker passes on the host's requests from the network's gateway. Here the network is on loopback."""
    compose = yaml.safe_load(re.sub(r"\$\{NETWORK:-[\d.]+}", "127.0.9", (ROOT / "compose.yaml").read_text()))
    monkeypatch.setenv(
        "FORWARDED_ALLOW_IPS", compose["services"]["api"]["environment"]["FORWARDED_ALLOW_IPS"]
    )
    api, (network,) = serve(), compose["networks"]["default"]["ipam"]["config"]

    def sign_in(client, address, **credentials):
        transport = httpx.HTTPTransport(verify=False, local_address=address)
        with httpx.Client(transport=transport, base_url=client.base_url, trust_env=False) as browser:
            return browser.post("/v1/session", json=credentials, headers={"X-Forwarded-Proto": "https"})

    with proxied(api, tmp_path, network["gateway"]) as proxy:
        assert "Secure" in sign_in(proxy, "127.0.0.2", token=ADMIN_TOKEN).headers["set-cookie"]
        guesses = [sign_in(proxy, "127.0.0.2", name="Ada", password="?").status_code for _ in range(11)]
        assert guesses[-2:] == [401, 429]
        assert sign_in(proxy, "127.0.0.3", name="Ada", password="?").status_code == 401
    assert "Secure" not in sign_in(api, "127.0.9.2", token=ADMIN_TOKEN).headers["set-cookie"]
