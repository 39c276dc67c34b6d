"""Read a decoder's input embeddings without loading the rest of it."""

from typing import Any

import torch
from safetensors import safe_open
from transformers import AutoConfig, AutoModelForCausalLM

from models.errors import ModelError
from models.hub import ModelFiles


def load_embedding_table(files: ModelFiles) -> torch.Tensor:
    """[vocabulary, hidden], scaled as the decoder scales it before its first layer."""
    with torch.device("meta"):
        skeleton: Any = AutoModelForCausalLM.from_config(AutoConfig.from_pretrained(files.folder))
    embedding = skeleton.get_input_embeddings()
    # Checkpoints nest the module under various parents, and may keep only one of two tied names.
    endings = [
        f"{name.rpartition('.')[2]}.weight"
        for name, module in skeleton.named_modules()
        if getattr(module, "weight", None) is embedding.weight
    ]
    for ending in endings:
        for path in sorted(files.folder.glob("*.safetensors")):
            with safe_open(path, framework="pt") as weights:
                for name in filter(lambda name: name.endswith(ending), weights.keys()):
                    if tuple(weights.get_slice(name).get_shape()) == embedding.weight.shape:
                        table: torch.Tensor = weights.get_tensor(name)
                        scale: float = getattr(embedding, "scalar_embed_scale", 1.0)
                        return table * scale
    raise ModelError(f"The input embeddings of {files.name} were not found among its weights.")
