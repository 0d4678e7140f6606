"""The quarantine and the grace of docs/bad_data.md, one row at a time. `table` is a rules.Table."""

from dataclasses import dataclass, field

RUN_TIME = 1000  # A time is a day of 2020, or this plus the number of a run.


@dataclass
class Held:
    row: dict
    rules: str
    first_seen: int
    last_seen: int
    since: int
    until: int | None = None  # With a history, a row that is overtaken stays.
    passes: bool = False


@dataclass
class Quarantine:
    held: list = field(default_factory=list)
    has_released_to_history: bool = False

    def release(self, table):
        """Judges the held rows again, and takes out those that pass."""
        for held in self.held:
            held.rules = table.broken_rules(held.row)
        released = [held for held in self.held if not held.rules]
        self.held = [held for held in self.held if held.rules]
        return released

    def judge_overtaken(self, table):
        for held in self.held:
            held.passes = not table.broken_rules(held.row)

    def release_overtaken(self):
        staying = [held for held in self.held if not held.passes or held.until is None]
        self.has_released_to_history |= staying != self.held
        self.held = staying

    def hold(self, table, rows, run):
        """Of rows that differ only where an update does not look, the lowest of the latest batch is kept."""
        candidates = [*self.held, *(Held(row, table.broken_rules(row), run, run, table.seen_at(row)) for row in rows)]
        self.held = []
        for held in sorted(candidates, key=lambda held: (-held.last_seen, table.value_order(held.row))):
            same = [kept for kept in self.held if table.is_same_row(kept.row, held.row)]
            has_gaps = not table.options.recency or table.options.on_absence != "ignore"
            is_empty = has_gaps and held.since == held.until
            if same := [kept for kept in same if not has_gaps or is_empty or touch(kept, held)]:
                same[-1].first_seen = min(same[-1].first_seen, held.first_seen)
                same[-1].since = same[-1].since if is_empty else min(same[-1].since, held.since)
            else:
                self.held.append(held)
        if table.options.history and not table.options.recency:
            keys = {table.key(row) for row in rows}
            for held in [held for held in self.held if held.last_seen < run and table.key(held.row) in keys]:
                self.overtake(table, held, stays=True)

    def supersede(self, table, good, seen):
        for held in [held for held in self.held if table.key(held.row) == table.key(good)]:
            is_corrected = table.options.recency and table.version(good) == table.version(held.row)
            if (table.version(good), seen) > (table.version(held.row), held.last_seen):
                self.overtake(table, held, stays=not is_corrected)

    def drop(self, table, keys, stays=True):
        for held in [held for held in self.held if table.key(held.row) in keys]:
            self.overtake(table, held, stays)

    def overtake(self, table, held, stays):
        if not (stays and table.options.history):
            self.held = [other for other in self.held if other is not held]
        elif held.until is None:
            held.until = table.seen_at(held.row)


def touch(one, other):
    return all(first.until is None or second.since <= first.until for first, second in [(one, other), (other, one)])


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
