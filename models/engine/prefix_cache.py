"""Which prefixes are held, within one byte budget that also covers conversations and running requests.

This is bookkeeping only: it never looks inside a state, and its owner does the locking.
"""

import math
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Literal

_MOST_BRANCHES = 32  # of each kind


class Claim(IntEnum):
    """How much a prefix is wanted."""

    GUESS = 0
    """Nobody has asked for it. It takes free room, or that of an older guess."""
    UPKEEP = 1
    """Its book is open. It takes the same room as a guess, but is not given up to one."""
    DEMAND = 2
    """Somebody is waiting for it. It takes the room of anything that is not in use."""


@dataclass(eq=False)
class Entry:
    key: str
    size_bytes: int
    """What the prefix will take when complete. All of it is set aside from the start."""
    claim: Claim
    state: Any = None
    filled_tokens: int = 0
    computed_tokens: int = 0
    """How many positions have ever been run through the model for it, as against loaded."""
    loading: Future[Any] | None = None
    leases: int = 0
    loading_tokens: int = 0
    """What `filled_tokens` will be once `loading` is done."""


@dataclass(frozen=True, eq=False)
class Lease:
    entry: Entry
    working_bytes: int


@dataclass(frozen=True, eq=False)
class Branch:
    """What was read on from a prefix: a conversation's turns, a question being typed, or a reply."""

    entry: Entry
    ids: list[int]
    state: Any
    """For a reply, a `Splice`, since the prompt that it followed is gone."""
    size_bytes: int
    kind: Literal["history", "unsent", "reply"] = "history"
    learner: str = ""
    """Nobody else may use an unsent question or a reply, or their timings would tell of it."""

    def opens(self, entry: Entry, ids: list[int]) -> bool:
        return entry is self.entry and self.kind == "history" and ids[: len(self.ids)] == self.ids

    def is_of(self, learner: str, kind: str) -> bool:
        return (self.learner, self.kind) == (learner, kind)


class PrefixCache:
    def __init__(self, budget_bytes: int, branch_budget_bytes: float = math.inf) -> None:
        """`branch_budget_bytes` is the part of the budget that conversations and drafts may take."""
        self.budget_bytes = budget_bytes
        self._branch_budget_bytes = branch_budget_bytes
        self.used_bytes = 0
        self._entries: OrderedDict[str, Entry] = OrderedDict()  # least recently used first
        self._branches: list[Branch] = []  # oldest first
        self._leases: set[Lease] = set()

    def get(self, key: str) -> Entry | None:
        return self._entries.get(key)

    def keys(self) -> list[str]:
        return list(self._entries)

    def acquire(
        self, key: str, size_bytes: int, working_bytes: int, claim: Claim, *, over_branches: bool = False
    ) -> Lease | None:
        """Hold a prefix, new if need be, plus working memory, until `release`.

        To make room it drops unsent questions, conversations, guesses, and then the least recently used of
        the rest, as far as the claim allows. With `over_branches`, any claim may drop the first two.
        If that would not be enough, it changes nothing and returns None.
        """
        entry = self._entries.get(key)
        needed = working_bytes + (0 if entry else size_bytes)
        idle = [e for e in self._entries.values() if not e.leases and e is not entry]
        spare: list[Entry | Branch] = [e for e in idle if e.claim == Claim.GUESS]
        if claim == Claim.DEMAND or over_branches:
            spare = [*sorted(self._branches, key=lambda branch: branch.kind != "unsent"), *spare]
        if claim == Claim.DEMAND:
            spare += [e for e in idle if e.claim != Claim.GUESS]
        if self.used_bytes - sum(held.size_bytes for held in spare) + needed > self.budget_bytes:
            return None
        while self.used_bytes + needed > self.budget_bytes:
            if isinstance(victim := spare.pop(0), Entry):
                self.forget(victim.key)
            else:
                self._prune(lambda branch: branch is victim)
        entry = self._entries.setdefault(key, Entry(key, size_bytes, claim))
        self._entries.move_to_end(key)
        entry.claim = max(entry.claim, claim)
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
            self._prune(lambda branch: branch.entry is entry)
            self._free_if_orphaned(entry)

    def longest_branch(self, entry: Entry, ids: list[int]) -> Branch | None:
        """Of those that `ids` begin with. It is not leased: copy what is wanted of it at once."""
        return max((b for b in self._branches if b.opens(entry, ids)), key=lambda b: len(b.ids), default=None)

    def take_unsent(self, entry: Entry, learner: str) -> Branch | None:
        """What was read ahead for a learner. It serves once."""
        found = next((b for b in self._branches if b.is_of(learner, "unsent") and b.entry is entry), None)
        self._prune(lambda branch: branch is found)
        return found

    def replies(self, entry: Entry, learner: str) -> list[Branch]:
        """The latest first."""
        return [b for b in reversed(self._branches) if b.is_of(learner, "reply") and b.entry is entry]

    def keep(self, new: Branch) -> None:
        """Only if there is free room. It replaces what it continues, or its learner's unsent question."""
        if new.kind == "history":
            self._prune(lambda branch: branch.opens(new.entry, new.ids))
        elif new.kind == "unsent":
            self._prune(lambda branch: branch.is_of(new.learner, "unsent"))
        if self.get(new.entry.key) is new.entry and self.used_bytes + new.size_bytes <= self.budget_bytes:
            self._branches.append(new)
            self.used_bytes += new.size_bytes
            alike = [b for b in self._branches if b.kind == new.kind]
            oldest = alike[:-_MOST_BRANCHES]
            self._prune(lambda branch: branch in oldest)
            while sum(branch.size_bytes for branch in self._branches) > self._branch_budget_bytes:
                self.used_bytes -= self._branches.pop(0).size_bytes

    def check(self) -> None:
        """Raise AssertionError unless the books balance."""
        entries = {*self._entries.values(), *(lease.entry for lease in self._leases)}
        owed = sum(e.size_bytes for e in entries) + sum(b.size_bytes for b in self._branches)
        owed += sum(lease.working_bytes for lease in self._leases)
        if not owed == self.used_bytes <= self.budget_bytes:
            raise AssertionError(f"{owed} bytes held, {self.used_bytes} counted, {self.budget_bytes} allowed")
        for entry in entries:
            if entry.leases != sum(lease.entry is entry for lease in self._leases):
                raise AssertionError(f"the lease count of {entry.key} is wrong")
        for branch in self._branches:
            if self.get(branch.entry.key) is not branch.entry:
                raise AssertionError(f"a conversation keeps {branch.entry.key} alive, uncounted")

    def _prune(self, unwanted: Callable[[Branch], bool]) -> None:
        for branch in list(filter(unwanted, self._branches)):
            self._branches.remove(branch)
            self.used_bytes -= branch.size_bytes

    def _free_if_orphaned(self, entry: Entry) -> None:
        if not entry.leases and self._entries.get(entry.key) is not entry:
            self.used_bytes -= entry.size_bytes
            entry.state = entry.loading = None
