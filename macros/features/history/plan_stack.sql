{#- The plan for a batch with extracts that the table passes over although they were never applied. -#}


{#- Returns a table of the extracts that the history is to take one by one, or none. -#}
{% macro _extracts_to_stack(run, layout, batch) %}
    {% set pending = dedup_merge._pending_extracts(run, layout, batch.passed_over) %}
    {% set earlier = dedup_merge._count(run, 'earlier extracts', pending, 'next_extract is not null') %}
    {% set obstacle = dedup_merge._stacking_obstacle(run, layout) %}
    {% if earlier and obstacle %}
        {% set passed = dedup_merge._counted(earlier, 'earlier extract') %}
        {% do dedup_merge._say(run.name, 'the history takes the newest extract alone, since ' ~ obstacle ~ '.',
            ['That passes over ' ~ passed ~ '. None is read once a newer one is applied, so load them in turn.']) %}
    {% endif %}
    {{ return(pending if earlier and not obstacle else none) }}
{% endmacro %}


{% macro _pending_extracts(run, layout, rows) %}
    {#- The newest, and all that are newer than the last applied one; each with the next of its scope. -#}
    {% set window = dedup_merge._partition_by(layout.scope) ~ ' order by age desc' %}
    {% set select %}
        select
            {{ dedup_merge._extract_slots(layout) }},
            lead({{ layout.extracted_at.slot }}) over ({{ window }}) as next_extract,
            row_number() over ({{ window }}) = 1 as is_first
        from {{ dedup_merge._aged_extracts(run, layout, rows) }}
        where (age = 1 or not is_behind) and row_count > 0
    {% endset %}
    {{ return(dedup_merge._scratch(run, 'pending', select)) }}
{% endmacro %}


{% macro _with_stack(run, layout, batch, stored, changes, history, pending) %}
    {% set match = dedup_merge._same_extract(layout) %}
    {% set stacked = dedup_merge._rows_with_keys('stacked', match, batch.passed_over, pending) %}
    {#- The winner of each key that has several of the `stacked` rows on one date, with `is_tied`. -#}
    {% set match = dedup_merge._same_key_and_date(layout) %}
    {% set repeated = dedup_merge._repeated_keys(match.columns, stacked) %}
    {% set copies = dedup_merge._rows_with_keys('copies', match, stacked, repeated) %}
    {% set others = dedup_merge._uncompared(dedup_merge._ranked_columns(layout), layout.key, layout.compared) %}
    {% set ranking = dedup_merge._ranked_sql(match.columns, [], layout.compared, others, copies) %}
    {% set listing %}
        select ranked.*, true as found
        from {{ dedup_merge._cte('ranked', ranking) }} as ranked
        where place = 1
    {% endset %}
    {% set winners = dedup_merge._scratch(run, 'stacked_winners', listing) %}
    {% set repeats = dedup_merge._count(run, 'repeated keys', winners) %}
    {% set findings = dedup_merge._check_stacked_ties(run, layout, winners) if repeats and not changes.ties else [] %}
    {% set winning = dedup_merge._without_stacked_losers(layout, stacked, winners) if repeats else batch.passed_over %}
    {#- Only a winner brings its scope. -#}
    {% set judging = dedup_merge._pending_extracts(run, layout, winning) if repeats and layout.scope else pending %}
    {% set select = dedup_merge._sightings_sql(run, layout, history, winning, judging, stored) %}
    {% set sightings = dedup_merge._scratch(run, 'sightings', select) %}
    {% do findings.extend(dedup_merge._check_stacked_brake(run, layout, sightings)) %}
    {% set brought = dedup_merge._brought_by_stack_sql(run, layout, history, sightings) %}
    {% set rows = dedup_merge._place_events(run, layout, history, brought, dedup_merge._new_match(layout.key)) %}
    {{ return(dict(history, rows=rows, findings=findings)) }}
{% endmacro %}
