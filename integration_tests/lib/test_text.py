"""The macros that read names and write SQL text, as tables."""

from harness import only

pytestmark = only("duckdb")
COLUMNS = """{% set columns = [
    dm._column('Amount', 'integer', 1), dm._column('amount', 'integer', 2), dm._column('Shop, North', 'text', 3)
] %}"""
RELATIONS = """
    {% set rows = dm._cte('rows', 'select 1 as id') %}
    {% set odd, even = dm._subset('some', rows, 'id = 1'), dm._subset('some', rows, 'id = 2') %}
    {% set template %}
        select 'a

        b' as kept,

            {{ dm._verbatim("it's  \n        mine") }} as mine
        from orders
    {% endset %}
"""


def test_names(project):
    expected = {
        """dm._unquoted(' "a ""b"" c" ')""": 'a "b" c',
        "dm._unquoted('`a`')": "a",
        """dm._unquoted('"a')""": '"a',
        """dm._folded(' " Order ID " ')""": "order id",
        "dm._split_names('[shop, order_id,]')": ["shop", "order_id"],
        """dm._split_names('"a, b", f(c, d)')""": ['"a, b"', "f(c, d)"],
        "dm._names(dm._columns_named('Amount', columns))": ["Amount"],
        "dm._names(dm._columns_named('AMOUNT', columns))": ["Amount", "amount"],
        "dm._column_named('AMOUNT', columns)": None,
        "dm._names(dm._resolve_columns('m', 'o', ['shop, north', 'amount, Amount'], columns))": [
            "Shop, North",
            "amount",
            "Amount",
        ],
        "dm._names(dm._mentioned(columns, 'amounts > 0'))": [],
        "dm._list(columns)": "c1_amount, c2_amount, c3_shopnorth",
        "dm._nearest('recensy', dm._option_table(dm._features())[0])": "recency",
        """dm._quote('a"b')""": '"a""b"',
        """dm._literal("it's")""": "'it''s'",
        "dm._literal(none)": "null",
        "dm._side_name({'identifier': 'o' * 47}, 'runs')": "o" * 47 + "__dedup_runs",
        "dm._bytes_of(dm._side_name({'identifier': 'é' * 24}, 'extracts')) | length": 63,
    }
    assert project.evaluate(expected, COLUMNS) == expected


def test_relations_become_ctes_that_read_downwards(project):
    rows = "dedup_rows as {}(\n    select 1 as id\n)"
    some = "dedup_some{} as (\n    select * from dedup_rows where id = {}\n)"
    expected = {
        "dm._readable('select * from ' ~ odd)": f"with {rows.format('')},\n{some.format('', 1)}\n"
        "select * from dedup_some",
        "dm._readable('from ' ~ odd ~ ', ' ~ even)": f"with {rows.format('not materialized ')},\n"
        f"{some.format('', 1)},\n{some.format('_2', 2)}\nfrom dedup_some, dedup_some_2",
        "dm._readable('from ' ~ rows ~ ', ' ~ rows, shares=true)": f"with {rows.format('')}\n"
        "from dedup_rows, dedup_rows",
        "dm._readable('with own as (from ' ~ rows ~ ') from own')": f"with {rows.format('')},\n"
        "own as (from dedup_rows) from own",
        "dm._readable(template, indent=2)": "  select 'a\n\n        b' as kept,\n"
        "      it's  \n        mine as mine\n  from orders",
        "dm._where(none, 'a', '', 'b')": "where a and b",
        "dm._where(none)": "",
    }
    assert project.evaluate(expected, RELATIONS) == expected
