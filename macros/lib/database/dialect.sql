{#- A seam is something that an engine may do differently. `default___name` is its standard form, and an engine
    overrides it as `<adapter>___name`. This returns the version for the adapter in use. -#}
{% macro _seam(name) %}
    {#- dbt's parser accepts only a literal name in a call on `adapter` itself. -#}
    {% set engine = adapter %}
    {{ return(engine.dispatch(name, 'dedup_merge')) }}
{% endmacro %}


{#- Returns the engine's facts, as a dialect record under the adapter's name. -#}
{% macro default___dialect() %}
    {{ return(dedup_merge._new_dialect()) }}
{% endmacro %}


{#- Returns the strategy that dbt's `incremental` takes for a model with a key, unless it is told otherwise. -#}
{% macro default___default_strategy() %}
    {{ return('delete+insert') }}
{% endmacro %}


{% macro _tested_dialect(subject) %}
    {% do dedup_merge._reject_dbt_v2(subject) %}
    {% set dialect = dedup_merge._seam('_dialect')() %}
    {% if dialect.name != adapter.type() %}
        {% do dedup_merge._fail(subject, 'dedup_merge has not been tested on the ' ~ adapter.type() ~ ' adapter.',
            ['It runs on DuckDB, PostgreSQL and Trino. docs/design.md in the package says how to add an engine.']) %}
    {% endif %}
    {{ return(dialect) }}
{% endmacro %}


{#- dbt v2 passes over the package's version range. -#}
{% macro _reject_dbt_v2(subject) %}
    {% if dbt_version.split('.')[0] | int >= 2 %}
        {% do dedup_merge._fail(subject, 'dedup_merge does not run on dbt ' ~ dbt_version ~ '. Nothing was written.', [
            'That dbt keeps no transaction across statements, so a failed run could not be taken back.',
            'Use dbt-core 1.10 to 1.12.'
        ]) %}
    {% endif %}
{% endmacro %}
