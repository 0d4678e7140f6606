"""The macros that reason about types, as tables. Each table takes one dbt invocation."""

from harness import only

pytestmark = only("duckdb")


def assert_table(project, macro, rows, more=""):
    """A row is the arguments, then the result."""
    expected = {f"dm.{macro}({', '.join(map(repr, row[:-1]))}{more})": row[-1] for row in rows}
    assert project.evaluate(expected, "{% set dialect = dm._seam('_dialect')() %}") == expected


def test_families(project):
    rows = [
        ("INTEGER", "integer"),
        ("UBIGINT", "integer"),
        ("numeric(10, -2)", "decimal"),
        ("double precision", "float"),
        ("character varying(20)", "text"),
        ("timestamp(3) with time zone", "timestamptz"),
        ("timestamp(6) without time zone", "timestamp"),
        ("TIMESTAMP_NS", "timestamp"),
        ("integer[]", "nested"),
        ("row(a integer)", "nested"),
        ("ENUM('a', 'b')", "other"),
        ("interval", "other"),
    ]
    assert_table(project, "_type_family", rows)


def test_which_type_keeps_every_value_of_which(project):
    rows = [
        ("bigint", "integer", True),
        ("integer", "bigint", False),
        ("bigint", "uinteger", True),
        ("ubigint", "tinyint", False),
        ("decimal(12,2)", "integer", True),
        ("decimal(11,2)", "integer", False),
        ("decimal(12,1)", "decimal(5,2)", False),
        ("numeric", "numeric(38,9)", True),
        ("numeric(38,9)", "numeric", False),
        ("double", "integer", True),
        ("double", "bigint", False),
        ("real", "double", False),
        ("text", "character varying(5)", True),
        ("varchar(4)", "varchar(5)", False),
        ("timestamp", "date", True),
        ("timestamp(3)", "timestamp(6)", False),
        ("timestamp_ns", "timestamp", False),
        ("timestamp with time zone", "timestamp", False),
        ("bigint[]", "integer[]", True),
        ("varchar", "integer", False),
    ]
    assert_table(project, "_keeps_every_value", rows)


def test_the_type_that_holds_a_stored_and_a_sent_one(project):
    rows = [
        ("INTEGER", "BIGINT", "BIGINT"),
        ("BIGINT", "INTEGER", "BIGINT"),
        ("UINTEGER", "TINYINT", "BIGINT"),
        ("DECIMAL(5,2)", "DECIMAL(6,0)", "DECIMAL(8,2)"),
        ("INTEGER", "DECIMAL(3,2)", "DECIMAL(12,2)"),
        ("DECIMAL(38,0)", "DECIMAL(3,2)", "DECIMAL(38,0)"),
        ("INTEGER", "VARCHAR", "INTEGER"),
        ("DATE", "TIMESTAMP", "TIMESTAMP"),
        ("INTEGER[]", "BIGINT[]", "BIGINT[]"),
        ("STRUCT(a INTEGER)", 'STRUCT("b c" DATE, A BIGINT)', 'STRUCT("a" BIGINT, "b c" DATE)'),
        ("MAP(VARCHAR, INTEGER)", "MAP(VARCHAR, BIGINT)", "MAP(VARCHAR, BIGINT)"),
    ]
    assert_table(project, "_merged_type", rows, ", dialect")
