"""Randomly initialised models, a few layers deep, saved as the hub would hold them."""

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForCausalLM,
    AutoModelForSequenceClassification,
    BertConfig,
    PreTrainedTokenizerFast,
)

from app.tutor import prompts
from app.tutor.replies import explain
from tests import books

WINDOW = 2048
CHATML = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
ARCHITECTURES = {
    "llama": {},
    "gemma3_text": {"sliding_window": 16, "layer_types": ["sliding_attention", "full_attention"]},
    "lfm2": {"layer_types": ["conv", "full_attention"]},
}
GRANITE_MULTIPLIERS = {
    "embedding_multiplier": 12,
    "attention_multiplier": 0.11,
    "residual_multiplier": 0.263,
    "logits_scaling": 4,
}
MORE_ARCHITECTURES = {
    "qwen2": {},
    "qwen3": {},
    "mistral": {"sliding_window": None},
    "smollm3": {"no_rope_layers": [0, 1]},
    "granite": GRANITE_MULTIPLIERS,
    "granitemoehybrid": {
        **GRANITE_MULTIPLIERS,
        "layer_types": ["attention", "attention"],
        "position_embedding_type": "rope",
        "num_local_experts": 0,
        "shared_intermediate_size": 48,
        "mamba_n_heads": 8,
    },
    "qwen3_5_text": {
        "layer_types": ["linear_attention", "full_attention"],
        "linear_key_head_dim": 8,
        "linear_value_head_dim": 8,
        "linear_num_key_heads": 2,
        "linear_num_value_heads": 4,
    },
}


def tokenizer(chat_template=CHATML):
    backend = Tokenizer(models.BPE())
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    backend.decoder = decoders.ByteLevel()
    corpus = [books.page_text(page) for page in range(1, 10)]
    corpus += [part for message in prompts.opening() for part in message.parts]
    corpus += [explain.EXPLAIN, explain.STATE, explain.at_most(120), "Excerpts from the book:\n\n[Page 1]"]
    trainer = trainers.BpeTrainer(
        vocab_size=1000,
        special_tokens=["<|pad|>", "<|im_start|>", "<|im_end|>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    backend.train_from_iterator(corpus, trainer)
    backend.add_tokens(["<think>"])  # a control token that is not marked special, as in Qwen
    return PreTrainedTokenizerFast(
        tokenizer_object=backend, eos_token="<|im_end|>", pad_token="<|pad|>", chat_template=chat_template
    )


def save_decoder(folder, architecture="llama", *, seed=0, chat_template=CHATML):
    words = tokenizer(chat_template)
    config = AutoConfig.for_model(
        architecture,
        vocab_size=len(words),
        hidden_size=32,
        intermediate_size=64,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
        head_dim=8,
        max_position_embeddings=WINDOW,
        # Large enough that every token of context moves the logits.
        initializer_range=0.3,
        bos_token_id=None,
        eos_token_id=words.eos_token_id,
        pad_token_id=words.pad_token_id,
        **(ARCHITECTURES | MORE_ARCHITECTURES)[architecture],
    )
    torch.manual_seed(seed)
    model = AutoModelForCausalLM.from_config(config)
    if architecture in MORE_ARCHITECTURES:
        # Gains start at one and biases at zero, which would hide their being left out.
        for parameter in (parameter for parameter in model.parameters() if parameter.ndim == 1):
            parameter.data += 0.2 * torch.randn_like(parameter)
    # A reply then never ends by chance, so tests can count its tokens.
    model.get_output_embeddings().weight.data[words.eos_token_id] = 0
    model.save_pretrained(folder)
    words.save_pretrained(folder)
    return folder


def save_literate_decoder(folder):
    """One that has learnt the made-up books' sentences, so that what it has read matters to it."""
    words, model = tokenizer(), AutoModelForCausalLM.from_pretrained(save_decoder(folder))
    ids = torch.tensor(words.encode("\n".join(map(books.page_text, range(1, 40)))))
    optimizer = torch.optim.AdamW(model.parameters(), lr=0.01)
    for _ in range(150):
        batch = torch.stack([ids[start : start + 96] for start in torch.randint(len(ids) - 96, (4,))])
        model(batch, labels=batch).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    model.save_pretrained(folder)
    return folder


def bert_config(words, **labels):
    return BertConfig(
        vocab_size=len(words),
        hidden_size=16,
        intermediate_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        **labels,
    )


def save_encoder(folder, *, scoring=False, seed=0):
    words = tokenizer()
    config = bert_config(words, num_labels=1)
    torch.manual_seed(seed)
    (AutoModelForSequenceClassification if scoring else AutoModel).from_config(config).save_pretrained(folder)
    words.save_pretrained(folder)
    return folder
