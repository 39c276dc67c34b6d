"""The start of a decoder, loaded without the rest: its embeddings, and perhaps its first layers.

Later layers read a token mostly through what the first layer makes of it, which dwarfs its embedding.
So a blend of those states tells a frozen decoder far more than a blend of embeddings does.
"""

from typing import Any

import torch
from transformers import AutoConfig, AutoModelForCausalLM
from transformers.utils import logging

from models.engine.fused.layers import input_scale
from models.errors import ModelError
from models.hub import ModelFiles
from models.linear import use_fastest_linear


class Stem:
    def __init__(self, files: ModelFiles, layers: int, device: torch.device) -> None:
        self.layers = layers
        try:
            self._model = _load_first_layers(files, max(1, layers)).to(device).eval()
        except Exception as error:
            raise ModelError(f"The first layers of {files.name} cannot be loaded: {error}") from error
        use_fastest_linear(self._model)
        self.embeddings = self._model.get_input_embeddings()
        self.width: int = self.embeddings.embedding_dim
        self.multiplies_input = input_scale(self._model.config) != 1

    @torch.no_grad()
    def states(self, ids: torch.Tensor) -> torch.Tensor:
        """ids: [rows, tokens], each row read by itself. Returns [rows, tokens, width]."""
        states: torch.Tensor = (
            self._model(ids, use_cache=False).last_hidden_state if self.layers else self.embeddings(ids)
        )
        return states


def _load_first_layers(files: ModelFiles, layers: int) -> Any:
    config = AutoConfig.from_pretrained(files.folder)
    text_config = config.get_text_config(decoder=True)
    text_config.num_hidden_layers = layers
    if getattr(text_config, "layer_types", None):
        text_config.layer_types = text_config.layer_types[:layers]
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # or every weight that is left out is listed as a surprise
    try:
        model: Any = AutoModelForCausalLM.from_pretrained(files.folder, config=config, dtype="auto")
        if type(model.get_input_embeddings()) is torch.nn.Embedding:
            _widen_all_but_table(model.get_decoder())
        else:  # Gemma's scales its rows, by a factor that would have been rounded.
            model = AutoModelForCausalLM.from_pretrained(files.folder, config=config, dtype=torch.float32)
    finally:
        logging.set_verbosity(verbosity)
    body = model.get_decoder()
    # The closing normalisation belongs after the last layer of all. It is the only one among the
    # body's own children that follows the layers.
    names = [name for name, _ in body.named_children()]
    stack = next(name for name in names if isinstance(getattr(body, name), torch.nn.ModuleList))
    for name in names[names.index(stack) :]:
        if "Norm" in type(getattr(body, name)).__name__:
            setattr(body, name, torch.nn.Identity())
    return body


def _widen_all_but_table(body: Any) -> None:
    """To float32. The embedding table stays mapped from its file, and its rows are widened as they are read.

    It is most of a stem's weights, and a book touches little of it.
    """
    table = body.get_input_embeddings()
    stored, table.weight.data = table.weight.data, torch.empty(0)
    body.float()
    table.weight.data = stored
    table.register_forward_hook(lambda _table, _ids, rows: rows.float())
