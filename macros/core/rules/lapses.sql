{#- A key lapses in a skipped extract if a run for that one would have removed it, as absent or expired. The table never
    sees the removal, but the key comes back without its earlier values. This finds the lapses in the key's spans. -#}


{#- The `spans` in which skipped extracts of the scope lack the key, from their `first_miss` to their `last_miss`.
    The extracts are searched once for all spans that have the same dates. -#}
{% macro _missed_spans(run, layout, spans) %}
    {% set scope, seen_in = dedup_merge._absence_scope(run, layout), dict(layout.extracted_at, slot='seen_in') %}
    {% set columns = scope + [seen_in, dict(layout.extracted_at, slot='next_in')] %}
    {% set judged = dedup_merge._judged_spans(run, layout, spans) %}
    {% set judging %}
        select {{ dedup_merge._list(scope + [seen_in]) }}, count(is_judge) as sure_rows
        from {{ spans }}
        where coalesce(is_judge, true)
        group by {{ dedup_merge._list(scope + [seen_in]) }}
    {% endset %}
    {% set searching %}
        select
            {{ dedup_merge._list(columns, 'periods.{slot}') }},
            min(judges.seen_in) as first_miss,
            max(judges.seen_in) as last_miss,
            min(judges.sure_rows) > 0 as is_sure
        from {{ dedup_merge._keys_of('periods', columns, judged) }} as periods
        inner join {{ dedup_merge._cte('judges', judging) }} as judges
            on {{ dedup_merge._all([
                dedup_merge._same_key_sql(dedup_merge._new_match(scope), 'periods', 'judges'),
                'coalesce(judges.seen_in > periods.seen_in, true)',
                'judges.seen_in < periods.next_in'
            ]) }}
        group by {{ dedup_merge._list(columns, 'periods.{slot}') }}
    {% endset %}
    {% set select %}
        select spans.*, missed.first_miss, missed.last_miss, missed.is_sure and spans.is_judged is not null as is_sure
        from {{ judged }} as spans
        inner join {{ dedup_merge._cte('missed', searching) }} as missed
            on {{ dedup_merge._same_key_sql(dedup_merge._new_match(columns, scope + [seen_in]), 'spans', 'missed') }}
    {% endset %}
    {{ return(dedup_merge._cte('missed_spans', select)) }}
{% endmacro %}


{#- The `spans` after which a key may be absent. Those of an unclear key come once for each scope that it may be in. -#}
{% macro _judged_spans(run, layout, spans) %}
    {% set columns = dedup_merge._key_and_scope(run, layout) %}
    {% set fields = 'seen_in, next_in, back_in, is_live, is_judged' %}
    {% set scopes = dedup_merge._keys_of('scopes', columns, spans, 'is_unclear and next_in is not null') %}
    {% set select %}
        select {{ dedup_merge._list(columns) }}, {{ fields }}
        from {{ spans }}
        where not is_unclear and coalesce(is_judged, true)
        union all
        select {{ dedup_merge._list(columns, 'scopes.{slot}') }}, {{ fields }}
        from {{ spans }} as spans
        inner join {{ scopes }} as scopes
            on {{ dedup_merge._same_key_sql(dedup_merge._new_match(layout.key), 'spans', 'scopes') }}
    {% endset %}
    {{ return(dedup_merge._cte('judged_spans', select)) }}
{% endmacro %}


{#- Each lapse, with the extracts that the key `lapsed_in` and was `back_in`, whether it `is_sure` and whether it
    `ends_life`. There may be no `missed` spans. The stored row expires in the first skipped extract. -#}
{% macro _all_lapses(run, layout, spans, missed) %}
    {% set slots = dedup_merge._list(dedup_merge._key_and_scope(run, layout)) %}
    {% set first = dedup_merge._cte('first', 'select min(seen_in) as first_in from ' ~ spans ~ ' where is_skipped') %}
    {% set select %}
        select
            {{ slots }},
            coalesce(seen_in, first_in) as lapsed_in,
            back_in,
            true as is_expired,
            not is_unclear as is_sure,
            is_live or was_live as ends_life
        from {{ spans }}
        cross join {{ first }}
        where is_expired and case when is_skipped then next_in > seen_in else back_in > first_in end
        {% if missed %}
        union all
        select {{ slots }}, first_miss, back_in, false, is_sure, is_live
        from {{ missed }}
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
