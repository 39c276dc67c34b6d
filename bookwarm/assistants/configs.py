"""What each assistant must be told, to start `bookwarm mcp`."""

import json
import os
import sys
from enum import StrEnum
from pathlib import Path

from app.settings import Settings

_MODEL_CACHE_VARIABLES = ("HF_HOME", "HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_ENDPOINT", "XDG_CACHE_HOME")


class Assistant(StrEnum):
    CLAUDE_DESKTOP = "claude-desktop"
    CLAUDE_CODE = "claude-code"
    CODEX = "codex"
    CURSOR = "cursor"
    VSCODE = "vscode"


CONFIG_FILES = {
    Assistant.CLAUDE_DESKTOP: "claude_desktop_config.json (Settings, Developer, Edit Config)",
    Assistant.CLAUDE_CODE: "~/.claude.json",
    Assistant.CODEX: "~/.codex/config.toml",
    Assistant.CURSOR: "~/.cursor/mcp.json",
    Assistant.VSCODE: 'mcp.json (the command "MCP: Open User Configuration")',
}


def config_for(assistant: Assistant, variables: dict[str, str]) -> str:
    """An assistant has neither the terminal's PATH nor its variables, so all is spelt out."""
    # -P keeps the folder that it is started in, often a project with an `app`, from being imported.
    command = {"command": sys.executable, "args": ["-P", "-m", "bookwarm", "mcp"]}
    if assistant == Assistant.CODEX:
        patience = {"startup_timeout_sec": 60, "tool_timeout_sec": 600}
        server = _toml_table("mcp_servers.bookwarm", {**command, **patience})
        return f"{server}\n\n{_toml_table('mcp_servers.bookwarm.env', {**variables})}"
    kind = {} if assistant == Assistant.CLAUDE_DESKTOP else {"type": "stdio"}
    key = "servers" if assistant == Assistant.VSCODE else "mcpServers"
    return json.dumps({key: {"bookwarm": {**kind, **command, "env": variables}}}, indent=2)


def local_variables(settings: Settings) -> dict[str, str]:
    """Those that lead to the same library and models from any folder."""
    names = [f"BOOKWARM_{name.upper()}" for name in Settings.model_fields if name != "admin_token"]
    given = {name: value for name in (*names, *_MODEL_CACHE_VARIABLES) if (value := os.environ.get(name))}
    folders = {name: str(Path(value).absolute()) for name, value in given.items() if Path(value).is_dir()}
    return given | folders | {"BOOKWARM_DATA_DIR": str(settings.data_dir.absolute())}


def _toml_table(name: str, fields: dict[str, object]) -> str:
    """Strings, numbers and lists of them are written as in JSON."""
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in fields.items())
    return "\n".join([f"[{name}]", *lines])
