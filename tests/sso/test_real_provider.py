"""Against Glewlwyd, an OpenID Connect server that Debian packages."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing, suppress
from pathlib import Path

import httpx
import pytest

from tests.servers import free_ports
from tests.sso.stand_in import KEY
from tests.support import Api, eventually

SCHEMA = Path("/usr/share/dbconfig-common/data/glewlwyd/install/sqlite3")
MODULES = {"user": "user", "client": "client", "user_auth_scheme": "scheme", "plugin": "plugin"}
PLUGIN = {
    "jwt-type": "rsa",
    "jwt-key-size": "256",
    "key": KEY.as_pem(private=True).decode(),
    "cert": KEY.as_pem(private=False).decode(),
    "auth-type-code-enabled": True,
    "access-token-duration": 600,
    "pkce-allowed": True,
    "pkce-required": True,
    "name-claim": "mandatory",
    "email-claim": "mandatory",
}


@pytest.fixture
def provider(tmp_path):
    """A client of a new one, signed in as the admin that its schema makes."""
    if not (shutil.which("glewlwyd") and SCHEMA.exists()):
        pytest.skip("Debian's glewlwyd is not installed")
    (port,) = free_ports(1)
    with closing(sqlite3.connect(tmp_path / "provider.db")) as database:
        database.executescript(SCHEMA.read_text())
    settings = {"port": port, "bind_address": "127.0.0.1", "external_url": f"http://127.0.0.1:{port}"}
    settings |= {"api_prefix": "api", "login_url": "login.html", "cookie_secure": 0, "log_mode": "console"}
    settings |= {f"{kind}_module_path": f"/usr/lib/glewlwyd/{folder}" for kind, folder in MODULES.items()}
    lines = [f"{name} = {json.dumps(value)};" for name, value in settings.items()]
    lines.append(f'database = {{ type = "sqlite3"; path = "{tmp_path / "provider.db"}"; }};')
    (tmp_path / "provider.conf").write_text("\n".join(lines))

    def signed_in():
        with suppress(httpx.TransportError):
            return client.post("/api/auth/", json={"username": "admin", "password": "password"}).is_success

    command = ["glewlwyd", "--config-file", tmp_path / "provider.conf"]
    with subprocess.Popen(command) as process, Api(settings["external_url"], None) as client:
        try:
            eventually(signed_in, 20)
            yield client
        finally:
            process.kill()


def test_a_learner_of_the_school_s_domain_signs_in_through_a_real_provider(provider, serve):
    issuer = str(provider.base_url.join("/api/oidc"))
    api = serve(
        oidc_issuer=issuer,
        oidc_client_id="bookwarm",
        oidc_client_secret="shared",
        oidc_scopes="openid",
        oidc_teacher_group="staff",
        oidc_allowed_domains="school.example",
        oidc_trust_email=True,
    )
    client = {
        "client_id": "bookwarm",
        "client_secret": "shared",
        "confidential": True,
        "redirect_uri": [str(api.base_url.join("/v1/oidc/callback"))],
        "authorization_type": ["code"],
        "token_endpoint_auth_method": ["client_secret_basic"],
    }
    person = {"username": "one", "password": "long enough"}
    for path, body in {
        "mod/plugin": {"module": "oidc", "name": "oidc", "parameters": PLUGIN | {"iss": issuer}},
        "client": client,
        "user": person | {"name": "Learner Ünë", "email": "one@school.example", "scope": ["openid"]},
        "auth": person,
    }.items():
        provider.post(f"/api/{path}/", json=body).raise_for_status()
    provider.put("/api/auth/grant/bookwarm", json={"scope": "openid"}).raise_for_status()

    with Api(api.base_url, None) as browser:
        # Its sign-in page adds the last parameter once the person has agreed.
        asked = browser.get("/v1/oidc/login").headers["Location"] + "&g_continue"
        back = browser.get(provider.get(asked).headers["Location"])
        assert back.status_code == 303, back.text
        assert browser.json("/v1/session")["user"]["name"] == "Learner Ünë"
