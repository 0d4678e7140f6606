"""The quarantine and the grace of docs/bad_data.md, one row at a time. `table` is a rules.Table."""

from dataclasses import dataclass, field

RUN_TIME = 1000  # A time is a day of 2020, or this plus the number of a run.


@dataclass
class Held:
    row: dict
    rules: str
    first_seen: int
    last_seen: int


@dataclass
class Quarantine:
    held: list = field(default_factory=list)

    def release(self, table):
        """Judges the held rows again, and takes out those that pass."""
        for held in self.held:
            held.rules = table.broken_rules(held.row)
        released = [held for held in self.held if not held.rules]
        self.held = [held for held in self.held if held.rules]
        return released

    def hold(self, table, rows, run):
        """Of rows that differ only where an update does not look, the lowest of the latest batch is kept."""
        candidates = [*self.held, *(Held(row, table.broken_rules(row), run, run) for row in rows)]
        self.held = []
        for held in sorted(candidates, key=lambda held: (-held.last_seen, table.value_order(held.row))):
            if same := [kept for kept in self.held if table.is_same_row(kept.row, held.row)]:
                same[0].first_seen = min(same[0].first_seen, held.first_seen)
            else:
                self.held.append(held)

    def supersede(self, table, good, seen):
        self.held = [
            held
            for held in self.held
            if table.key(held.row) != table.key(good)
            or (table.version(good), seen) <= (table.version(held.row), held.last_seen)
        ]

    def drop(self, table, keys):
        self.held = [held for held in self.held if table.key(held.row) not in keys]


def hours_at(time):
    """Runs follow each other within a second."""
    return time * 24 if time < RUN_TIME else 10**6 + time / 10**4


@dataclass
class Grace:
    first_misses: dict = field(default_factory=dict)

    def sight(self, key, time=None):
        """In this batch or, with a time, in an extract that is not read."""
        if key in self.first_misses and (time is None or time > self.first_misses[key]):
            del self.first_misses[key]

    def miss(self, key, time, hours):
        """Returns whether the key's grace is over."""
        return hours_at(time) - hours_at(self.first_misses.setdefault(key, time)) >= hours
