"""Loopback servers that answer, and fail, as each real one is documented to."""

import base64
import io
import json
import threading
from collections import deque
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import torch

from tests.decoders.model import Model, tokenise
from tests.support import PATIENCE_S


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._serve(None)

    def do_POST(self):
        self._serve(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

    def _serve(self, body):
        status, content, *headers = self.server.stand_in.respond(self.path, body, self.headers)
        if status is None:
            return
        with suppress(ConnectionError):
            self.send_response(status)
            for header in headers:
                self.send_header(*header)
            self.end_headers()
            for line in [json.dumps(content)] if isinstance(content, dict) else content:
                self.wfile.write(line.encode())
            return
        self.server.stand_in.left.set()

    def log_message(self, *_):
        pass


class OpenAi:
    """`faults` are played on the coming replies, one each: busy, error, stop, hang, endless or a response.

    A response whose status is None closes the connection unanswered. `ends_with` replaces finish reasons.
    """

    kind = "openai"
    counts = False
    unknown_fields = ("max_tokens", "chat_template_kwargs", "priority")
    chat_route = "/v1/chat/completions"
    ends_with = None

    def __init__(self, key=None, port=0, **model):
        self.model, self.key = Model(**model), key
        self.faults, self.requests, self.chats = deque(), [], []
        self.left, self._closing = threading.Event(), threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", port), _Handler)
        self._http.stand_in = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self._closing.set()
        self._http.shutdown()
        self._http.server_close()

    def respond(self, route, body, headers):
        self.requests.append(route)
        if self.key and (given := self.key_in(headers)) != self.key:
            return 401, self.error(f"Incorrect API key provided: {given}")
        if route == self.chat_route and body["messages"]:
            return self._chat(body)
        return self.other_route(route, body) or (404, self.error("Not found"))

    def key_in(self, headers):
        return headers.get("Authorization", "").removeprefix("Bearer ")

    def other_route(self, route, body):
        if route == "/v1/models":
            return 200, {"data": [{"id": self.model.name, **self.listing()}]}
        if route == "/tokenize" and self.counts:
            return 200, {"count": len(tokenise(body["prompt"]))}
        return None

    def listing(self):
        return {"owned_by": "system"}

    def error(self, message, **more):
        return {"error": {"message": message, **more}}

    def too_long(self, tokens):
        message = (
            f"This model's maximum context length is {self.model.limit} tokens. However, you sent {tokens}."
        )
        return self.error(message, code="context_length_exceeded")

    def busy(self):
        return 429, self.error("Rate limit reached"), ("retry-after-ms", "20")

    def objection(self, body):
        for name in self.unknown_fields:
            if name in body:
                cure = " Use 'max_completion_tokens' instead." * (name == "max_tokens")
                return self.error(f"Unsupported parameter: '{name}'.{cure}")
        return None

    def prompt(self, body):
        tokens = []
        for message in body["messages"]:
            parts = message["content"]
            parts = [{"type": "text", "text": parts}] if isinstance(parts, str) else parts
            tokens += ["<start>", message["role"], *(t for part in parts for t in self.part(part)), "<end>"]
        return tokens

    def part(self, part):
        return tokenise(part["text"]) if part["type"] == "text" else ["<picture>"]

    def max_tokens(self, body):
        return body.get("max_tokens") or body["max_completion_tokens"]

    def line(self, event):
        return f": ping\n\ndata: {json.dumps(event, ensure_ascii=False)}\n\n"

    def opening(self, reply):
        return [
            {"choices": [{"delta": {"role": "assistant"}}]},
            {"choices": [{"delta": {"reasoning": "Hmm."}}]},
        ]

    def piece(self, text):
        return {"choices": [{"delta": {"content": text}, "finish_reason": None}]}

    def ending(self, reply, body):
        usage = {
            "prompt_tokens": reply.prompt_tokens,
            "completion_tokens": len(reply.pieces),
            "prompt_tokens_details": {"cached_tokens": reply.cached_tokens},
        }
        told = [{"choices": [], "usage": usage}] * bool(body.get("stream_options"))
        return [{"choices": [{"delta": {}, "finish_reason": self.ends_with or reply.finish}]}, *told]

    def _chat(self, body):
        if objection := self.objection(body):
            return 400, objection
        self.chats.append(body)
        fault = self.faults.popleft() if self.faults else None
        if fault == "busy" or isinstance(fault, tuple):
            return self.busy() if fault == "busy" else fault
        tokens = self.prompt(body)
        if (reply := self.model.run(tokens, self.max_tokens(body))) is None:
            return 400, self.too_long(len(tokens))
        return 200, map(self.line, self._events(reply, body, fault))

    def _events(self, reply, body, fault):
        yield from self.opening(reply)
        yield from map(self.piece, reply.pieces[: 1 if fault else None])
        if fault == "error":
            yield self.error("The engine died")
        elif fault == "hang":
            self._closing.wait(PATIENCE_S)
        while fault == "endless" and not self._closing.wait(0.01):
            yield self.piece(" more")
        if not fault:
            yield from self.ending(reply, body)


class Vllm(OpenAi):
    kind = "vllm"
    counts = True
    unknown_fields = ()
    takes_embeddings = False
    embedded_parts = ()

    def listing(self):
        return {"owned_by": "vllm", "max_model_len": self.model.advertised}

    def too_long(self, tokens):
        limit = self.model.limit
        message = (
            f"This model's maximum context length is {limit} tokens. Your prompt has at least {limit + 1}."
        )
        return self.error(message, type="BadRequestError", code=400)

    def busy(self):
        return 503, self.error("Too many queued requests", code=503)

    def objection(self, body):
        if body.get("priority"):
            return self.error("Got priority 10 but priority scheduling is not enabled.")
        if '"prompt_embeds"' in json.dumps(body) and not self.takes_embeddings:
            return self.error("You must set `--enable-prompt-embeds` to input `prompt_embeds`.")
        return None

    def part(self, part):
        if part["type"] == "text":
            return super().part(part)
        embeds = torch.load(io.BytesIO(base64.b64decode(part["data"])), weights_only=True)
        self.embedded_parts += (embeds,)
        return [row.numpy().tobytes().hex() for row in embeds]


class Sglang(OpenAi):
    kind = "sglang"
    counts = True
    unknown_fields = ()
    radix_cache = True

    def listing(self):
        return {"owned_by": "sglang", "max_model_len": self.model.advertised}

    def error(self, message, **more):
        return {"object": "error", "message": message, "type": "BadRequestError", "code": 400}

    def too_long(self, tokens):
        return self.error(
            f"Input length ({tokens} tokens) exceeds the maximum allowed length ({self.model.limit} tokens)."
        )

    def busy(self):
        return 503, self.error("The request queue is full.")

    def other_route(self, route, body):
        if route == "/server_info":
            return 200, {"max_req_input_len": self.model.limit, "disable_radix_cache": not self.radix_cache}
        if route != "/generate":
            return super().other_route(route, body)
        if self.radix_cache:
            return 400, self.error("input_embeds is provided while disable_radix_cache is False.")
        self.embeds = torch.tensor(body["input_embeds"])
        if len(self.embeds) >= self.model.limit:
            return 200, [self.line(self.too_long(len(self.embeds)))]
        info, pieces = {"prompt_tokens": len(self.embeds), "cached_tokens": 0}, self.model.answer
        events = [{"text": "".join(pieces[:n]), "meta_info": info} for n in range(1, len(pieces))]
        last = {"text": "".join(pieces), "meta_info": info | {"finish_reason": {"type": "stop"}}}
        return 200, [*map(self.line, [*events, last]), "data: [DONE]\n\n"]


class LlamaCpp(OpenAi):
    kind = "llama.cpp"
    counts = True
    unknown_fields = ()

    def listing(self):
        return {"owned_by": "llamacpp", "meta": {"n_ctx_train": self.model.advertised}}

    def too_long(self, tokens):
        sizes = {"n_prompt_tokens": tokens, "n_ctx": self.model.limit}
        return self.error(
            "request exceeds the available context size", type="exceed_context_size_error", **sizes
        )

    def busy(self):
        return 500, self.error("Context size has been exceeded.", code=500)

    def other_route(self, route, body):
        if route == "/props":
            return 200, {"default_generation_settings": {"n_ctx": self.model.limit}}
        if route == "/tokenize":
            return 200, {"tokens": [0] * len(tokenise(body["content"]))}
        return super().other_route(route, body)


class Ollama(OpenAi):
    kind = "ollama"
    unknown_fields = ()
    chat_route = "/api/chat"
    loaded = False

    def error(self, message, **more):
        return {"error": message}

    def too_long(self, tokens):
        return self.error("the prompt is longer than the context length")

    def busy(self):
        return 503, self.error("server busy, please try again.")

    def other_route(self, route, body):
        self.loaded |= route == self.chat_route
        running = [{"name": self.model.name, "context_length": self.model.limit}] * self.loaded
        known = {
            "/api/ps": {"models": running},
            "/api/show": {"model_info": {"llama.context_length": self.model.advertised}},
            self.chat_route: {"done": True, "done_reason": "load"},
        }
        return (200, known[route]) if route in known else super().other_route(route, body)

    def objection(self, body):
        self.model.cuts_to = None if body.get("truncate") is False else 0.5

    def max_tokens(self, body):
        return body["options"]["num_predict"]

    def line(self, event):
        return json.dumps(event, ensure_ascii=False) + "\n"

    def opening(self, reply):
        return [{"message": {"content": "", "thinking": "Hmm."}, "done": False}]

    def piece(self, text):
        return {"message": {"content": text}, "done": False}

    def ending(self, reply, body):
        counts = {"prompt_eval_count": reply.prompt_tokens, "prompt_eval_cached_count": reply.cached_tokens}
        return [{"done": True, "done_reason": reply.finish, "eval_count": len(reply.pieces), **counts}]


class OpenRouter(OpenAi):
    kind = "openrouter"
    unknown_fields = ()

    def listing(self):
        return {"context_length": self.model.advertised, "top_provider": {}}

    def too_long(self, tokens):
        message = f"This endpoint's maximum context length is {self.model.limit} tokens."
        return self.error(message, code=400, metadata={"error_type": "context_length_exceeded"})

    def objection(self, body):
        compresses = {"id": "context-compression", "enabled": False} not in body.get("plugins", [])
        self.model.cuts_to = 0.9 if compresses else None
        if "cache_control" not in json.dumps(body):
            self.model.evict()
        if (tokens := body["max_tokens"]) < 16:
            return self.passed_on(
                f"Invalid 'max_output_tokens': Expected a value >= 16, but got {tokens} instead."
            )
        return None

    def passed_on(self, message):
        raw = json.dumps({"error": {"message": message}})
        return self.error("Provider returned error", code=400, metadata={"raw": raw})


class Anthropic(OpenAi):
    kind = "anthropic"
    chat_route = "/v1/messages"

    def key_in(self, headers):
        return headers.get("anthropic-version") and headers.get("x-api-key")

    def listing(self):
        return {"type": "model", "display_name": "Pretend", "max_input_tokens": self.model.advertised}

    def error(self, message, **more):
        return {"type": "error", "error": {"type": "api_error", "message": message}}

    def too_long(self, tokens):
        return self.error(f"prompt is too long: {tokens} tokens > {self.model.limit} maximum")

    def busy(self):
        return 529, self.error("Overloaded"), ("Retry-After", "0")

    def objection(self, body):
        if "cache_control" not in json.dumps(body):
            self.model.evict()
        roles = {message["role"] for message in body["messages"]}
        return self.error('Unexpected role "system".') if "system" in roles else None

    def prompt(self, body):
        return super().prompt(
            {"messages": [{"role": "system", "content": body["system"]}, *body["messages"]]}
        )

    def line(self, event):
        return f"event: {event['type']}\ndata: {json.dumps(event, ensure_ascii=False)}\n\n"

    def opening(self, reply):
        fresh = reply.prompt_tokens - reply.cached_tokens
        usage = {
            "input_tokens": 1,
            "cache_creation_input_tokens": fresh - 1,
            "cache_read_input_tokens": reply.cached_tokens,
        }
        return [{"type": "message_start", "message": {"usage": usage}}, {"type": "ping"}]

    def piece(self, text):
        return {"type": "content_block_delta", "delta": {"type": "text_delta", "text": text}}

    def ending(self, reply, body):
        delta = {"stop_reason": self.ends_with or ("max_tokens" if reply.finish == "length" else "end_turn")}
        usage = {"output_tokens": len(reply.pieces)}
        return [{"type": "message_delta", "delta": delta, "usage": usage}, {"type": "message_stop"}]


ALL = (OpenAi, Vllm, Sglang, LlamaCpp, Ollama, OpenRouter, Anthropic)
