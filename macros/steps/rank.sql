{#- One winner per suspect key. Sorting wide rows is the costliest thing a run does, so among many rows
    only the keys that repeat are ranked. -#}
{% macro _rank(run) %}
    {% do dedup_merge._announce(run, 'picking winners') %}
    {% do dedup_merge._check_null_key(run) %}
    {% set is_small = run.suspect_rows < run.sizes.large_batch %}
    {% set winners = dedup_merge._winners_sql(run, run.suspects) if is_small else dedup_merge._rank_repeated_keys(run) %}
    {#- Expiry reads the winners twice. -#}
    {% do run.update(winners=dedup_merge._scratch(run, 'winners', winners) if run.expire_when else '(' ~ winners ~ ')') %}
{% endmacro %}


{#- Returns the SELECT of all winners. -#}
{% macro _rank_repeated_keys(run) %}
    {% set repeated = dedup_merge._scratch(run, 'repeated', 'select * from ' ~ dedup_merge._repeated_keys(run.key, run.suspects) ~ ' as repeated') %}
    {% set copies = dedup_merge._query('select coalesce(sum(copies), 0) from ' ~ repeated)[0][0] | int %}
    {% set unranked = 'select ' ~ dedup_merge._list(run.sent + dedup_merge._unsent_flags(run)) ~ ', is_marker, false as is_tied'
        ~ (', false as follows_marker' if run.filled else '') %}
    {% do run.update(unranked_rows=run.suspect_rows - copies, ranked=none) %}
    {% if not copies %}
        {{ return(unranked ~ ' from ' ~ run.suspects ~ ' as single') }}
    {% endif %}
    {% do run.update(ranked=dedup_merge._scratch(run, 'ranked',
        dedup_merge._winners_sql(run, dedup_merge._rows_with_keys(run.key, run.suspects, repeated, run.null_columns)))) %}
    {{ return(unranked ~ ' from ' ~ dedup_merge._rows_without_keys(run.key, run.suspects, repeated, run.null_columns)
        ~ ' as single union all select * from ' ~ run.ranked) }}
{% endmacro %}
