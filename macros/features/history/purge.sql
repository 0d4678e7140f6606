{#- Drops the events of the intervals that ended before the time `cutoff`, and returns how many.
    The log says first which runs can no longer be undone, since what they replaced is gone. -#}
{% macro _purge_history(run, suffix, cutoff) %}
    {% if not run.past.shape.timeline %}
        {#- Its first run was taken back, and has left an empty table. -#}
        {{ return(0) }}
    {% endif %}
    {% set layout = dedup_merge._logged_layout(run, run.past.shape) %}
    {% set history = dedup_merge._with_format_2_copied(run, dedup_merge._open_history(run, layout)) %}
    {% set behind = dedup_merge._scratch(run, 'behind', dedup_merge._events_behind_sql(run, layout, history, cutoff)) %}
    {% set counting %}
        select count(case when is_old then 1 end) as old_events, coalesce(max(run_number), 0) as last_run
        from {{ behind }}
        where has_old_events
    {% endset %}
    {% set counted = dedup_merge._figures(run, 'count old events', counting) %}
    {% if not counted.old_events %}
        {{ return(0) }}
    {% elif history.migrated %}
        {% do dedup_merge._upgrade_history(run, history, history.migrated) %}
    {% endif %}
    {% do dedup_merge._end_undo(run, 'run_number <= ' ~ counted.last_run) %}
    {% set listing = 'select distinct %s, ordinal from %s where is_old' % (dedup_merge._list(layout.key), behind) %}
    {% set same_key = dedup_merge._same_key_sql(dedup_merge._new_match(layout.key), 'existing', 'listed', 'quoted') %}
    {% set is_listed = same_key ~ ' and existing._dedup_ordinal = listed.ordinal' %}
    {% set delete = dedup_merge._seam('_delete_listed_sql')(dedup_merge._state(run, 'history'), listing, is_listed) %}
    {% do dedup_merge._execute(run, 'drop old rows', delete) %}
    {{ return(counted.old_events) }}
{% endmacro %}


{#- The stored rows of each key up to its cut. All before it are old, except those of remembered deletes. -#}
{% macro _events_behind_sql(run, layout, history, cutoff) %}
    {% set events = history.stored_events if history.timeline.imported else dedup_merge._own_events(history) %}
    {% set versioned = dedup_merge._key_and_version(layout) %}
    {% set has_deletes = dedup_merge._meets_remembered_deletes(run, layout) %}
    {% set same_place = dedup_merge._partition_by(layout.key, 'events.{slot}') ~ ', events.ordinal' %}
    {% set is_remembered = dbt.bool_or("events.kind = 'marker' and deletes.found is not null") %}
    {% set comparing %}
        select
            {{ dedup_merge._list(layout.key, 'events.{slot}') }},
            events.ordinal,
            events.run_number,
            (cuts.ends_key or events.ordinal < cuts.ordinal)
                {{ 'and not %s over (%s)' % (is_remembered, same_place) if has_deletes }} as is_old
        from {{ events }} as events
        inner join {{ dedup_merge._cuts(run, layout, history, cutoff) }} as cuts
            on {{ dedup_merge._same_key_sql(dedup_merge._new_match(layout.key), 'events', 'cuts') }}
        {% if has_deletes %}
        {% set deletes = dedup_merge._keys_of(
            'remembered', versioned, dedup_merge._all_remembered_deletes(run, layout)
        ) %}
        {{ dedup_merge._lookup_join(dedup_merge._new_match(versioned), deletes, 'deletes', 'events') }}
        {% endif %}
        where cuts.ends_key or events.ordinal <= cuts.ordinal
    {% endset %}
        select
            compared.*,
            {{ dbt.bool_or('is_old') }} over ({{ dedup_merge._partition_by(layout.key) }}) as has_old_events
        from {{ dedup_merge._cte('compared', comparing) }} as compared
{% endmacro %}


{#- Each key's last event before the cutoff that needs none of those before it: it starts an interval or a gap,
    and is not raised. One that `ends_key` is a removal that nothing follows. -#}
{% macro _cuts(run, layout, history, cutoff) %}
    {% set by_key = dedup_merge._partition_by(layout.key) %}
    {% set ending %}
        select events.*, kind <> 'version' and ordinal = max(ordinal) over ({{ by_key }}) as ends_key
        from {{ dedup_merge._timeline_with_starts(layout, history) }} as events
    {% endset %}
    {% set is_early = 'starts_at < ' ~ dedup_merge._moment_sql(run, cutoff, history.time_type) %}
    {% set can_cut = is_early ~ ' and (ends_key or is_start and not is_raised)' %}
    {% set possible = dedup_merge._subset('possible_cuts', dedup_merge._cte('ended', ending), can_cut) %}
    {{ return(dedup_merge._first_of_each('cuts', layout.key, possible, 'events', ['ordinal desc'])) }}
{% endmacro %}
