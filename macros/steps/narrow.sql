{#- Returns the table, and the rows of the keys that may change, each key with all of its rows, with what they can meet.
    A route that finds a stored key twice gives up. The table is then repaired, and the route chosen again. -#}
{% macro _narrow(run, layout, batch, stored, route) %}
    {% do dedup_merge._enter(run, 'narrow') %}
    {% set suspects = dedup_merge._new_suspects(
        route=route,
        rows=batch.rows,
        size=batch.size,
        batch_size=batch.size,
        match=stored.match,
        stored_rows=none if route == 'new_keys' else stored.rows
    ) %}
    {% if route in ['sift', 'stream'] %}
        {% do dedup_merge._announce(run, 'comparing the batch with the table') %}
        {% set suspects = dedup_merge._seam('_sift')(run, layout, stored, suspects) %}
    {% elif route == 'gather' %}
        {% set suspects = dedup_merge._gather(run, layout, suspects) %}
    {% elif route == 'skim' %}
        {% set suspects = dedup_merge._skim(run, layout, suspects) %}
    {% elif dedup_merge._bounds_keys(run, stored, route) %}
        {% set suspects = dedup_merge._with_bounds(run, layout, suspects) %}
    {% endif %}

    {% if suspects.met_repeats %}
        {{ return(dedup_merge._narrow_after_repair(run, layout, batch, stored)) }}
    {% elif not dedup_merge._meets_remembered_deletes(run, layout) %}
        {{ return((stored, suspects)) }}
    {% endif %}
    {% set select = dedup_merge._remembered_deletes_sql(run, layout, suspects) %}
    {{ return((stored, dict(suspects, remembered=dedup_merge._scratch(run, 'remembered', select)))) }}
{% endmacro %}


{% macro _narrow_after_repair(run, layout, batch, stored) %}
    {% set stored = dedup_merge._stored_after_repair(run, layout, stored.rows, stored.match) %}
    {{ return(dedup_merge._narrow(run, layout, batch, stored, dedup_merge._choose_route(run, layout, batch, stored))) }}
{% endmacro %}
