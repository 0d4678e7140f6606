{#- The held rows that were overtaken and now pass, as the drafts of a patch. -#}

{#- With the `arrival` at which each was first held, and `held_until`. Without recency, one that is only now overtaken
    has no end of its own, since the change set follows it. -#}
{% macro _released_drafts(run, layout, history, rows) %}
    {% set since = dedup_merge._cast('sent.held_from', history.time_type) %}
    {% set now = dedup_merge._now_sql(run, history.time_type) %}
    {% set until = dedup_merge._cast('sent.held_until', history.time_type) %}
    {#- A held row has the date of the last extract that had it. -#}
    {% set layout = dict(layout, valid_from=none) if layout.valid_from == layout.extracted_at else layout %}
    {% set select %}
        select
            {{ dedup_merge._sent_draft_items(run, layout, history, since, "'version'") }},
            {{ since }} as arrival,
            {{ 'coalesce(' ~ until ~ ', ' ~ now ~ ')' if layout.recency else until }} as held_until
        from {{ rows }} as sent
    {% endset %}
    {{ return(dedup_merge._cte('released', select)) }}
{% endmacro %}


{#- Each is seen again after a stored event within its span: what brought that event, such as a late extract, knew
    nothing of the held row. With recency only a removal stands in its way. -#}
{% macro _released_comings(layout, history, released, arrivals) %}
    {% set span = ['arrival', 'held_until'] %}
    {% set again = {'seen_at': 'events.arrival', 'arrival': 'events.arrival'} %}
    {% set undated = {} if layout.recency else {'happened_at': 'events.arrival', 'is_supplied': 'true'} %}
    {% set select %}
        select {{ dedup_merge._event_slots(history, span) }}
        from {{ released }}
        union all
        select
            {{ dedup_merge._event_slots(history, span, 'held', dict(again, **undated)) }}
        from {{ released }} as held
        inner join {{ arrivals }} as events
            on {{ dedup_merge._same_key_sql(dedup_merge._new_match(layout.key), 'held', 'events') }}
        where {{ dedup_merge._all([
            'held.arrival < events.arrival',
            'coalesce(events.arrival < held.held_until, true)',
            layout.recency and dedup_merge._closes_life_sql()
        ]) }}
    {% endset %}
    {{ return(dedup_merge._cte('comings', select) if arrivals else released) }}
{% endmacro %}


{#- With recency they are slotted in by their versions, and only need a life to join. -#}
{% macro _released_sightings(layout, history, comings) %}
    {% set select %}
        select
            {{ dedup_merge._event_slots(history, ['arrival', 'held_until'], replaced={'kind': "'held'"}) }}
        from {{ comings }}
    {% endset %}
    {{ return(dedup_merge._cte('held', select) if layout.recency else comings) }}
{% endmacro %}


{#- A row of the same version that came later is a correction of the held one, and stays in its place.
    Where batches show who is there, one that stood for its key for some time is `held`, and joins the life of then. -#}
{% macro _uncorrected(run, layout, history, released, chain) %}
    {% set versioned = dedup_merge._key_and_version(layout) %}
    {% set slots = dedup_merge._list(versioned) %}
    {% set latest %}
        select {{ slots }}, max(arrival) as arrival
        from {{ chain }}
        where kind = 'version'
        group by {{ slots }}
    {% endset %}
    {% set kind = "case when released.arrival < released.held_until then 'held' else released.kind end" %}
    {% set replaced = {'kind': kind} if run.settings.removes_absent else {} %}
    {% set select %}
        select
            {{ dedup_merge._event_slots(history, alias='released', replaced=replaced) }}
        from {{ released }} as released
        {{ dedup_merge._lookup_join(
            dedup_merge._new_match(versioned), dedup_merge._cte('latest', latest), 'latest', 'released'
        ) }}
        where coalesce(latest.arrival <= released.arrival, true)
    {% endset %}
    {{ return(dedup_merge._cte('uncorrected', select)) }}
{% endmacro %}
