{#- A table's rows under their slots. While a schema change is `pending`, as they will be after it. -#}
{% macro _table_rows(run, pending=false) -%}
    (
        select
        {%- for column in run.columns + run.dialect.locator %}
            {%- if pending and column.is_new %} cast(null as {{ column.type }}){{ column.collate }}
            {%- elif pending and column.old_type %} {{ dedup_merge._retyped_sql(column, 'held.' ~ column.quoted) }}
            {%- else %} held.{{ column.old_quoted if pending and column.old_quoted else column.quoted }}
            {%- endif %} as {{ column.slot }},
        {%- endfor %} true as found
        from {{ run.target }} as held
    )
{%- endmacro %}


{% macro _is_live(run, alias=none) %}
    {{ return((alias ~ '.' if alias else '') ~ run.deleted_at.slot ~ ' is null' if run.deleted_at else 'true') }}
{% endmacro %}


{#- Never NULL. `left_values` replaces the left side of some columns, by slot. -#}
{% macro _differs(columns, left, right, left_values={}) %}
    {% set comparable = dedup_merge._seam('_comparable_sql') %}
    {% set conditions = [] %}
    {% for column in columns %}
        {% set value = left_values.get(column.slot, left ~ '.' ~ column.slot) %}
        {% do conditions.append(comparable(column, value) ~ ' is distinct from ' ~ comparable(column, right ~ '.' ~ column.slot)) %}
    {% endfor %}
    {{ return('(' ~ (conditions | join('\n                or ')) ~ ')' if conditions else 'false') }}
{% endmacro %}


{#- The actions of a change set that come to each kind of write. `advanced` stores only a newer version. -#}
{% macro _actions(write) %}
    {% set actions = {'insert': ['inserted'], 'update': ['updated', 'restored', 'advanced', 'tombstoned'], 'delete': ['deleted']} %}
    {{ return(actions.get(write) or actions.values() | sum(start=[])) }}
{% endmacro %}


{% macro _leads_to(write) %}
    {{ return(dedup_merge._is_one_of(dedup_merge._actions(write))) }}
{% endmacro %}


{% macro _is_one_of(actions) %}
    {{ return("changes.action in ('" ~ (actions | join("', '")) ~ "')") }}
{% endmacro %}


{% macro _changed_keys(run, condition) -%}
    (select {{ dedup_merge._list(run.key) }}, true as found from {{ run.changes }} as changes where {{ condition }})
{%- endmacro %}


{#- The table as the change set will leave it. -#}
{% macro _planned_rows(run) -%}
    (
        {%- if not run.is_fresh %}
        select {{ dedup_merge._list(run.columns) }}
        from {{ dedup_merge._rows_without_keys(run.key, run.table_rows, dedup_merge._changed_keys(run, dedup_merge._leads_to('any')), run.null_columns) }} as untouched
        union all
        {%- endif %}
        select {{ dedup_merge._list(run.columns) }}
        from {{ run.changes }} as changes
        where {{ dedup_merge._leads_to('insert') }} or {{ dedup_merge._leads_to('update') }}
    )
{%- endmacro %}
