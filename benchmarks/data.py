"""Orders made from their numbers, the same on every engine and in every run."""

from dataclasses import dataclass

KEY = ("shop", "order_id")
VALUES = ("updated_at", "customer_id", "status", "reference", "amount", "weight", "is_gift", "ordered_on")
COLUMNS = ", ".join(KEY + VALUES)
# Spreads the numbers evenly over 10,000 lots, so that a share of the rows is a range of lots.
LOT = "n * 7919 % 10007 * 10000 / 10007"


@dataclass(frozen=True)
class Orders:
    engine: str
    rows: int
    null_keys: bool = False

    def _numbers(self, first: int, last: int, stride: int) -> str:
        """Shuffled, by stepping through them with a large prime."""
        count = last - first
        if self.engine == "trino":
            grid = f"unnest(sequence(0, {(count - 1) // 1000})) as a (high), unnest(sequence(0, 999)) as b (low)"
            steps = f"(select high * 1000 + low as step from {grid}) as steps where step < {count}"
        else:
            steps = f"generate_series(0, {count - 1}) as steps (step)"
        return f"select {first} + cast(step as bigint) * {stride} % {count} as n from {steps}"

    def _select(self, first: int, last: int, revision: str = "1", where: str = "true", stride: int = 2654435761) -> str:
        shop = "case when n % 20 not in (0, 4) then n % 4 end" if self.null_keys else "n % 4"
        return f"""
            select
                cast({shop} as integer) as shop,
                cast((n - n % 4) / 4 as bigint) as order_id,
                cast(timestamp '2026-01-01 00:00:00'
                    + interval '1' second * cast(n % 86400 + 86400 * revision as integer)
                    as timestamp(6)) as updated_at,
                cast(n * 31 % 99991 as integer) as customer_id,
                cast(case (n + revision) % 3 when 0 then 'new' when 1 then 'paid' else 'shipped' end
                    as varchar) as status,
                'ref-' || cast(n * 48271 % 2147483647 as varchar)
                    || '-' || cast(n * 16807 % 999983 as varchar) as reference,
                cast((n * 37 % 100000 + revision) * 0.01 as decimal(12, 2)) as amount,
                cast(n % 977 as double precision) / 8 as weight,
                n % 11 = 0 as is_gift,
                cast(date '2024-01-01' + interval '1' day * cast(n % 700 as integer) as date) as ordered_on
            from (
                select n, {revision} as revision from ({self._numbers(first, last, stride)}) as numbered where {where}
            ) as revised
        """

    def stored(self, where: str = "true") -> str:
        return self._select(0, self.rows, where=where, stride=1000000007)

    def in_order(self) -> str:
        """The stored rows as they arrived, by their `order_id`."""
        return self._select(0, self.rows, stride=1)

    def extract(self, changed: float = 0.02) -> str:
        """Everything again: some changed, 0.5% new, 0.5% gone, and 1% with an older copy too."""
        revision = f"case when {LOT} < {round(changed * 10000)} then 2 else 1 end"
        current = self._select(0, self.rows + self.rows // 200, revision, f"{LOT} < 9950")
        older = self._select(0, self.rows, "0", f"n % 100 = 7 and {LOT} < 9950")
        return f"{current} union all {older}"

    def trickle(self, size: int) -> str:
        """Nine tenths changes, from all over the table, and one tenth new."""
        changes = self._select(0, self.rows, "2", f"n % {self.rows * 10 // (size * 9)} = 3")
        return f"{changes} union all {self._select(self.rows, self.rows + size // 10)}"

    def revised(self, size: int, turn: int) -> str:
        """Changes to that many rows from all over the table, and to others in each turn."""
        return self._select(0, self.rows, "2", f"n % {self.rows // size} = {turn}")

    def recent(self, size: int, turn: int) -> str:
        """Nine tenths changes among the highest keys, and one tenth new keys above those of the last turn."""
        changes = self._select(self.rows - size * 9, self.rows, str(turn + 2), "n % 10 = 3")
        first_new = self.rows + turn * size // 10
        return f"{changes} union all {self._select(first_new, first_new + size // 10)}"

    def lookback(self) -> str:
        """The 5% of the rows that were updated last, again. One in ten has changed since."""
        return self._select(0, self.rows, "case when n % 10 = 3 then 2 else 1 end", "n % 86400 >= 86400 * 0.95")

    def resent(self, share: float) -> str:
        """A share of the table again, with one row in fifty changed."""
        return self._select(0, self.rows, "case when n % 50 = 3 then 2 else 1 end", f"{LOT} < {round(share * 10000)}")

    def newcomers(self, size: int) -> str:
        return f"{self._select(self.rows, self.rows + size)} order by customer_id"

    def nightly(self, nights: int) -> str:
        """The whole table for each night. From one to the next, 2% change, 0.5% go and 0.5% come back."""
        values = [
            f"amount + night - (night + order_id) % 50 as {name}" if name == "amount" else name for name in VALUES
        ]
        return f"""
            select {", ".join([*KEY, *values])}, date '2025-01-01' + cast(night as integer) as night
            from ({self.stored()}) as orders cross join generate_series(1, {nights}) as nights (night)
            where (night + order_id) % 200 <> 0
        """
