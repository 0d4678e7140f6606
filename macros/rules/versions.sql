{#- ORDER BY items for the rows called `candidate`, newest first. NULL is oldest under either winner. -#}
{% macro _version_order(recency, winner, field='slot') %}
    {% set direction = 'asc' if winner == 'earliest' else 'desc' %}
    {{ return(dedup_merge._each(recency, 'candidate.{' ~ field ~ '} ' ~ direction ~ ' nulls last')) }}
{% endmacro %}


{#- Never NULL. The first recency column that differs decides.
    NaN sorts last everywhere, but not every engine finds it greater than a number. -#}
{% macro _is_newer(run, layout, left, right) -%}
                case
                    {% for column in layout.recency %}
                    {% set mine, theirs = left ~ '.' ~ column.slot, right ~ '.' ~ column.slot %}
                    {% set high, low = (theirs, mine) if run.settings.winner == 'earliest' else (mine, theirs) %}
                    {% set is_nan = ' or ' ~ high ~ ' <> ' ~ high if column.family == 'float' else '' %}
                    when {{ mine }} is distinct from {{ theirs }}
                        then {{ mine }} is not null
                            and ({{ theirs }} is null or {{ high }} > {{ low }}{{ is_nan }})
                    {% endfor %}
                    else false
                end
{%- endmacro %}


{#- Whether the rows called `sent` and `stored` have the same version. -#}
{% macro _is_level(layout) %}
    {{ return(dedup_merge._all(dedup_merge._each(layout.recency, 'sent.{slot} is not distinct from stored.{slot}'))) }}
{% endmacro %}


{#- Joins `remembered` and `stored` to the suspects' rows, as far as there are any. Only the table has an index. -#}
{% macro _joins_to_the_past(suspects, outer) %}
    {% set match, remembered, stored = suspects.match, suspects.remembered, suspects.stored_rows %}
        {{ dedup_merge._lookup_join(dict(match, probes=false), remembered, 'remembered', outer) if remembered }}
        {{ dedup_merge._lookup_join(match, stored, 'stored', outer) if stored }}
{% endmacro %}


{#- None where no row can be stale. The condition may hold an OR. -#}
{% macro _is_stale(run, layout, suspects, alias) %}
    {% if not suspects.stored_rows or not layout.recency %}
        {{ return(none) }}
    {% endif %}
    {% set is_behind = dedup_merge._is_newer(run, layout, 'stored', alias) %}
    {% if not suspects.remembered %}
        {{ return(is_behind) }}
    {% endif %}
    {#- A table restored from a backup may hold a row whose delete is remembered. The marker still removes it. -#}
    {% set removes_live_row = alias ~ '.is_marker and ' ~ dedup_merge._meets_live_row(layout) %}
    {% set is_remembered = dedup_merge._is_remembered(run, layout, alias) %}
    {{ return(is_behind ~ ' or (' ~ is_remembered ~ ' and not (' ~ removes_live_row ~ '))') }}
{% endmacro %}


{#- Whether a delete of this version or a newer one is remembered. -#}
{% macro _is_remembered(run, layout, alias) %}
    {% set is_newer = dedup_merge._is_newer(run, layout, alias, 'remembered') %}
    {{ return('remembered.found is not null and not ' ~ is_newer) }}
{% endmacro %}
