{#- Drops the events of the intervals that ended before the time `cutoff`, and returns how many.
    The log says first which runs can no longer be undone, since what they replaced is gone. -#}
{% macro _purge_history(run, suffix, cutoff) %}
    {% if not run.past.shape.timeline %}
        {#- Its first run was taken back, and has left an empty table. -#}
        {{ return(0) }}
    {% endif %}
    {% set layout = dedup_merge._logged_layout(run, run.past.shape) %}
    {% set history = dedup_merge._open_history(run, layout) %}
    {% set behind = dedup_merge._scratch(run, 'behind', dedup_merge._events_behind_sql(run, layout, history, cutoff)) %}
    {% set counting %}
        select count(case when is_old then 1 end) as old_events, coalesce(max(run_number), 0) as last_run
        from {{ behind }}
        where has_old_events
    {% endset %}
    {% set counted = dedup_merge._figures(run, 'count old events', counting) %}
    {% if not counted.old_events %}
        {{ return(0) }}
    {% endif %}
    {% do dedup_merge._end_undo(run, 'run_number <= ' ~ counted.last_run) %}
    {% set versioned = dedup_merge._key_and_version(layout) %}
    {% set listing = 'select distinct %s, life, kind from %s where is_old' % (dedup_merge._list(versioned), behind) %}
    {% set is_listed = dedup_merge._all([
        dedup_merge._same_key_sql(dedup_merge._new_match(versioned), 'existing', 'listed', 'quoted'),
        'existing._dedup_life = listed.life',
        'existing._dedup_kind = listed.kind'
    ]) %}
    {% set delete = dedup_merge._seam('_delete_listed_sql')(dedup_merge._state(run, 'history'), listing, is_listed) %}
    {% do dedup_merge._execute(run, 'drop old rows', delete) %}
    {{ return(counted.old_events) }}
{% endmacro %}


{#- The events of each key up to its cut. All but the cut itself are old, unless they are remembered deletes. -#}
{% macro _events_behind_sql(run, layout, history, cutoff) %}
    {% set events = dedup_merge._counting_events(layout, history) %}
    {% set versioned = dedup_merge._key_and_version(layout) %}
    {% set has_deletes = dedup_merge._meets_remembered_deletes(run, layout) %}
    {% set is_closing, cut_is_closing = dedup_merge._closes_life_sql('events'), dedup_merge._closes_life_sql('cuts') %}
    {% set comparing %}
        select
            {{ dedup_merge._list(versioned, 'events.{slot}') }},
            events.life,
            events.kind,
            events.run_number,
            case
                {{ "when events.kind = 'marker' and deletes.found then false" if has_deletes }}
                when cuts.ends_key then true
                when events.life <> cuts.life then events.life < cuts.life
                when {{ is_closing }} or {{ cut_is_closing }} then not {{ is_closing }}
                else ({{ dedup_merge._is_newer_sql(run, layout, 'cuts', 'events') if layout.recency else 'false' }})
            end as is_old,
            events.life = cuts.life and events.kind = cuts.kind
                and not {{ dedup_merge._differs_sql(layout.recency, 'events', 'cuts') }} as is_cut
        from {{ events }} as events
        inner join {{ dedup_merge._cuts(run, layout, history, events, cutoff) }} as cuts
            on {{ dedup_merge._same_key_sql(dedup_merge._new_match(layout.key), 'events', 'cuts') }}
        {% if has_deletes %}
        {% set remembered = dedup_merge._all_remembered_deletes(run, layout) %}
        {% set deletes = dedup_merge._keys_of('remembered_versions', versioned, remembered) %}
        {{ dedup_merge._lookup_join(dedup_merge._new_match(versioned), deletes, 'deletes', 'events') }}
        {% endif %}
    {% endset %}
        select
            compared.*,
            {{ dbt.bool_or('is_old') }} over ({{ dedup_merge._partition_by(layout.key) }}) as has_old_events
        from {{ dedup_merge._cte('compared', comparing) }} as compared
        where is_old or is_cut
{% endmacro %}


{#- Each key's last event before the cutoff that needs none of those before it: it starts an interval or a gap,
    and at its own time. One that `ends_key` is a removal that nothing follows. -#}
{% macro _cuts(run, layout, history, events, cutoff) %}
    {% set by_key = dedup_merge._partition_by(layout.key) %}
    {% set ending %}
        select timeline.*, kind <> 'version' and position_in_key = count(*) over ({{ by_key }}) as ends_key
        from {{ dedup_merge._timeline(layout, history, events) }} as timeline
    {% endset %}
    {% set ageing %}
        select ended.*, row_number() over ({{ by_key }} order by position_in_key desc) as age
        from {{ dedup_merge._cte('ended', ending) }} as ended
        where starts_at < {{ dedup_merge._moment_sql(run, cutoff, history.time_type) }}
            and (ends_key or is_start and starts_at = happened_at)
    {% endset %}
    {{ return(dedup_merge._subset('cuts', dedup_merge._cte('aged', ageing), 'age = 1')) }}
{% endmacro %}
