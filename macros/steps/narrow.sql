{#- Returns the rows of the keys that may change, each key with all of its rows, and what they can meet. -#}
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
    {% endif %}
    {% if not dedup_merge._meets_remembered_deletes(run, layout) %}
        {{ return(suspects) }}
    {% endif %}
    {% set select = dedup_merge._remembered_deletes_sql(run, layout, suspects) %}
    {{ return(dict(suspects, remembered=dedup_merge._scratch(run, 'remembered', select))) }}
{% endmacro %}
