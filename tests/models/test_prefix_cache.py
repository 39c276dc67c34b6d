import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from models.engine.prefix_cache import PrefixCache

SIZES = {"a": 10, "b": 25, "c": 40, "d": 60}
keys = st.sampled_from(sorted(SIZES))


class AnyUse(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.cache = PrefixCache(100)
        self.leases = []

    @rule(key=keys, working=st.integers(0, 50), evict=st.booleans())
    def acquire(self, key, working, evict):
        before = set(self.cache.keys())
        lease = self.cache.acquire(key, SIZES[key], working, evict=evict)
        if lease:
            lease.entry.state = "kv"
            self.leases.append(lease)
        if not lease or not evict:
            assert before <= set(self.cache.keys())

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
        cache.release(cache.acquire(key, 10))
    assert cache.keys() == ["c", "a", "d"]


def test_the_integrity_check_notices_a_miscount():
    cache = PrefixCache(30)
    cache.acquire("a", 10)
    cache.used_bytes -= 1
    with pytest.raises(AssertionError, match="10 bytes held, 9 counted"):
        cache.check()
