{#- Values that a stored row takes from batch rows other than its winner.
    Each SELECT of such updates has the key and the updatable columns. -#}


{#- The stored rows that gain a value from a late row, as they are afterwards. -#}
{% macro _gained_rows_sql(layout, candidates, fills) %}
    {% set traced = dedup_merge._traced(layout) %}
        select
            {% for column in layout.key + layout.updatable %}
            {{ 'fills' if column in traced else 'stored' }}.{{ column.slot }},
            {% endfor %}
            true as found
        from {{ dedup_merge._subset('gaining', fills, 'gains') }} as fills
        {{ dedup_merge._lookup_join(candidates.match, candidates.stored_rows, 'stored', 'fills') }}
{% endmacro %}


{#- The change set again, where the keys of `updates` have those values, and these `texts` as their action or cause. -#}
{% macro _with_updates_sql(run, layout, changes, updates, texts={}) %}
    {% set updatable = dedup_merge._names(layout.updatable) %}
    {% set updated = 'case when updates.found then {1} else changes.{0} end as {0}' %}
    {% set values = [] %}
    {% for name in ['action', 'cause', 'is_tied', 'thaws', 'is_winner', 'remembers'] %}
        {% do values.append(dedup_merge._fill(updated, name, dedup_merge._literal(texts[name])) if name in texts
            else 'changes.' ~ name) %}
    {% endfor %}
    {% for column in layout.located %}
        {% do values.append(dedup_merge._fill(updated, column.slot, 'updates.' ~ column.slot)
            if column.name in updatable else 'changes.' ~ column.slot) %}
    {% endfor %}
    {% set own = dedup_merge._each(dedup_merge._kept_as_sent(run, layout), 'changes.sent_{slot}') %}
        select
            {{ dedup_merge._lines(values + own) }}
        from {{ changes.rows }} as changes
        left join {{ updates }} as updates
            on {{ dedup_merge._same_key_sql(changes.match, 'changes', 'updates') }}
{% endmacro %}
