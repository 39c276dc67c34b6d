"""Configuration, read from `BOOKWARM_*` environment variables."""

from pathlib import Path
from typing import Literal

from platformdirs import user_data_path
from pydantic import Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

MEGABYTE = 1024 * 1024

RefragMode = Literal["when_fit", "always", "off"]
PrewarmMode = Literal["idle", "open", "off"]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="BOOKWARM_", env_ignore_empty=True, frozen=True)

    data_dir: Path = Field(
        default_factory=lambda: user_data_path("bookwarm"),
        description="Holds the database, the books and their indexes. Defaults to the user's data folder.",
    )
    database_url: str | None = Field(
        None, description="A `sqlite:///` URL. Defaults to `bookwarm.db` in the data folder."
    )
    admin_token: SecretStr | None = Field(
        None, description="The admin's bearer token. When unset, one is made and shown on first start."
    )

    model: str = Field(
        "HuggingFaceTB/SmolLM2-360M-Instruct", description="The decoder: a chat model's hub name or folder."
    )
    embedder: str = Field(
        "sentence-transformers/all-MiniLM-L6-v2", description="Embeds passages for dense search."
    )
    reranker: str = Field(
        "cross-encoder/ms-marco-MiniLM-L6-v2", description="Scores passages and sentences against a question."
    )
    chunk_encoder: str = Field(
        "sentence-transformers/all-MiniLM-L6-v2", description="Encodes chunks for the `refrag` path."
    )
    device: str = Field(
        "auto", description="`auto` (CUDA, then MPS, then CPU), `cpu`, `mps`, `cuda` or `cuda:N`."
    )
    precision: Literal["auto", "float32"] = Field(
        "auto", description="The decoder's arithmetic. `auto` is half precision where the hardware has it."
    )
    kv_cache_mb: float | None = Field(
        None,
        gt=0,
        description="Memory for warm books and running answers. "
        "Defaults to a quarter of RAM, or 60% of the free memory of a CUDA device.",
    )

    refrag: RefragMode = Field(
        "when_fit",
        description="When the router picks `refrag` unasked: `when_fit`, `always`, or `off` altogether.",
    )
    adapters: str | None = Field(
        None,
        description="Folders of REFRAG adapters, separated by colons. "
        "Defaults to those under `adapters` in the data folder, and the shipped one.",
    )
    prewarm: PrewarmMode = Field(
        "idle",
        description="Warm a book on `open`; also when `idle` after ingest; or `off`, on a question only.",
    )
    reserve_tokens: int = Field(
        1024,
        gt=0,
        description="Room kept beside the book for instructions, history, evidence, question and answer.",
    )
    first_token_budget_s: float = Field(
        5.0, ge=0, description="A cold book predicted to take longer than this is answered by retrieval."
    )
    idle_book_s: float = Field(
        1800, gt=0, description="A book unused for this long gives up its warm prefix."
    )

    max_upload_mb: float = Field(500, gt=0, description="The largest file accepted.")
    max_pages: int = Field(5000, gt=0, description="The most pages in a book.")
    parse_timeout_s: float = Field(300, gt=0, description="The time allowed for reading one PDF.")
    parse_memory_mb: int = Field(2048, gt=0, description="The memory allowed for reading one PDF.")

    log_format: Literal["console", "json"] = Field("console", description="`console` or `json`.")

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().resolve()

    @field_validator("database_url")
    @classmethod
    def _sqlite_file(cls, url: str | None) -> str | None:
        if url and (not url.startswith("sqlite:///") or url.endswith((":memory:", "/"))):
            raise ValueError("only a SQLite file is supported, as in sqlite:////srv/bookwarm.db")
        return url

    @field_validator("admin_token")
    @classmethod
    def _fits_a_header(cls, token: SecretStr | None) -> SecretStr | None:
        if token and not all("!" <= character <= "~" for character in token.get_secret_value()):
            raise ValueError("a token may hold only printable ASCII, without spaces")
        return token

    @property
    def admin_token_text(self) -> str | None:
        return self.admin_token.get_secret_value() if self.admin_token else None

    @property
    def adapters_dir(self) -> Path:
        return self.data_dir / "adapters"

    @property
    def max_upload_bytes(self) -> int:
        return int(self.max_upload_mb * MEGABYTE)
