{#- A key lapses in a skipped extract if a run for that one would have removed it, as absent or expired. The table never
    sees the removal, but the key comes back without its earlier values. -#}


{#- The rows that show the `keys`, each with its span: the extract that it was `seen_in`, which is NULL for the stored
    row, and the next that the key is `back_in`. One `is_judged` if its key can be absent meanwhile. That is NULL where
    it takes the row that a run would have stored to tell. A stale row is not that one, and cannot expire.
    One `is_live` unless it is a marker or has expired, and `was_live` says that of the row before it. -#}
{% macro _spans_sql(run, plan, keys) %}
    {% set layout = plan.layout %}
    {% set by_key = dedup_merge._partition_by(layout.key, 'candidate.{slot}') %}
    {% set by_version = dedup_merge._order_by(dedup_merge._version_order(layout.recency, run.settings.winner)) %}
    {% set ranking %}
        select candidate.*, {{ 'rank() over (%s %s)' % (by_key, by_version) if layout.recency else 1 }} as version_place
        from {{ dedup_merge._showing_rows(run, plan, keys) }} as candidate
    {% endset %}
    {% set stands = 'version_place = min(version_place) over (' ~ by_key ~ ' order by seen_in nulls first)' %}
    {% set order = ['seen_in nulls first', 'version_place desc', 'candidate.is_judged desc']
        + ['candidate.is_expired desc', 'is_live']
        + dedup_merge._each(dedup_merge._absence_scope(run, layout), '{slot}') %}
        select
            {{ dedup_merge._list(dedup_merge._key_and_scope(run, layout)) }},
            seen_in,
            lead(seen_in) over in_order as back_in,
            is_live,
            coalesce(lag(is_live) over in_order, false) as was_live,
            {{ 'case when %s then is_judged end' % stands if run.settings.absence_where else 'true' }} as is_judged,
            is_expired and {{ stands }} as is_expired
        from {{ dedup_merge._cte('versions', ranking) }} as candidate
        window in_order as ({{ by_key }} {{ dedup_merge._order_by(order) }})
{% endmacro %}


{#- Their skipped rows, their live stored rows, and those of the newest extract, which only say when they are back. -#}
{% macro _showing_rows(run, plan, keys) %}
    {% set layout, batch, candidates = plan.layout, plan.batch, plan.candidates %}
    {% set match, where = dedup_merge._new_match(layout.key, batch.nullable), run.settings.absence_where %}
    {% set slots = dedup_merge._list(dedup_merge._telling_columns(run, layout)) %}
    {% set skipped = dedup_merge._rows_with_keys('skipped_rows', match, candidates.skipped, keys) %}
    {% set newest = dedup_merge._rows_with_keys(
        'newest', dedup_merge._same_extract(layout), batch.all_extracts, batch.extracts
    ) %}
    {% set select %}
        select {{ slots }}, seen_in, is_judged, is_expired, is_live
        from {{ dedup_merge._judged_as_stored(run, layout, skipped) }}
        union all
        select {{ slots }}, {{ layout.extracted_at.slot }}, false, false, true
        from {{ dedup_merge._rows_with_keys('newest_rows', match, newest, keys) }}
        {% if candidates.stored_rows %}
        {% set live = dedup_merge._subset('live', candidates.stored_rows, dedup_merge._is_live_sql(layout)) %}
        {% set stored = dedup_merge._rows_with_keys('live_rows', match, live, keys) %}
        union all
        select {{ slots }}, null, verdict, false, true
        from {{ dedup_merge._with_verdict(stored, layout.located, [], 'dedup_absence_where', where) }}
        {% endif %}
    {% endset %}
    {{ return(dedup_merge._cte('showing', select)) }}
{% endmacro %}


{#- What the predicates would say of these `skipped` rows in the table. There, only the columns that expiry sees are
    sure to be as they were sent. -#}
{% macro _judged_as_stored(run, layout, skipped) %}
    {% set seen, where = dedup_merge._expiry_columns(layout), run.settings.absence_where %}
    {% set slots = dedup_merge._each(dedup_merge._telling_columns(run, layout), '{slot}') %}
    {% set carried = slots + [layout.extracted_at.slot, 'is_marker'] %}
    {% set can_tell = not dedup_merge._mentioned(dedup_merge._without(layout.columns, seen), where or '') %}
    {% set scoped = dedup_merge._with_verdict(
        skipped, seen, carried, 'dedup_absence_where', can_tell and where, name='is_judged'
    ) %}
    {% set judged = dedup_merge._with_verdict(
        scoped, seen, carried + ['is_judged'], 'dedup_expire_when', run.expire_when
    ) %}
    {% set expires = 'verdict' if run.expire_when else 'false' %}
    {% set select %}
        select
            {{ slots | join(', ') }},
            {{ layout.extracted_at.slot }} as seen_in,
            {{ 'is_judged' if can_tell else 'cast(null as boolean) as is_judged' }},
            case when is_marker then false else {{ expires }} end as is_expired,
            case when is_marker then false else not {{ expires }} end as is_live
        from {{ judged }}
    {% endset %}
    {{ return(dedup_merge._cte('as_stored', select)) }}
{% endmacro %}


{#- The `spans` in which `skipped` extracts of the scope lack the key, from their `first_miss` to their `last_miss`.
    Markers alone bring no scope. The extracts are searched once for all spans that have the same dates. -#}
{% macro _missed_spans(run, layout, spans, skipped) %}
    {% set scope, date = dedup_merge._absence_scope(run, layout), 'judges.' ~ layout.extracted_at.slot %}
    {% set seen_in = dict(layout.extracted_at, slot='seen_in') %}
    {% set columns = scope + [seen_in, dict(layout.extracted_at, slot='back_in')] %}
    {% set judges = dedup_merge._keys_of(
        'judges', (scope + [layout.extracted_at]) | unique(attribute='slot') | list, skipped, scope and 'not is_marker'
    ) %}
    {% set searching %}
        select
            {{ dedup_merge._list(columns, 'periods.{slot}') }},
            min({{ date }}) as first_miss,
            max({{ date }}) as last_miss
        from {{ dedup_merge._keys_of('periods', columns, spans) }} as periods
        inner join {{ judges }} as judges
            on {{ dedup_merge._all([
                dedup_merge._same_key_sql(dedup_merge._new_match(scope), 'periods', 'judges'),
                'coalesce(' ~ date ~ ' > periods.seen_in, true)',
                date ~ ' < periods.back_in'
            ]) }}
        group by {{ dedup_merge._list(columns, 'periods.{slot}') }}
    {% endset %}
    {% set select %}
        select spans.*, missed.first_miss, missed.last_miss
        from {{ spans }} as spans
        inner join {{ dedup_merge._cte('missed', searching) }} as missed
            on {{ dedup_merge._same_key_sql(dedup_merge._new_match(columns, scope + [seen_in]), 'spans', 'missed') }}
    {% endset %}
    {{ return(dedup_merge._cte('missed_spans', select)) }}
{% endmacro %}


{#- Each lapse, with the extracts that the key `lapsed_in` and was `back_in`, and whether it `ends_life`.
    There may be no `missed` spans. -#}
{% macro _lapses_sql(run, layout, spans, missed) %}
    {% set slots = dedup_merge._list(dedup_merge._key_and_scope(run, layout)) %}
        select {{ slots }}, seen_in as lapsed_in, back_in, true as is_expired, was_live as ends_life
        from {{ spans }}
        where is_expired and back_in > seen_in
        {% if missed %}
        union all
        select {{ slots }}, first_miss, back_in, false, is_live
        from {{ missed }}
        where is_judged
        {% endif %}
{% endmacro %}


{% macro _last_lapses(layout, lapses) %}
    {% set key = dedup_merge._list(layout.key) %}
    {% set select = 'select %s, max(back_in) as back_in, true as found from %s group by %s' % (key, lapses, key) %}
    {{ return(dedup_merge._cte('last_lapses', select)) }}
{% endmacro %}


{#- The skipped rows that still count. A marker is remembered through a lapse. -#}
{% macro _rows_since_lapses(layout, candidates) %}
    {% set select %}
        select skipped.*
        from {{ candidates.skipped }} as skipped
        left join {{ dedup_merge._last_lapses(layout, candidates.lapses) }} as lapses
            on {{ dedup_merge._same_key_sql(candidates.match, 'skipped', 'lapses') }}
        where lapses.found is null or skipped.is_marker or skipped.{{ layout.extracted_at.slot }} >= lapses.back_in
    {% endset %}
    {{ return(dedup_merge._cte('since_lapses', select)) }}
{% endmacro %}


{#- Where absence is ignored, the scope only tells extracts apart, and need not be stored. -#}
{% macro _absence_scope(run, layout) %}
    {{ return(layout.scope if run.settings.removes_absent else []) }}
{% endmacro %}


{% macro _key_and_scope(run, layout) %}
    {{ return((layout.key + dedup_merge._absence_scope(run, layout)) | unique(attribute='slot') | list) }}
{% endmacro %}


{% macro _telling_columns(run, layout) %}
    {{ return((dedup_merge._key_and_scope(run, layout) + layout.recency) | unique(attribute='slot') | list) }}
{% endmacro %}
