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

    def _numbers(self, first: int, last: int) -> str:
        if self.engine != "trino":
            return f"select cast(n as bigint) as n from generate_series({first}, {last - 1}) as numbers (n)"
        thousands = f"unnest(sequence({first // 1000}, {last // 1000})) as a (high), unnest(sequence(0, 999)) as b (low)"
        return f"select high * 1000 + low as n from {thousands} where high * 1000 + low between {first} and {last - 1}"

    def _select(self, first: int, last: int, revision: str = "1", where: str = "true") -> str:
        shop = "case when n % 20 not in (0, 4) then n % 4 end" if self.null_keys else "n % 4"
        return f"""
            select
                cast({shop} as integer) as shop,
                cast((n - n % 4) / 4 as bigint) as order_id,
                cast(timestamp '2026-01-01 00:00:00' + interval '1' second * cast(n % 86400 + 86400 * revision as integer)
                    as timestamp(6)) as updated_at,
                cast(n * 31 % 99991 as integer) as customer_id,
                cast(case (n + revision) % 3 when 0 then 'new' when 1 then 'paid' else 'shipped' end as varchar) as status,
                'ref-' || cast(n * 48271 % 2147483647 as varchar) || '-' || cast(n * 16807 % 999983 as varchar) as reference,
                cast((n * 37 % 100000 + revision) * 0.01 as decimal(12, 2)) as amount,
                cast(n % 977 as double precision) / 8 as weight,
                n % 11 = 0 as is_gift,
                cast(date '2024-01-01' + interval '1' day * cast(n % 700 as integer) as date) as ordered_on
            from (select n, {revision} as revision from ({self._numbers(first, last)}) as numbered where {where}) as revised
        """

    def _batch(self, *parts: str, order: str = "reference") -> str:
        """The reference is unrelated to the key, so sorting by it shuffles."""
        return f"select * from ({' union all '.join(parts)}) as parts order by {order}"

    def stored(self) -> str:
        return self._batch(self._select(0, self.rows))

    def extract(self, changed: float = 0.02) -> str:
        """Everything again: some changed, 0.5% new, 0.5% gone, and 1% with an older copy too."""
        revision = f"case when {LOT} < {round(changed * 10000)} then 2 else 1 end"
        return self._batch(
            self._select(0, self.rows + self.rows // 200, revision, f"{LOT} < 9950"),
            self._select(0, self.rows, "0", "n % 100 = 7 and " + f"{LOT} < 9950"),
        )

    def trickle(self, size: int) -> str:
        """Nine tenths changes, from all over the table, and one tenth new."""
        changes = self._select(0, self.rows, "2", f"n % {self.rows * 10 // (size * 9)} = 3")
        return self._batch(changes, self._select(self.rows, self.rows + size // 10))

    def newcomers(self, size: int) -> str:
        return self._batch(self._select(self.rows, self.rows + size), order="customer_id")
