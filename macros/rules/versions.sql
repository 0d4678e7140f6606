{#- Newest first. NULL is oldest under either winner. -#}
{% macro _version_order(recency, winner, alias, field='slot') %}
    {% set direction = 'asc' if winner == 'earliest' else 'desc' %}
    {{ return(dedup_merge._each(recency, alias ~ '.{' ~ field ~ '} ' ~ direction ~ ' nulls last')) }}
{% endmacro %}


{#- Never NULL. The first recency column that differs decides. -#}
{% macro _is_newer(run, left, right) -%}
    case
    {%- for column in run.recency %}
        {%- set mine, theirs = left ~ '.' ~ column.slot, right ~ '.' ~ column.slot %}
        {%- set high, low = (theirs, mine) if run.settings.winner == 'earliest' else (mine, theirs) %}
        when {{ mine }} is distinct from {{ theirs }}
            then {{ mine }} is not null and ({{ theirs }} is null or {{ high }} > {{ low }}
                {#- NaN sorts last everywhere, but on Trino only this finds it. #}
                {{- ' or ' ~ high ~ ' <> ' ~ high if column.family == 'float' }})
    {%- endfor %}
        else false
    end
{%- endmacro %}


{#- Joins `stored` and `remembered` to batch rows. On a first load there is nothing to join. -#}
{% macro _history_joins(run, alias) -%}
    {%- if run.remembered_deletes %}
    {{ dedup_merge._lookup_join(run, run.remembered_deletes, 'remembered', alias) }}
    {%- endif %}
    {%- if not run.is_fresh %}
    {{ dedup_merge._lookup_join(run, run.stored, 'stored', alias) }}
    {%- endif %}
{%- endmacro %}


{% macro _is_stale(run, alias) %}
    {% if run.is_fresh or not run.recency %}
        {{ return('false') }}
    {% endif %}
    {% set conditions = [dedup_merge._is_newer(run, 'stored', alias)] %}
    {% if run.remembered_deletes %}
        {#- A table that was restored from a backup may hold a row whose delete is remembered. The marker still removes it. -#}
        {% set meets_live_row = alias ~ '.is_marker and stored.found is not null and ' ~ dedup_merge._is_live(run, 'stored') %}
        {% do conditions.append(dedup_merge._is_remembered(run, alias) ~ ' and not (' ~ meets_live_row ~ ')') %}
    {% endif %}
    {{ return('(' ~ (conditions | join(' or ')) ~ ')') }}
{% endmacro %}


{#- Whether a delete of this version or a newer one is remembered. -#}
{% macro _is_remembered(run, alias) %}
    {% if run.is_fresh or not run.remembered_deletes %}
        {{ return('false') }}
    {% endif %}
    {{ return('(remembered.found is not null and not ' ~ dedup_merge._is_newer(run, alias, 'remembered') ~ ')') }}
{% endmacro %}
