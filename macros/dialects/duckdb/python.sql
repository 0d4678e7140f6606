{#- dbt-duckdb calls `model` with the run's connection, and then `materialize`, mostly with a second one. Only the
    first is in the run's transaction. Rows that may still be streaming from it are read to their end by the second,
    since a new statement would cut the stream off. -#}
{% macro duckdb___python_staging_code(run, table) -%}
{{ compiled_code }}

import sys as _dedup_sys

import duckdb as _dedup_duckdb

_dedup_model = model


def model(dbt, session):
    global _dedup_session
    _dedup_session = session
    dbt.is_incremental = {{ not run.is_fresh }}
    return _dedup_model(dbt, session)


def materialize(rows, connection):
    pandas = _dedup_sys.modules.get("pandas")
    is_frame = pandas and isinstance(rows, pandas.DataFrame)
    if not is_frame and not isinstance(rows, _dedup_duckdb.DuckDBPyRelation):
        connection.register("{{ table }}_rows", rows)
        rows = connection.table("{{ table }}_rows").to_arrow_table()
    _dedup_session.register("{{ table }}_rows", rows)
    _dedup_session.execute("create temporary table {{ table }} as select * from {{ table }}_rows")
    _dedup_session.unregister("{{ table }}_rows")
{% endmacro %}
