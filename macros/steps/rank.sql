{#- One winner per suspect key. Sorting wide rows is the costliest thing a run does, so among many rows
    only the keys that repeat are ranked. -#}
{% macro _rank(run) %}
    {% do dedup_merge._announce(run, 'picking winners') %}
    {% if run.suspect_rows < run.sizes.large_batch %}
        {% set winners = dedup_merge._winners_sql(run, run.suspects) %}
    {% else %}
        {% set repeated = dedup_merge._scratch(run, 'repeated', 'select * from ' ~ dedup_merge._repeated_keys(run.key, run.suspects) ~ ' as repeated') %}
        {% set unranked = 'select ' ~ dedup_merge._list(run.sent) ~ ', is_marker, false as is_tied' ~ (', false as follows_marker' if run.filled else '') %}
        {% if dedup_merge._count(repeated) %}
            {% set ranked = dedup_merge._scratch(run, 'ranked',
                dedup_merge._winners_sql(run, dedup_merge._rows_with_keys(run.key, run.suspects, repeated, run.null_columns))) %}
            {% set winners = unranked ~ ' from ' ~ dedup_merge._rows_without_keys(run.key, run.suspects, repeated, run.null_columns)
                ~ ' as single union all select * from ' ~ ranked %}
        {% else %}
            {% set winners = unranked ~ ' from ' ~ run.suspects ~ ' as single' %}
        {% endif %}
    {% endif %}
    {#- Expiry reads the winners twice. -#}
    {% do run.update(winners=dedup_merge._scratch(run, 'winners', winners) if run.expire_when else '(' ~ winners ~ ')') %}
{% endmacro %}
