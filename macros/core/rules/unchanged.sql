{#- The one definition of "unchanged": a sent row that equals the live stored row in every compared column.
    Each route that sets rows aside early asks for the same and for an equal version, so it can only be stricter. -#}


{#- The columns in which a row must equal the live stored one to be unchanged, whatever else is sent. -#}
{% macro _versioned_values(layout) %}
    {{ return(layout.recency + dedup_merge._without(layout.compared, layout.recency)) }}
{% endmacro %}


{#- For the rows called `sent`, joined to `stored`. -#}
{% macro _may_change_sql(layout) %}
    {% set is_tombstone = layout.deleted_at and 'not (' ~ dedup_merge._is_live_sql(layout, 'stored') ~ ')' %}
    {% set differs = dedup_merge._differs_sql(dedup_merge._versioned_values(layout), 'sent', 'stored') %}
    {% set is_flagged = layout.flag and 'sent.' ~ layout.flag ~ ' is not null' %}
    {% set reasons = ['stored.found is null', 'sent.is_marker', is_flagged, is_tombstone, differs] %}
    {{ return('(' ~ reasons | select | join(' or ') ~ ')') }}
{% endmacro %}


{#- Never NULL. `left_values` replaces the left side of some columns, by slot. -#}
{% macro _differs_sql(columns, left, right, left_values={}) %}
    {% set comparable = dedup_merge._seam('_comparable_sql') %}
    {% set conditions = [] %}
    {% for column in columns %}
        {% set mine = comparable(column, left_values.get(column.slot, left ~ '.' ~ column.slot)) %}
        {% do conditions.append(mine ~ ' is distinct from ' ~ comparable(column, right ~ '.' ~ column.slot)) %}
    {% endfor %}
    {% set line = '\n' ~ ' ' * 16 %}
    {{ return('(' ~ line ~ '    ' ~ conditions | join(line ~ '    or ') ~ line ~ ')' if conditions else 'false') }}
{% endmacro %}
