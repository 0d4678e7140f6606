{% macro quarantine(relation) %}
    {% if dedup_merge._is_fixture('quarantine', relation) %}
        {{ return(dedup_merge._no_held_rows_of_fixture(relation)) }}
    {% elif not execute %}
        {{ return(relation) }}
    {% endif %}
    {% set run = dedup_merge._read_whole_state(dedup_merge._reader_of(relation)) %}
    {% if 'held' not in run.session.state %}
        {% set problem = 'dedup_merge.quarantine reads held rows, and this model holds none.' %}
        {% do dedup_merge._assert_has_option(relation, 'quarantine_when', problem, 'dedup_quarantine_when') %}
        {#- A reader that is run too early then fails on the name of the table that is missing. -#}
        {{ return(dedup_merge._state(run, 'held')) }}
    {% endif %}
    {% set select %}
        select
            {{ dedup_merge._lines(dedup_merge._each(dedup_merge._held_columns(run), '{quoted}')) }},
            _dedup_{{ dedup_merge._quarantine_fields() | join(', _dedup_') }}
        from {{ dedup_merge._state(run, 'held') }}
        where {{ dedup_merge._is_current_entry_sql(run, 'held') }}
    {% endset %}
    {{ return(dedup_merge._seam('_relation_sql')(dedup_merge._readable(select, indent=4), 'quarantine')) }}
{% endmacro %}


{#- A unit test's rows have no quarantine. If the model is built, that of its table shows the batch-only columns. -#}
{% macro _no_held_rows_of_fixture(relation) %}
    {% set run, built = dedup_merge._reader('dedup_merge.quarantine'), dedup_merge._built_behind(relation) %}
    {% set given = dedup_merge._held_columns(built) if built and 'held' in built.session.state else [] %}
    {% set select %}
        select
            {{ dedup_merge._list(given, 'cast(null as {type}) as {quoted}') or 'given.*' }},
            {{ dedup_merge._cast('null', run.dialect.varchar) }} as _dedup_rules,
            {{ dedup_merge._cast('null', run.dialect.timestamptz) }} as _dedup_first_seen,
            {{ dedup_merge._cast('null', run.dialect.timestamptz) }} as _dedup_last_seen
        from {{ relation }} as given
        where false
    {% endset %}
    {{ return(dedup_merge._seam('_relation_sql')(dedup_merge._readable(select, indent=4), 'quarantine')) }}
{% endmacro %}
