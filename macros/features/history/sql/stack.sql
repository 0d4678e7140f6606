{#- Several extracts in one batch, read as if each had had a run of its own, in the order of their dates. -#}


{#- Why that cannot be done for this model, in words, or none. -#}
{% macro _stacking_obstacle(run, layout) %}
    {% set settings = run.settings %}
    {% for holds, obstacle in [
        [settings.is_partial, 'the batch is cut down by --empty or --sample'],
        [run.past.lost and 'history' in run.session.state and 'extracts' not in run.session.state,
            'nothing says any more which extracts it has had'],
        [settings.on_absence == 'ignore', 'dedup_on_absence is ignore'],
        [layout.recency, 'the model has dedup_recency'],
        [settings.absence_where, 'the model has dedup_absence_where'],
        [settings.delete_when, 'the model has dedup_delete_when'],
        [settings.expire_when, 'the model has dedup_expire_when'],
        [settings.get('absence_grace_hours'), 'the model has dedup_absence_grace_hours'],
        [layout.flag, 'the model has a quarantine'],
        [layout.filled, 'the model fills values that were not sent'],
        [dedup_merge._without(dedup_merge._model_columns(layout), layout.key + layout.updatable),
            'the table has columns that an update does not write']
    ] if holds %}
        {{ return(obstacle) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{% macro _same_key_and_date(layout) %}
    {% set columns = (layout.key + [layout.extracted_at]) | unique(attribute='slot') | list %}
    {{ return(dedup_merge._new_match(columns, layout.key)) }}
{% endmacro %}


{#- The `stacked` rows, less those that lose to these `winners`. -#}
{% macro _without_stacked_losers(layout, stacked, winners) %}
    {% set slots = dedup_merge._list(dedup_merge._ranked_columns(layout)) %}
    {% set select %}
        select {{ slots }}
        from {{ dedup_merge._rows_without_keys('single', dedup_merge._same_key_and_date(layout), stacked, winners) }}
        union all
        select {{ slots }}
        from {{ winners }}
    {% endset %}
    {{ return(dedup_merge._cte('winning', select)) }}
{% endmacro %}


{#- Each key's sightings in order: its live stored row, which has no date, and then its row in each `pending` extract.
    A sighting `is_judged` by the next extract of its scope, unless the key turns up in another scope first,
    and `is_lost` if that extract lacks it. -#}
{% macro _sightings_sql(run, layout, history, rows, pending, stored) %}
    {% set date = layout.extracted_at.slot %}
    {% set listing %}
        select
            {{ dedup_merge._list(layout.sent, 'sent.{slot}') }},
            {{ dedup_merge._own_time_sql(run, layout, history, 'sent.') }} as happened_at,
            sent.{{ date }} as extract_date,
            pending.next_extract
        from {{ rows }} as sent
        inner join {{ pending }} as pending
            on {{ dedup_merge._same_key_sql(dedup_merge._same_extract(layout), 'sent', 'pending') }}
        {% if stored.rows %}
        union all
        select {{ dedup_merge._list(layout.sent, 'stored.{slot}') }}, null, null, pending.{{ date }}
        from {{ dedup_merge._subset('live', stored.rows, dedup_merge._is_live_sql(layout)) }} as stored
        left join {{ dedup_merge._subset('first_extracts', pending, 'is_first') }} as pending
            on {{ dedup_merge._same_key_sql(dedup_merge._new_match(layout.scope), 'stored', 'pending') or 'true' }}
        {% endif %}
    {% endset %}
        select
            sighting.*,
            row_number() over sightings = 1
                or coalesce(lag(next_extract) over sightings < extract_date, false) as is_return,
            {{ dedup_merge._differs_from_previous_sql(layout.compared, 'sighting', 'sightings') }} as is_changed,
            coalesce(lead(extract_date) over sightings >= next_extract, next_extract is not null) as is_judged,
            coalesce(lead(extract_date) over sightings > next_extract, next_extract is not null) as is_lost
        from {{ dedup_merge._cte('sightings', listing) }} as sighting
        window sightings as (
            {{ dedup_merge._partition_by(layout.key, 'sighting.{slot}') }}
            order by extract_date asc nulls first
        )
{% endmacro %}


{#- What those runs would have brought to the history, in the columns that brought.sql describes. -#}
{% macro _brought_by_stack_sql(run, layout, history, sightings) %}
    {% set slots = dedup_merge._list(layout.sent) %}
    {% set listing %}
        select {{ slots }}, 'version' as kind, happened_at, extract_date, is_return
        from {{ sightings }}
        where extract_date is not null and (is_return or is_changed)
        union all
        select {{ slots }}, 'absence', null, next_extract, false
        from {{ sightings }}
        where is_lost
    {% endset %}
    {% set date = dedup_merge._extract_time(layout) and 'extract_date' %}
    {% set seen_at = dedup_merge._first_time_sql(history, [date], dedup_merge._now_sql(run, history.time_type)) %}
        select
            {{ dedup_merge._lines(dedup_merge._values_or_nulls(history.columns, 'news', layout.sent)) }},
            kind,
            coalesce(happened_at, {{ seen_at }}) as happened_at,
            {{ seen_at }} as seen_at,
            row_number() over ({{ dedup_merge._partition_by(layout.key) }} order by extract_date) as step,
            false as is_written,
            is_return
        from {{ dedup_merge._cte('news', listing) }} as news
{% endmacro %}
