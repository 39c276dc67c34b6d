"""Which prefixes are held, within one byte budget that also covers running requests.

This is bookkeeping only: it never looks inside a state, and its owner does the locking.
"""

from collections import OrderedDict
from dataclasses import dataclass
from typing import Any


@dataclass(eq=False)
class Entry:
    key: str
    size_bytes: int
    """What the prefix will take when complete. All of it is set aside from the start."""
    state: Any = None
    filled_tokens: int = 0
    leases: int = 0
    spare_room_taken: bool = False
    """Whether a request is writing in the room after the prefix."""


@dataclass(frozen=True, eq=False)
class Lease:
    entry: Entry
    working_bytes: int


class PrefixCache:
    def __init__(self, budget_bytes: int) -> None:
        self.budget_bytes = budget_bytes
        self.used_bytes = 0
        self._entries: OrderedDict[str, Entry] = OrderedDict()  # least recently used first
        self._leases: set[Lease] = set()

    def get(self, key: str) -> Entry | None:
        return self._entries.get(key)

    def keys(self) -> list[str]:
        return list(self._entries)

    def acquire(
        self, key: str, size_bytes: int, working_bytes: int = 0, *, evict: bool = True
    ) -> Lease | None:
        """Hold a prefix, new if need be, plus working memory, until `release`.

        Evicts idle prefixes, least recently used first. If that would not make room, it changes
        nothing and returns None.
        """
        entry = self._entries.get(key)
        needed = working_bytes + (0 if entry else size_bytes)
        idle = [e for e in self._entries.values() if evict and not e.leases and e is not entry]
        if self.used_bytes - sum(e.size_bytes for e in idle) + needed > self.budget_bytes:
            return None
        while self.used_bytes + needed > self.budget_bytes:
            self.forget(idle.pop(0).key)
        entry = self._entries.setdefault(key, Entry(key, size_bytes))
        self._entries.move_to_end(key)
        entry.leases += 1
        self.used_bytes += needed
        lease = Lease(entry, working_bytes)
        self._leases.add(lease)
        return lease

    def release(self, lease: Lease) -> None:
        self._leases.remove(lease)
        self.used_bytes -= lease.working_bytes
        lease.entry.leases -= 1
        self._free_if_orphaned(lease.entry)

    def forget(self, key: str) -> None:
        """No later request finds the prefix. Requests that hold it keep it until they finish."""
        if entry := self._entries.pop(key, None):
            self._free_if_orphaned(entry)

    def check(self) -> None:
        """Raise AssertionError unless the books balance."""
        held = {*self._entries.values(), *(lease.entry for lease in self._leases)}
        owed = sum(e.size_bytes for e in held) + sum(lease.working_bytes for lease in self._leases)
        if not owed == self.used_bytes <= self.budget_bytes:
            raise AssertionError(f"{owed} bytes held, {self.used_bytes} counted, {self.budget_bytes} allowed")
        for entry in held:
            if entry.leases != sum(lease.entry is entry for lease in self._leases):
                raise AssertionError(f"the lease count of {entry.key} is wrong")

    def _free_if_orphaned(self, entry: Entry) -> None:
        if not entry.leases and self._entries.get(entry.key) is not entry:
            self.used_bytes -= entry.size_bytes
            entry.state = None
