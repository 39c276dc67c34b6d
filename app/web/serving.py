"""Serve the pages and their files, under a policy that lets no other code run in them."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse, HTMLResponse
from jinja2 import Environment, FileSystemLoader
from starlette.middleware.gzip import GZipMiddleware
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

STATIC = Path(__file__).parent / "static"
_TEMPLATES = Environment(loader=FileSystemLoader(STATIC.with_name("templates")), autoescape=True)

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; font-src 'self'; "
    "connect-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
# With trusted types the browser refuses to parse any string as HTML, so text cannot become markup by mistake.
_APP_POLICY = f"{_POLICY}; require-trusted-types-for 'script'; trusted-types pdf-worker"
# A worker is governed by the policy on its own file. That of pdf.js decodes scans in WebAssembly.
_FILE_POLICY = "default-src 'none'; script-src 'wasm-unsafe-eval'; connect-src 'self'; frame-ancestors 'none'"
# Browsers refuse a module of any other type, and the system's table may lack these or have them wrong.
_MEDIA_TYPES = {".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm"}


def install(app: FastAPI) -> None:
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)

    @app.get("/", include_in_schema=False)
    def pages() -> FileResponse:
        return FileResponse(STATIC / "index.html", headers=_headers(_APP_POLICY))

    @app.get("/docs", include_in_schema=False)
    def api_reference() -> FileResponse:
        return FileResponse(STATIC / "docs.html", headers=_headers(_POLICY))

    app.mount("/static", GZipMiddleware(_Files(directory=STATIC), compresslevel=5), name="static")


def plain_page(template: str, status: int = 200, posts_to: str = "'none'", **values: object) -> HTMLResponse:
    """One without scripts, for a step of signing in. It may be framed, as a learning platform needs."""
    policy = f"default-src 'none'; style-src 'self'; img-src 'self'; font-src 'self'; form-action {posts_to}"
    headers = _headers(policy) | {"Cache-Control": "no-store"}
    return HTMLResponse(_TEMPLATES.get_template(template).render(values), status, headers)


class _Files(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_headers(_FILE_POLICY))
        return response


def _headers(policy: str) -> dict[str, str]:
    # File names carry no version, so a browser must ask each time, or it would mix two releases.
    return {"Content-Security-Policy": policy, "Cache-Control": "no-cache", "Referrer-Policy": "same-origin"}
