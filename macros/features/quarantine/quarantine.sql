{% macro quarantine(relation) %}
    {% do dedup_merge._assert_relation('quarantine', relation) %}
    {% if not execute %}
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
