{#- dbt-duckdb calls `model` with the run's connection, and then `materialize`, mostly with a second one. Only the
    first is in the run's transaction. Rows that may still be streaming from it are read to their end by the second,
    since a new statement would cut the stream off. -#}
{% macro duckdb___python_staging_code(run, table) -%}
{%- set problem = ": the model has ended the run's transaction, so its table was left as it is. "
    ~ 'Remove its commit or rollback.' -%}
{{ compiled_code }}

import sys as _dedup_sys

import duckdb as _dedup_duckdb

_dedup_model = model


def _dedup_transaction_start():
    return _dedup_session.execute("select epoch_us(now())").fetchall()


def model(dbt, session):
    global _dedup_session, _dedup_began
    _dedup_session = session
    _dedup_began = _dedup_transaction_start()
    dbt.is_incremental = {{ not run.is_fresh }}
    return _dedup_model(dbt, session)


def materialize(rows, connection):
    pandas = _dedup_sys.modules.get("pandas")
    if pandas and isinstance(rows, pandas.DataFrame):
        # As an enum, the column would refuse the next new category.
        rows = rows.astype(dict.fromkeys(rows.select_dtypes("category"), object))
    elif not isinstance(rows, _dedup_duckdb.DuckDBPyRelation):
        connection.register("{{ table }}_rows", rows)
        rows = connection.sql("from {{ table }}_rows").to_arrow_table()
    if _dedup_transaction_start() != _dedup_began:
        raise RuntimeError({{ tojson(run.name ~ problem) }})
    _dedup_session.register("{{ table }}_rows", rows)
    _dedup_session.execute("create temporary table {{ table }} as select * from {{ table }}_rows")
    _dedup_session.unregister("{{ table }}_rows")
{% endmacro %}
