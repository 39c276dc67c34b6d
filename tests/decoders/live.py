"""Real model servers on loopback, and a small GGUF file for them to serve."""

import json
import os
import shutil
import subprocess
from contextlib import suppress

import gguf
import httpx
import psutil
import pytest
from safetensors.torch import load_file

from models.hub import locate
from tests.servers import free_ports
from tests.support import PATIENCE_S, eventually


def save_gguf(model, path, layers):
    """The first layers of a Llama with GPT-2's kind of tokenizer, such as SmolLM2."""
    folder = locate(model).folder
    config, tokenizer, chat = (
        json.loads((folder / f"{name}.json").read_text())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    out = gguf.GGUFWriter(path, "llama")
    out.add_block_count(layers)
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(heads["q_proj"])
    out.add_head_count_kv(heads["k_proj"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    _add_vocabulary(out, tokenizer)
    out.add_eos_token_id(config["eos_token_id"])
    out.add_chat_template(chat["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
    for name, weight in load_file(folder / "model.safetensors").items():
        if not (known_as := names.get_name(name, try_suffixes=[".weight"])):
            continue
        if count := heads.get(name.split(".")[-2]):  # ggml rotates neighbouring rows, not a head's two halves
            weight = weight.unflatten(0, (count, 2, -1)).transpose(1, 2).flatten(0, 2)
        kind = gguf.GGMLQuantizationType.Q8_0 if weight.ndim == 2 else gguf.GGMLQuantizationType.F32
        out.add_tensor(known_as, gguf.quantize(weight.float().numpy(), kind), raw_dtype=kind)
    for write in (out.write_header_to_file, out.write_kv_data_to_file, out.write_tensors_to_file, out.close):
        write()
    return path


def _add_vocabulary(out, tokenizer):
    ids, controls = tokenizer["model"]["vocab"], {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(ids, key=ids.get)
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(tokens)
    out.add_token_types([gguf.TokenType.CONTROL if t in controls else gguf.TokenType.NORMAL for t in tokens])
    out.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    out.add_add_bos_token(False)


class LiveServer:
    key = None

    def __init__(self, weights, context=4096, slots=1, port=None, variables=None):
        if not shutil.which(self.program):
            pytest.skip(f"{self.program} is not on PATH")
        self.weights, self.port = weights, port or free_ports(1)[0]
        self._variables = variables or {}
        self.root = f"http://127.0.0.1:{self.port}"
        self.url = f"{self.root}/v1"
        self._log = weights.with_suffix(f".{self.port}.log")
        self.launch(context, slots)

    def close(self):
        """As a crash would."""
        with suppress(psutil.NoSuchProcess):
            for child in psutil.Process(self._process.pid).children(recursive=True):
                child.kill()
        self._process.kill()
        self._process.wait(PATIENCE_S)

    def _run(self, arguments, variables=None):
        with self._log.open("w") as log:
            command = [self.program, *map(str, arguments)]
            self._process = subprocess.Popen(
                command, stdout=log, stderr=log, env=os.environ | (variables or {}) | self._variables
            )
        eventually(self._is_up)

    def _is_up(self):
        assert self._process.poll() is None, self._log.read_text()
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/models", trust_env=False).is_success


class LlamaServer(LiveServer):
    kind, program = "llama.cpp", "llama-server"

    def launch(self, context, slots=1):
        """`context` is each slot's."""
        address = ["--host", "127.0.0.1", "--port", self.port]
        self._run(["-m", self.weights, *address, "-t", 1, "-c", context * slots, "-np", slots])


class OllamaServer(LiveServer):
    kind = program = "ollama"

    def launch(self, context, slots=1):
        (home := self.weights.with_name("ollama")).mkdir(exist_ok=True)
        variables = {
            "HOME": str(home),
            "OLLAMA_HOST": self.root,
            "OLLAMA_NO_CLOUD": "1",
            "OLLAMA_CONTEXT_LENGTH": str(context),
            "OLLAMA_NUM_PARALLEL": str(slots),
        }
        self._run(["serve"], variables)
        if not (recipe := home / "Modelfile").exists():
            recipe.write_text(f"FROM {self.weights}\nPARAMETER num_thread 1\n")
            subprocess.run(
                ["ollama", "create", "small", "-f", recipe],
                env=os.environ | variables,
                check=True,
                capture_output=True,
            )
