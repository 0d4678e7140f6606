{#- The rows of a first load or full refresh, as the table's own columns. -#}
{% macro _fresh_rows_sql(run, condition='true') -%}
    select {{ dedup_merge._list(run.columns, 'cast({slot} as {type}){collate} as {quoted}') }}
    from {{ run.changes }} as changes
    where action = 'inserted' and {{ condition }}
{%- endmacro %}


{#- Constraints meet the rows only here, after deduplication. -#}
{% macro _create_table(run, relation, condition='true', create='create', options=none) %}
    {% set head = create ~ (' unlogged' if config.get('unlogged') and run.dialect.name == 'postgres' else '') ~ ' table ' ~ relation %}
    {% set options = dedup_merge._seam('_table_options_sql')() if options is none else options %}
    {% set rows = dedup_merge._fresh_rows_sql(run, condition) %}
    {% if run.settings.has_contract %}
        {% do dedup_merge._execute(head ~ ' ' ~ get_table_columns_and_constraints() ~ ' ' ~ options) %}
        {% do dedup_merge._add_columns(relation, run.columns | rejectattr('in_contract')) %}
        {% do dedup_merge._execute('insert into ' ~ relation ~ ' (' ~ dedup_merge._list(run.columns, '{quoted}') ~ ')\n' ~ rows) %}
    {% else %}
        {% do dedup_merge._execute(head ~ ' ' ~ options ~ ' as\n' ~ rows) %}
    {% endif %}
{% endmacro %}


{% macro _drop_existing(run, cascade=false) %}
    {% do dedup_merge._execute('drop ' ~ run.existing.replace('_', ' ') ~ ' ' ~ run.target ~ (' cascade' if cascade else '')) %}
    {% do adapter.cache_dropped(run.target) %}
{% endmacro %}
