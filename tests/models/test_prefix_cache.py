import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from models.engine.prefix_cache import Branch, Claim, PrefixCache

SIZES = {"a": 10, "b": 25, "c": 40, "d": 60}
keys = st.sampled_from(sorted(SIZES))


class AnyUse(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.cache = PrefixCache(100)
        self.leases = []

    @rule(key=keys, working=st.integers(0, 50), claim=st.sampled_from(Claim))
    def acquire(self, key, working, claim):
        before = {key: self.cache.get(key).claim for key in self.cache.keys()}  # noqa: SIM118
        lease = self.cache.acquire(key, SIZES[key], working, claim)
        if lease:
            lease.entry.state = "kv"
            self.leases.append(lease)
        lost = {before[key] for key in before.keys() - self.cache.keys()}
        assert lost <= (set() if not lease else set(Claim) if claim == Claim.DEMAND else {Claim.GUESS})

    @precondition(lambda self: self.leases)
    @rule(
        pick=st.integers(0, 99),
        ids=st.lists(st.integers(0, 1), min_size=1, max_size=3),
        kind=st.sampled_from(["history", "unsent", "reply"]),
        learner=st.sampled_from(["ada", "bob"]),
    )
    def keep_a_branch(self, pick, ids, kind, learner):
        entry, held = self.leases[pick % len(self.leases)].entry, self.cache.keys()
        self.cache.keep(Branch(entry, ids, "kv", 5 * len(ids), kind, learner))
        assert self.cache.keys() == held

    @precondition(lambda self: self.leases)
    @rule(pick=st.integers(0, 99))
    def release(self, pick):
        self.cache.release(self.leases.pop(pick % len(self.leases)))

    @rule(key=keys)
    def forget(self, key):
        self.cache.forget(key)
        assert self.cache.get(key) is None

    @invariant()
    def the_budget_holds_and_a_prefix_in_use_keeps_its_state(self):
        self.cache.check()
        assert all(lease.entry.state == "kv" for lease in self.leases)


TestAnyUse = AnyUse.TestCase


def test_the_least_recently_used_prefix_is_evicted_first():
    cache = PrefixCache(30)
    for key in "abcad":
        cache.release(cache.acquire(key, 10, 0, Claim.DEMAND))
    assert cache.keys() == ["c", "a", "d"]


def test_the_integrity_check_notices_a_miscount():
    cache = PrefixCache(30)
    cache.acquire("a", 10, 0, Claim.DEMAND)
    cache.used_bytes -= 1
    with pytest.raises(AssertionError, match="10 bytes held, 9 counted"):
        cache.check()


def test_conversations_go_before_guesses_and_guesses_before_books_that_were_opened():
    cache = PrefixCache(30)
    cache.release(cache.acquire("opened", 10, 0, Claim.DEMAND))
    cache.release(cache.acquire("guessed", 10, 0, Claim.GUESS))
    cache.keep(Branch(cache.get("opened"), [1], "kv", 10))
    cache.release(cache.acquire("a", 10, 0, Claim.DEMAND))
    assert cache.longest_branch(cache.get("opened"), [1, 2]) is None
    assert cache.keys() == ["opened", "guessed", "a"]
    cache.release(cache.acquire("b", 10, 0, Claim.DEMAND))
    assert cache.keys() == ["opened", "a", "b"]
