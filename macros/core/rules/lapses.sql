{#- A key lapses in a skipped extract if a run for that one would have removed it, as absent or expired. The table never
    sees the removal, but the key comes back without its earlier values. A span is a row that shows a key:
    seen_in      its extract, or NULL if it is the stored row; `back_in` is the next one that shows the key
    is_live      whether it is neither a marker nor expired; `was_live` says that of the row before it
    is_expired   whether it removes its key; a stale row does not
    is_judged    whether its key can be absent after it, or NULL if only the row that a run would store could tell
    is_judge     whether it makes its extract one from which other keys of the scope can be absent -#}


{% macro _spans_sql(run, plan) %}
    {% set layout, scope = plan.layout, dedup_merge._absence_scope(run, plan.layout) %}
    {% set by_key = dedup_merge._partition_by(layout.key, 'candidate.{slot}') %}
    {% set by_scope = dedup_merge._partition_by(dedup_merge._key_and_scope(run, layout), 'candidate.{slot}') %}
    {% set by_version = dedup_merge._order_by(dedup_merge._version_order(layout.recency, run.settings.winner)) %}
    {% set ranking %}
        select
            candidate.*,
            {{ 'rank() over (%s %s)' % (by_key, by_version) if layout.recency else 1 }} as version_place,
            count(*) over ({{ by_scope }}) < count(*) over ({{ by_key }}) as changes_scope
        from {{ dedup_merge._showing_rows(run, plan) }} as candidate
    {% endset %}
    {% set is_stale = '(version_place > min(version_place) over (' ~ by_key ~ ' order by seen_in nulls first))' %}
    {% set may_keep_scope = dedup_merge._without(scope, dedup_merge._expiry_columns(layout)) %}
    {% set order = ['seen_in nulls first', 'version_place desc', 'candidate.is_judged desc']
        + ['candidate.is_expired desc', 'is_live'] + dedup_merge._each(scope, '{slot}') %}
        select
            {{ dedup_merge._list(dedup_merge._key_and_scope(run, layout)) }},
            seen_in,
            lead(seen_in) over in_order as back_in,
            is_live,
            coalesce(lag(is_live) over in_order, false) as was_live,
            is_expired and not {{ is_stale }} as is_expired,
            case
                when changes_scope and {{ 'is_skipped' if may_keep_scope else is_stale }} then null
                {{ 'when %s then null' % is_stale if run.settings.absence_where }}
                else is_judged
            end as is_judged,
            is_skipped{{ ' and (is_live or is_expired) and not ' ~ is_stale if scope }} as is_judge
        from {{ dedup_merge._cte('versions', ranking) }} as candidate
        window in_order as ({{ by_key }} {{ dedup_merge._order_by(order) }})
{% endmacro %}


{#- The skipped rows, the stored rows of the batch's keys, and the newest extract's, which say when a key is back. -#}
{% macro _showing_rows(run, plan) %}
    {% set layout, batch, candidates = plan.layout, plan.batch, plan.candidates %}
    {% set slots = dedup_merge._list(dedup_merge._telling_columns(run, layout)) %}
    {% set newest = dedup_merge._rows_with_keys(
        'newest', dedup_merge._same_extract(layout), batch.all_extracts, batch.extracts
    ) %}
    {% set select %}
        {{ dedup_merge._judged_as_stored_sql(run, layout, candidates.skipped) | trim }}
        union all
        select {{ slots }}, {{ layout.extracted_at.slot }}, false, false, false, false
        from {{ newest }}
        {% if candidates.stored_rows %}
        {% set match, is_live = dedup_merge._new_match(layout.key, batch.nullable), dedup_merge._is_live_sql(layout) %}
        {% set keys = dedup_merge._keys_of('sent_keys', layout.key, batch.all_extracts) %}
        {% set met = dedup_merge._rows_with_keys('met', match, candidates.stored_rows, keys) %}
        union all
        select {{ slots }}, null, false, {{ dedup_merge._all(['verdict', is_live]) }}, false, {{ is_live or 'true' }}
        from {{ dedup_merge._with_verdict(met, layout.located, [], 'dedup_absence_where', run.settings.absence_where) }}
        {% endif %}
    {% endset %}
    {{ return(dedup_merge._cte('showing', select)) }}
{% endmacro %}


{#- What the predicates would say of the `skipped` rows in the table. There, only the columns that expiry sees are sure
    to be as they were sent. -#}
{% macro _judged_as_stored_sql(run, layout, skipped) %}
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
        select
            {{ slots | join(', ') }},
            {{ layout.extracted_at.slot }} as seen_in,
            true as is_skipped,
            {{ 'is_judged' if can_tell else 'cast(null as boolean) as is_judged' }},
            case when is_marker then false else {{ expires }} end as is_expired,
            case when is_marker then false else not {{ expires }} end as is_live
        from {{ judged }}
{% endmacro %}


{#- The `spans` in which skipped extracts of the scope lack the key, from their `first_miss` to their `last_miss`.
    The extracts are searched once for all spans that have the same dates. -#}
{% macro _missed_spans(run, layout, spans) %}
    {% set scope, seen_in = dedup_merge._absence_scope(run, layout), dict(layout.extracted_at, slot='seen_in') %}
    {% set columns = scope + [seen_in, dict(layout.extracted_at, slot='back_in')] %}
    {% set searching %}
        select
            {{ dedup_merge._list(columns, 'periods.{slot}') }},
            min(judges.seen_in) as first_miss,
            max(judges.seen_in) as last_miss
        from {{ dedup_merge._keys_of('periods', columns, spans) }} as periods
        inner join {{ dedup_merge._keys_of('judges', scope + [seen_in], spans, 'is_judge') }} as judges
            on {{ dedup_merge._all([
                dedup_merge._same_key_sql(dedup_merge._new_match(scope), 'periods', 'judges'),
                'coalesce(judges.seen_in > periods.seen_in, true)',
                'judges.seen_in < periods.back_in'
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


{#- Each lapse, with the extracts that the key `lapsed_in` and was `back_in`, whether it `is_sure` and whether it
    `ends_life`. There may be no `missed` spans. -#}
{% macro _all_lapses(run, layout, spans, missed) %}
    {% set slots = dedup_merge._list(dedup_merge._key_and_scope(run, layout)) %}
    {% set select %}
        select {{ slots }}, seen_in as lapsed_in, back_in, true as is_expired, true as is_sure, was_live as ends_life
        from {{ spans }}
        where is_expired and back_in > seen_in
        {% if missed %}
        union all
        select {{ slots }}, first_miss, back_in, false, is_judged is not null, is_live
        from {{ missed }}
        where coalesce(is_judged, true)
        {% endif %}
    {% endset %}
    {{ return(dedup_merge._cte('all_lapses', select)) }}
{% endmacro %}


{#- Each key of these `lapses`, with the extract that it was last `back_in`. -#}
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
        left join {{ candidates.lapsed }} as lapsed
            on {{ dedup_merge._same_key_sql(candidates.match, 'skipped', 'lapsed') }}
        where lapsed.found is null or skipped.is_marker or skipped.{{ layout.extracted_at.slot }} >= lapsed.back_in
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
