{#- Returns a plan with the rows of the keys that may change, each key with all of its rows, and what they can meet. -#}
{% macro _prefilter(run, layout, batch, stored) %}
    {% set route = dedup_merge._choose_route(run, layout, batch, stored) %}
    {% do dedup_merge._enter(run, 'prefilter') %}
    {% set candidates = dedup_merge._new_candidates(
        route=route,
        rows=batch.rows,
        size=batch.size,
        batch_size=batch.size,
        match=stored.match,
        stored_rows=none if route == 'new_keys' else stored.rows,
        skipped=dedup_merge._skipped_rows(run, layout, batch) if layout.filled and batch.skips else none
    ) %}
    {% set has_senders = layout.filled and dedup_merge._has_state(run, layout, 'senders') %}
    {% if route in ['sift', 'stream', 'skim'] or stored.is_unsearched or 'bounds' in run.dialect.shortcuts %}
        {% set candidates = dedup_merge._narrowed(run, layout, batch, stored, candidates, has_senders) %}
    {% endif %}
    {% if candidates.met_repeats %}
        {#- A route that finds a stored key twice gives up, and is chosen again for the repaired table. -#}
        {% set repaired = dedup_merge._stored_after_repair(run, layout, stored.rows, stored.match) %}
        {{ return(dedup_merge._prefilter(run, layout, batch, repaired)) }}
    {% elif dedup_merge._meets_remembered_deletes(run, layout) %}
        {% set select = dedup_merge._remembered_deletes_sql(run, layout, candidates) %}
        {% set candidates = dict(candidates, remembered=dedup_merge._scratch(run, 'remembered', select)) %}
    {% endif %}
    {% if has_senders %}
        {% set select = dedup_merge._met_senders_sql(run, layout, stored, candidates) %}
        {% set candidates = dict(candidates, senders=dedup_merge._scratch(run, 'senders', select)) %}
    {% endif %}
    {% set plan = dedup_merge._new_plan(layout=layout, batch=batch, stored=stored, candidates=candidates) %}
    {{ return(dedup_merge._through_features(run, 'filter_batch', plan)) }}
{% endmacro %}


{#- The candidates, less the rows on either side that their route can set aside. -#}
{% macro _narrowed(run, layout, batch, stored, candidates, has_senders) %}
    {% set route = candidates.route %}
    {% if route in ['sift', 'stream'] %}
        {% do dedup_merge._announce(run, 'comparing the batch with the table') %}
        {% set candidates = dict(candidates, resent=dedup_merge._keys_to_fill(run, layout, candidates, has_senders)) %}
        {% set candidates = dedup_merge._seam('_drop_unchanged')(run, layout, stored, candidates) %}
    {% elif route == 'skim' %}
        {% set candidates = dedup_merge._copy_matching_versions(run, layout, candidates, may_gain=has_senders) %}
    {% elif route == 'direct' and stored.is_unsearched %}
        {% set met = dedup_merge._rows_met(batch, stored.match, stored.rows) %}
        {% set counted = dedup_merge._count_stored(run, layout, stored.rows, met, stored.live) %}
        {% set candidates = dict(candidates, met_repeats=counted.repeats > 0) %}
    {% elif route == 'direct' and stored.rows and dedup_merge._bounds_keys(run, stored.live) %}
        {% set candidates = dedup_merge._with_bounds(run, layout, batch, candidates) %}
    {% endif %}
    {{ return(candidates) }}
{% endmacro %}
