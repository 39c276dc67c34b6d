"""Configuration, read from `BOOKWARM_*` environment variables."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, Self
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict
from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from app.errors import InvalidInputError
from models.precision import Precision

MEGABYTE = 1024 * 1024

RefragMode = Literal["when_fit", "always", "off"]
PrewarmMode = Literal["idle", "open", "off"]
ServerKind = Literal["auto", "vllm", "sglang", "llama.cpp", "ollama", "openai", "openrouter", "anthropic"]

_REGISTRATIONS = (
    ("oidc_issuer", "oidc_client_id", "oidc_client_secret"),
    ("lti_issuer", "lti_client_id", "lti_deployments", "lti_auth_url", "lti_keys_url"),
)


@dataclass(frozen=True)
class RemoteSettings:
    """How to reach one pool of servers."""

    urls: tuple[str, ...]
    model: str | None
    api_key: str | None = field(repr=False)
    kind: ServerKind
    context_tokens: int | None
    timeout_s: float
    warm_tokens_per_day: int
    pictures: Literal["auto", "on", "off"] = "auto"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="BOOKWARM_", env_ignore_empty=True, frozen=True)

    data_dir: Path = Field(
        default_factory=lambda: user_data_path("bookwarm"),
        description="Holds the database, the books and their indexes. Defaults to the user's data folder.",
    )
    database_url: str | None = Field(
        None,
        repr=False,
        description="A `postgresql://` or `sqlite:///` URL. Defaults to `bookwarm.db` in the data folder.",
    )
    store_url: str | None = Field(
        None,
        description="Where machines share the books' files: `s3://bucket/prefix` or an absolute path. "
        "The data folder is then a cache.",
    )
    heartbeat_timeout_s: float = Field(
        30, ge=1, description="On PostgreSQL, a worker or a leader that is silent for this long is replaced."
    )
    drain_s: float = Field(60, ge=0, description="How long a stopping server lets running answers go on.")
    telemetry_days: int = Field(
        400, ge=0, le=36_500, description="Request rows older than this are deleted. 0 keeps them for ever."
    )
    admin_token: SecretStr | None = Field(
        None, description="The admin's bearer token. When unset, one is made and shown on first start."
    )

    model: str = Field(
        "auto",
        description="The decoder: `quick`, `thorough`, or a chat model's hub name or folder. `auto` is "
        "`thorough` where that fits in memory, and else none. "
        "With `BOOKWARM_LLM_URL`, the served model's name, if there are several.",
    )
    embedder: str = Field(
        "sentence-transformers/all-MiniLM-L6-v2", description="Embeds English books for dense search."
    )
    multilingual_embedder: str = Field(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        description="Embeds the others. It is downloaded and loaded when the first of them needs it.",
    )
    reranker: str = Field(
        "cross-encoder/ms-marco-MiniLM-L6-v2", description="Scores passages and sentences against a question."
    )
    extractor: str = Field(
        "deepset/tinyroberta-squad2",
        description="Finds the answering words in a passage: an extractive question answerer, or `off`.",
    )
    checker: str = Field(
        "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
        description="Tests each sentence of an answer against the book: an entailment model, "
        "or `off` to give no verdicts.",
    )
    chunk_encoder: str = Field(
        "sentence-transformers/all-MiniLM-L6-v2", description="Encodes chunks for the `refrag` path."
    )
    device: str = Field(
        "auto",
        description="`auto`, `cpu`, `mps`, `cuda` or `cuda:N`. `auto` is the first that works of CUDA, "
        "a CPU with the int8 kernels, MPS and any CPU.",
    )
    precision: Precision = Field(
        "auto",
        description="The models' arithmetic. `auto` is `int8` on a CPU that gains by it, with six-bit "
        "weights for the thorough model, and else `half`, which is 16 bits where the hardware has them. "
        "`float32` is the slow reference.",
    )
    kv_disk_mb: float = Field(
        8192, ge=0, description="Disk for the KV of books, which are then not read again. 0 is none."
    )
    kv_cache_mb: float | None = Field(
        None,
        gt=0,
        description="Memory for warm books and running answers. "
        "Defaults to a quarter of RAM, up to a third if the model's window needs it, "
        "within what the models leave; or 60% of the free memory of a CUDA device.",
    )

    llm_url: str | None = Field(
        None,
        description="A server to use as the decoder: its base URL, ending in `/v1`. Commas part replicas.",
    )
    llm_api_key: SecretStr | None = Field(None, description="That server's key.")
    llm_kind: ServerKind = Field(
        "auto",
        description="`auto`, `vllm`, `sglang`, `llama.cpp`, `ollama`, `openai`, `openrouter` or `anthropic`.",
    )
    llm_context_tokens: int | None = Field(
        None,
        gt=0,
        description="The most to send it, for a server that does not say. Ollama is set to this size.",
    )
    llm_timeout_s: float = Field(
        600, gt=0, description="The longest that it may be silent, or spend loading."
    )
    llm_pictures: Literal["auto", "on", "off"] = Field(
        "auto",
        description="Whether it is sent a figure that is asked about. `auto` goes by what it says it takes.",
    )
    tokenizer: str | None = Field(
        None, description="A hub name or folder to count tokens with, for a server that cannot."
    )
    warm_tokens_per_day: int = Field(
        1_000_000, ge=0, description="The most prompt tokens that warm-ups send to a paid API in 24 hours."
    )
    route_on: Literal["hard", "usable"] = Field(
        "hard",
        description="The ceiling to route on: `hard`, or `usable` once a full calibration has found it.",
    )
    recalibrate_hours: float = Field(
        24, ge=0, description="An idle decoder that costs nothing is measured again this often. 0 is never."
    )

    refrag: RefragMode = Field(
        "when_fit",
        description="When the router picks `refrag` unasked: `when_fit`, `always`, or `off` altogether.",
    )
    adapters: str | None = Field(
        None,
        description="Folders of REFRAG adapters, separated by colons. "
        "Defaults to those under `adapters` in the data folder, and the shipped ones.",
    )
    refrag_url: str | None = Field(
        None, description="A server for the `refrag` path alone, written as `BOOKWARM_LLM_URL` is."
    )
    refrag_model: str | None = Field(None, description="That server's model, if it has several.")
    refrag_api_key: SecretStr | None = Field(None, description="That server's key.")
    refrag_weights: str | None = Field(
        None, description="The hub name or folder of the served model that is to take REFRAG vectors."
    )
    prewarm: PrewarmMode = Field(
        "idle",
        description="Warm and store a book on `open`; also when `idle` after ingest; or `off`: "
        "warm it on a question only, and store nothing.",
    )
    drafts: Literal["auto", "on", "off"] = Field(
        "auto",
        description="Whether a question is searched and read while it is being typed. "
        "`auto` is `on` unless the decoder charges for tokens.",
    )
    reserve_tokens: int | None = Field(
        None,
        gt=0,
        description="Room kept beside the book for instructions, history, evidence, question and answer. "
        "Defaults to a third of the ceiling, from 1,024 to 2,048.",
    )
    first_token_budget_s: float = Field(
        5.0, ge=0, description="A cold book predicted to take longer than this is answered by retrieval."
    )
    idle_book_s: float = Field(
        1800, gt=0, description="A book unused for this long gives up its memory. Its prefix stays on disk."
    )
    pages_in_memory: int = Field(
        12_000,
        gt=0,
        description="The most recently used books stay loaded for search, up to this many pages.",
    )
    max_questions: int = Field(
        64, gt=0, description="The most questions under way at once. One more gets a 503."
    )
    max_questions_each: int = Field(
        16, gt=0, description="The most that one learner may have. One more gets a 429."
    )

    questions_per_minute: int = Field(
        60, gt=0, description="The most that one learner may ask in a minute. Admins are not limited."
    )
    cors_origins: str | None = Field(
        None,
        description="Other sites whose pages may call the API with a token, separated by commas.",
    )

    sign_up: Literal["by_class_link", "off"] = Field(
        "by_class_link", description="Whether someone who has a class's link may make a learner's account."
    )
    public_url: str | None = Field(
        None,
        description="The address at which people reach the server. A provider or a learning platform sends "
        "them back to it. Defaults to that of the request.",
    )
    oidc_issuer: str | None = Field(None, description="An OpenID Connect provider's issuer URL.")
    oidc_client_id: str | None = Field(None, description="Bookwarm's client id there.")
    oidc_client_secret: SecretStr | None = Field(None, description="Its secret.")
    oidc_name: str = Field("your school account", description="What the sign-in page calls the provider.")
    oidc_scopes: str = Field("openid profile email", description="The scopes to ask for.")
    oidc_groups_claim: str = Field("groups", description="The claim that lists a person's groups or roles.")
    oidc_teacher_group: str | None = Field(
        None,
        description="Its members become teachers at each sign-in, and other people learners. "
        "Without allowed groups, they also need no invitation.",
    )
    oidc_allowed_groups: str | None = Field(
        None,
        description="Groups, separated by commas, whose members need no invitation. "
        "Anyone whom the provider puts outside them and the allowed domains is refused.",
    )
    oidc_allowed_domains: str | None = Field(
        None,
        description="Domains, separated by commas, whose people need no invitation. "
        "It goes by a confirmed address, or by Google's `hd` claim.",
    )
    oidc_trust_email: bool = Field(
        False,
        description="Take an address as confirmed when the provider does not say, as with Entra ID. "
        "Set it only if people cannot choose their own.",
    )
    lti_issuer: str | None = Field(None, description="An LTI 1.3 learning platform's issuer.")
    lti_client_id: str | None = Field(None, description="The client id that it gave Bookwarm.")
    lti_deployments: str | None = Field(None, description="The deployment ids, separated by commas.")
    lti_auth_url: str | None = Field(None, description="The platform's authentication request URL.")
    lti_keys_url: str | None = Field(None, description="The platform's public keyset URL.")

    learner_upload_mb: float = Field(
        0, ge=0, description="The room that each learner has for private books. 0 allows none."
    )
    max_upload_mb: float = Field(500, gt=0, description="The largest file accepted.")
    max_pages: int = Field(5000, gt=0, description="The most pages in a book.")
    parse_timeout_s: float = Field(
        300, gt=0, description="The time allowed for reading one file, or for one turn of its OCR."
    )
    parse_memory_mb: int = Field(2048, gt=0, description="The memory allowed for reading one file.")
    libreoffice: str = Field("soffice", description="The LibreOffice program, used if it is found, or `off`.")
    ocr: str = Field("tesseract", description="The Tesseract program, used if it is found, or `off`.")
    ocr_languages: str | None = Field(
        None,
        pattern=r"^[\w/]+(\+[\w/]+)*$",
        description="Tesseract's languages, as in `mar+eng`. When unset, the installed ones are tried.",
    )

    log_format: Literal["console", "json"] = Field("console", description="`console` or `json`.")
    metrics_token: SecretStr | None = Field(
        None,
        description="A bearer token that reads `/metrics` and nothing else. Without it, only admins can.",
    )
    traces_url: str | None = Field(
        None, description="An OpenTelemetry collector's OTLP/HTTP address, usually ending in `/v1/traces`."
    )

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().resolve()

    @field_validator("database_url")
    @classmethod
    def _known_database(cls, url: str | None) -> str | None:
        if not url or (url.startswith("sqlite:///") and not url.endswith((":memory:", "/"))):
            return url
        with suppress(ArgumentError, ValueError):
            if make_url(url).get_backend_name() in ("postgres", "postgresql"):
                return url
        raise ValueError(
            "give postgresql://user:password@host/name, or a file as in sqlite:////srv/bookwarm.db"
        )

    @field_validator("store_url")
    @classmethod
    def _known_store(cls, url: str | None) -> str | None:
        if url and not re.fullmatch(r"(s3://[^/@:]+(/.*)?|(file://)?/.+)", url):
            raise ValueError("give s3://bucket/prefix or an absolute path; S3's keys go in AWS_* variables")
        return url and url.rstrip("/")

    @field_validator("llm_url", "refrag_url")
    @classmethod
    def _base_urls(cls, urls: str | None) -> str | None:
        return urls and ",".join(dict.fromkeys(map(_base_url, urls.split(","))))

    @field_validator("cors_origins")
    @classmethod
    def _origins(cls, origins: str | None) -> str | None:
        return origins and ",".join(map(_origin, origins.split(",")))

    @field_validator("admin_token", "metrics_token", "llm_api_key", "refrag_api_key")
    @classmethod
    def _fits_a_header(cls, token: SecretStr | None) -> SecretStr | None:
        if token and not all("!" <= character <= "~" for character in token.get_secret_value()):
            raise ValueError("a token may hold only printable ASCII, without spaces")
        return token

    @field_validator("public_url", "oidc_issuer", "lti_auth_url", "lti_keys_url")
    @classmethod
    def _web_address(cls, url: str | None) -> str | None:
        if url and not re.fullmatch(r"https?://[^\s/]+\S*", url):
            raise ValueError("give a URL that begins with https://")
        return url

    @model_validator(mode="after")
    def _whole_registrations(self) -> Self:
        for needed in _REGISTRATIONS:
            if 0 < len(missing := [name for name in needed if not getattr(self, name)]) < len(needed):
                kind = needed[0].partition("_")[0].upper()
                raise ValueError(f"signing in by {kind} also needs BOOKWARM_{missing[0].upper()}")
        return self

    @property
    def admin_token_text(self) -> str | None:
        return _revealed(self.admin_token)

    @property
    def llm(self) -> RemoteSettings | None:
        """None when the decoder is embedded."""
        model = None if self.model == "auto" else self.model
        return self._remote(self.llm_url, model, self.llm_api_key) if self.llm_url else None

    @property
    def refrag_llm(self) -> RemoteSettings | None:
        """None when the refrag path shares the decoder of the others."""
        if not self.refrag_url or self.refrag == "off":
            return None
        remote = self._remote(self.refrag_url, self.refrag_model, self.refrag_api_key)
        return replace(remote, kind="auto", context_tokens=None)

    @property
    def adapters_dir(self) -> Path:
        return self.data_dir / "adapters"

    @property
    def max_upload_bytes(self) -> int:
        return int(self.max_upload_mb * MEGABYTE)

    def _remote(self, urls: str, model: str | None, api_key: SecretStr | None) -> RemoteSettings:
        return RemoteSettings(
            urls=tuple(urls.split(",")),
            model=model,
            api_key=_revealed(api_key),
            kind=self.llm_kind,
            context_tokens=self.llm_context_tokens,
            timeout_s=self.llm_timeout_s,
            warm_tokens_per_day=self.warm_tokens_per_day,
            pictures=self.llm_pictures,
        )


def _revealed(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None


def _origin(written: str) -> str:
    url = urlsplit(origin := written.strip().rstrip("/").lower())
    if origin != "*" and (url.scheme not in ("http", "https") or not url.hostname or url.path):
        raise ValueError("give origins such as https://school.example, without a path")
    return origin


def _base_url(written: str) -> str:
    url = urlsplit(written.strip())
    if url.scheme not in ("http", "https") or not url.hostname or url.port == 0:
        raise ValueError("give a base URL such as http://127.0.0.1:8080/v1")
    if "@" in url.netloc or url.query or url.fragment:
        raise ValueError("a URL is logged, so it may hold no password or query; set the API key instead")
    return url._replace(path=url.path.rstrip("/") or "/v1").geturl()


def settings_with(changes: Mapping[str, Any]) -> Settings:
    """For a program, whose misspelt name would otherwise be ignored as a stray variable is."""
    if unknown := changes.keys() - Settings.model_fields.keys():
        raise InvalidInputError(f"There is no setting '{min(unknown)}'. docs/settings.md lists them.")
    try:
        return Settings(**changes)
    except ValidationError as error:
        raise InvalidInputError(" ".join(setting_faults(error))) from error


def setting_faults(error: ValidationError) -> Iterator[str]:
    for fault in error.errors():
        setting = "".join(f"BOOKWARM_{str(name).upper()}: " for name in fault["loc"][:1])
        yield f"{setting}{fault['msg'].removeprefix('Value error, ')}."
