"""Entailment models whose judgement is known."""

import threading

import numpy as np
from transformers import AutoModelForSequenceClassification

from app.runtime.helper_models import HelperModel
from app.tutor.verify.checker import Checker
from tests.support import PATIENCE_S
from tests.tiny_models import bert_config, tokenizer


class Credulous:
    """It finds that anything follows from anything."""

    def fits(self, _premise, _claim):
        return True

    def infer(self, pairs):
        return np.array([[1, 0]] * len(pairs), np.float32)


class Recording(Credulous):
    """It notes each pair as it begins on it, and can be held there."""

    def __init__(self):
        self.pairs = []
        self.may_answer = threading.Event()
        self.may_answer.set()

    @property
    def claims(self):
        return [claim for _, claim in self.pairs]

    def infer(self, pairs):
        self.pairs += pairs
        assert self.may_answer.wait(PATIENCE_S)
        return super().infer(pairs)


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
    config = bert_config(words, id2label={0: "entailment", 1: "contradiction"})
    model = AutoModelForSequenceClassification.from_config(config)
    model.classifier.bias.data[0] = 10
    model.save_pretrained(folder)
    words.save_pretrained(folder)
    return folder
