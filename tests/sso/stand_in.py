"""An OpenID Connect provider and an LTI 1.3 platform on loopback, written from their specifications."""

import html
import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP = "https://purl.imsglobal.org/spec/lti-dl/claim/"
ROLE = "http://purl.imsglobal.org/vocab/lis/v2/"
CLIENT_ID = "bookwarm"
KEY = RSAKey.generate_key(2048, {"kid": "one"})


class School(BaseHTTPRequestHandler):
    """It vouches for whoever its server's `claims` describe."""

    def do_GET(self):
        school, address = self.server, urlsplit(self.path)
        asked = dict(parse_qsl(address.query))
        if address.path == "/.well-known/openid-configuration":
            endpoints = {"authorization_endpoint": "authorize", "token_endpoint": "token", "jwks_uri": "keys"}
            addresses = {name: f"{school.url}/{path}" for name, path in endpoints.items()}
            self._send(json.dumps({"issuer": school.url} | addresses | school.metadata))
        elif address.path == "/userinfo" and self.headers["Authorization"] == "Bearer a":
            self._send(json.dumps({"sub": "1", "groups": ["staff"]}))
        elif address.path == "/keys":
            self._send(json.dumps({"keys": [KEY.as_dict(private=False)]}))
        elif address.path == "/course":
            self._send(f'<iframe title="Tool" src="{html.escape(asked["tool"])}"></iframe>', "text/html")
        elif asked.get("response_type") == "code":
            school.nonce, school.asked = asked["nonce"], asked
            fields = {"state": asked["state"]} | (school.error or {"code": "granted"})
            self._send("", status=302, Location=f"{asked['redirect_uri']}?{urlencode(fields)}")
        elif asked.get("response_mode") == "form_post":
            fields = {"state": asked["state"]} | (
                school.error or {"id_token": school.id_token(asked["nonce"])}
            )
            inputs = "".join(f'<input name="{name}" value="{value}">' for name, value in fields.items())
            form = f'<form method="post" action="{asked["redirect_uri"]}">{inputs}</form>'
            self._send(f"{form}<script>document.forms[0].submit()</script>", "text/html")
        else:
            self._send("", status=404)

    def do_POST(self):
        self.server.posted = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.server.authorization = self.headers["Authorization"]
        if self.server.refusal:
            status, problem = self.server.refusal
            self._send(json.dumps(problem), status=status)
        elif self.path == "/token":
            granted = {
                "access_token": "a",
                "token_type": "Bearer",
                "id_token": self.server.id_token(self.server.nonce),
            }
            self._send(json.dumps(granted))
        else:
            self._send("Link added", "text/html")

    def _send(self, body, kind="application/json", status=200, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": kind, "Content-Length": len(body.encode()), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), School)
        # To a browser this is another site than 127.0.0.1, as a real platform is.
        self.url, self.claims, self.key = f"http://localhost:{self.server_port}", {}, KEY
        self.platform = "https://platform.example"
        self.metadata, self.refusal, self.error = {}, None, None

    @property
    def settings(self):
        return {
            "oidc_issuer": self.url,
            "oidc_client_id": CLIENT_ID,
            "oidc_client_secret": "shared-secret",
            "lti_issuer": self.platform,
            "lti_client_id": CLIENT_ID,
            "lti_deployments": "1, 2",
            "lti_auth_url": f"{self.url}/authorize",
            "lti_keys_url": f"{self.url}/keys",
        }

    @property
    def login(self):
        return "/v1/lti/login?" + urlencode(
            {"iss": self.platform, "login_hint": "someone", "target_link_uri": "/"}
        )

    def id_token(self, nonce):
        now = int(time.time())
        claims = {"iss": self.url, "aud": CLIENT_ID, "sub": "1", "iat": now, "exp": now + 60, "nonce": nonce}
        return jwt.encode({"alg": "RS256", "kid": "one"}, claims | self.claims, self.key)

    def launching(self, name, role="membership#Learner", email=None, **more):
        self.claims = {
            "iss": self.platform,
            "sub": name,
            "name": name,
            "email": email,
            f"{LTI}message_type": "LtiResourceLinkRequest",
            f"{LTI}version": "1.3.0",
            f"{LTI}deployment_id": "2",
            f"{LTI}roles": [ROLE + role],
            f"{LTI}context": {"id": 9, "title": "Year 9"},
            f"{LTI}resource_link": {"id": "link"},
        } | {LTI + claim: value for claim, value in more.items()}

    def linking(self, name, role="membership#Instructor"):
        self.launching(name, role, message_type="LtiDeepLinkingRequest")
        asked = {
            "deep_link_return_url": f"{self.url}/linked",
            "accept_types": ["ltiResourceLink"],
            "data": "kept",
        }
        self.claims[f"{DEEP}deep_linking_settings"] = asked


@contextmanager
def started():
    with Server() as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()
