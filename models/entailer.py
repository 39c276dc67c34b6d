"""An entailment model that can say whether it would read all of what it is given."""

from models.encoders import Entailer


class WindowedEntailer(Entailer):
    def fits(self, premise: str, claim: str) -> bool:
        """`infer` cuts a pair that does not, and so may never see the word that decides."""
        with self._tokenizer_lock:
            return len(self._tokenizer(premise, claim, verbose=False)["input_ids"]) <= self._max_tokens
