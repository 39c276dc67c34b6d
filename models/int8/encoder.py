"""Turn the layers of a BERT-like model to int8."""

from typing import Any

from torch import nn

from models.int8.bert import PackedLayers, is_plain_bert
from models.int8.deberta import PackedDeberta, is_plain_deberta
from models.int8.library import Kernels
from models.int8.projection import Int8Linear


def use_int8(model: Any, kernels: Kernels, *, first_token_only: bool) -> None:
    """Its heads are small, and give the scores that are compared, so they stay as they are.

    `first_token_only` says that the head reads no other token's state.
    """
    base = model.base_model
    if is_plain_bert(model.config):
        base.encoder = PackedLayers(kernels, base.encoder, first_token_only=first_token_only)
    elif is_plain_deberta(model.config):
        base.encoder = PackedDeberta(kernels, base.encoder, first_token_only=first_token_only)
    else:
        for parent in list(getattr(base, "encoder", nn.Module()).modules()):
            for name, child in parent.named_children():
                if type(child) is nn.Linear:
                    setattr(parent, name, Int8Linear(kernels, child))
    # Its table of words is most of what is left. Copying the rest lets go of the mapped float32 file.
    model.get_input_embeddings().half().register_forward_hook(lambda _module, _ids, rows: rows.float())
    for tensor in (*model.parameters(), *model.buffers()):
        tensor.data = tensor.data.clone()
