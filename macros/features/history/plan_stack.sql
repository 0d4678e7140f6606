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
    {{ return(dedup_merge._scratch(run, 'pending', dedup_merge._pending_extracts_sql(run, layout, rows))) }}
{% endmacro %}


{% macro _with_stack(run, layout, batch, stored, changes, history, pending) %}
    {% set match = dedup_merge._same_extract(layout) %}
    {% set stacked = dedup_merge._rows_with_keys('stacked', match, batch.passed_over, pending) %}
    {% set winners = dedup_merge._scratch(run, 'stacked_winners', dedup_merge._stacked_winners_sql(layout, stacked)) %}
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
