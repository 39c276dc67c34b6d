"""Entailment models whose judgement is known."""

import numpy as np
from transformers import AutoModelForSequenceClassification, BertConfig

from app.runtime.helper_models import HelperModel
from app.tutor.verify.checker import Checker
from tests.tiny_models import tokenizer


class Credulous:
    """It finds that anything follows from anything."""

    def fits(self, _premise, _claim):
        return True

    def infer(self, pairs):
        return np.array([[1, 0]] * len(pairs), np.float32)


class Broken(Credulous):
    def infer(self, _pairs):
        raise RuntimeError("out of memory")


def checker_with(entailer):
    helper = HelperModel("checker", "stand-in" if entailer else "off", None)
    helper.model = entailer
    return Checker(helper)


def save_credulous(folder):
    """As `Credulous`, but a real model that can be downloaded and loaded."""
    words = tokenizer()
    config = BertConfig(
        vocab_size=len(words),
        hidden_size=16,
        intermediate_size=32,
        num_hidden_layers=1,
        num_attention_heads=2,
        id2label={0: "entailment", 1: "contradiction"},
    )
    model = AutoModelForSequenceClassification.from_config(config)
    model.classifier.bias.data[0] = 10
    model.save_pretrained(folder)
    words.save_pretrained(folder)
    return folder
