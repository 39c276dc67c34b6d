from app.decoders.remote.dating import DATE_VARIABLES
from app.decoders.remote.dialects.base import Call, Description, Dialect, Json, log_prob_wishes
from app.decoders.remote.endpoint import Endpoint


class LlamaCpp(Dialect):
    name = "llama.cpp"
    cache_lifetime_s = None
    may_charge = False
    least_reply_tokens = 1

    def recognises(self, endpoint: Endpoint) -> bool:
        return "default_generation_settings" in endpoint.get(f"{endpoint.root}/props")

    def describe(self, endpoint: Endpoint, wanted: str | None) -> Description:
        entry, props = self.model_entry(endpoint, wanted), endpoint.get(f"{endpoint.root}/props")
        per_slot = props.get("default_generation_settings", {}).get("n_ctx")
        meta, sees = entry.get("meta") or {}, bool((props.get("modalities") or {}).get("vision"))
        return Description(entry["id"], meta.get("n_ctx_train"), per_slot or None, takes_pictures=sees)

    def count(self, endpoint: Endpoint, model: str, text: str) -> int | None:
        tokens = endpoint.post(f"{endpoint.root}/tokenize", {"model": model, "content": text}).get("tokens")
        return None if tokens is None else len(tokens)

    def wishes(self, call: Call) -> Json:
        template = {"enable_thinking": False, **DATE_VARIABLES}
        return {"chat_template_kwargs": template, "cache_prompt": True} | log_prob_wishes(call)
