"""A server whose decoder is still being downloaded."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from bookwarm import wiring
from tests.mock_hub import mock_hub
from tests.support import PATIENCE_S, Api

DECODER = "acme/tutor"


@contextmanager
def starting(settings, cache_folder, prepare=lambda hub: None):
    """An admin's client. Its `hub` holds the decoder's download half way, until `finish()` is called."""
    listener, named = wiring.bind("127.0.0.1", 0), settings.model_copy(update={"model": DECODER})
    with (
        mock_hub({DECODER: settings.model}, cache_folder) as hub,
        wiring.listening(named, listener) as server,
        ThreadPoolExecutor(1) as thread,
        Api(wiring.url_of(listener)) as api,
    ):
        hub.held_model = DECODER
        prepare(hub)
        server.core.accounts.ensure_admin_token(settings.admin_token_text)
        ready = thread.submit(server.get_ready, patient=True)

        def finish():
            hub.cut_after_bytes = None
            hub.go_on.set()
            api.services = ready.result(PATIENCE_S)

        api.hub, api.core, api.finish = hub, server.core, finish
        try:
            yield api
        finally:
            finish()
