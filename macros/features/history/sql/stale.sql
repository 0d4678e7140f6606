{#- An extract's row that a run would have found stale is no truth of its stretch, but a late row. -#}

{#- The rows of a chain with whether each `is_stale`, by the last one before it that is no sighting. That one's version
    counts until its key is lost, and for good if it is a marker or leaves a tombstone. -#}
{% macro _with_stale_sightings(run, layout, chain) %}
    {% set window = dedup_merge._by_key(layout, dedup_merge._chain_order()) %}
    {% set placing %}
        select
            events.*,
            count(case when not is_sighted and kind <> 'held' then 1 end) over so_far as stored_so_far
        from {{ chain }} as events
        window so_far as ({{ window }} rows unbounded preceding)
    {% endset %}
    {% set looking_back %}
        select
            events.*,
            {% for slot in dedup_merge._each(layout.recency, '{slot}') + ['kind'] %}
            first_value({{ slot }}) over since_stored as stored_{{ slot }},
            {% endfor %}
            count(case when is_lost and kind <> 'marker' or kind = 'expiry' then 1 end) over since_stored as losses
        from {{ dedup_merge._cte('placed', placing) }} as events
        window since_stored as (
            {{ dedup_merge._partition_by(layout.key, 'events.{slot}') }}, stored_so_far
            order by {{ dedup_merge._chain_order() }} rows between unbounded preceding and 1 preceding
        )
    {% endset %}
    {% set is_kept = 'true' if run.settings.on_absence == 'tombstone' else "stored_kind = 'version' and losses = 0" %}
    {% set judging %}
            case
                when not is_sighted or kind = 'held' or stored_so_far = 0 then false
                when {{ dedup_merge._is_frozen_sql(run, layout, 'stored', 'events') or 'false' }} then false
                when stored_kind = 'marker' then not {{ dedup_merge._is_newer_sql(run, layout, 'events', 'stored') }}
                when {{ is_kept }} then {{ dedup_merge._is_newer_sql(run, layout, 'stored', 'events') }}
                else false
            end
    {% endset %}
    {% set select %}
        select events.*, {{ judging | trim | replace('stored.', 'events.stored_') }} as is_stale
        from {{ dedup_merge._cte('beside_stored', looking_back) }} as events
    {% endset %}
    {{ return(dedup_merge._cte('with_stale', select)) }}
{% endmacro %}


{#- The late `drafts` as a run for each time at which they were seen would take them: the same values of a version once,
    and none after its marker. A held row counts each time, since it may have come back in another life. -#}
{% macro _first_comings(layout, drafts) %}
    {% set comings = dedup_merge._one_of_each_version(layout, drafts, [dedup_merge._new_column(slot='seen_at')]) %}
    {% set by_version = dedup_merge._partition_by(dedup_merge._key_and_version(layout), 'events.{slot}') %}
    {% set values = dedup_merge._seam('_value_order_sql')(dedup_merge._versioned_values(layout), 'events') %}
    {% set select %}
        select
            events.*,
            min(case when kind = 'marker' then seen_at end) over ({{ by_version }}) as marked_at,
            min(seen_at) over ({{ ([by_version, "kind = 'marker'"] + values) | join(', ') }}) as first_seen_at
        from {{ comings }} as events
    {% endset %}
    {% set is_first = "(seen_at = first_seen_at or kind = 'held') and coalesce(seen_at <= marked_at, true)" %}
    {{ return(dedup_merge._subset('first_comings', dedup_merge._cte('comings', select), is_first)) }}
{% endmacro %}
