{#- In a model with a history, a held row that is overtaken stays, since it is a version of the past. So each has the
    time from which it was held and, once it is overtaken, until when. Those are the dates of extracts, or else
    the times of runs. -#}

{% macro _span_names() %}
    {{ return(['held_from', 'held_until']) }}
{% endmacro %}


{#- The two columns, in the type that the roster's `existing` ones have. There are none without a history. -#}
{% macro _span_columns(run, layout, existing) %}
    {% set dated, columns = dedup_merge._extract_time(layout), [] %}
    {% set is_plain = dated and dedup_merge._type_family(dated.base) != 'timestamptz' %}
    {% for slot in dedup_merge._span_names() if run.settings.get('history') %}
        {% set kept = dedup_merge._column_named('_dedup_' ~ slot, existing) %}
        {% set type = kept.type if kept else run.dialect.timestamp if is_plain else run.dialect.timestamptz %}
        {% do columns.append(dict(dedup_merge._column('_dedup_' ~ slot, type, 0), slot=slot)) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{#- The held rows, each with whether it `passes` now. They do not join the batch, so their rules stay as they were. -#}
{% macro _held_rows_judged_again(run, layout) %}
    {% set judged = dedup_merge._stored_broken_rules(
        run, 'judged_again', dedup_merge._held_verdicts_sql(run, layout)
    ) %}
    {% set slots = dedup_merge._list(layout.quarantine.columns) %}
    {% set select %}
        select
            {{ slots }}, rules, first_seen, last_seen, entry, moved_in,
            rules as broken_rules, broken_rules is null as passes
        from {{ judged }}
    {% endset %}
    {{ return(dedup_merge._cte('held_before', select)) }}
{% endmacro %}


{#- Select items for the span of a row of the batch, or of one of its earlier extracts. -#}
{% macro _sent_span_items(run, layout, is_earlier) %}
    {% set type, dated = layout.quarantine.span[0].type, dedup_merge._extract_time(layout) %}
    {% set now = dedup_merge._now_sql(run, type) %}
    {% set since = dedup_merge._cast('sent.' ~ dated.slot, type) if dated else now %}
    {% set until = dedup_merge._cast('sent.next_extract', type) if dated else now %}
    {{ return([
        since ~ ' as held_from', (until if is_earlier else dedup_merge._cast('null', type)) ~ ' as held_until'
    ]) }}
{% endmacro %}


{#- The rows that were held before, each with a span. That of the last extract ends at the first of the `earlier` ones
    after it, and goes on if that has the row too. -#}
{% macro _held_rows_with_spans(run, layout, batch) %}
    {% set type, dated = layout.quarantine.span[0].type, dedup_merge._extract_time(layout) %}
    {% set first = [
        dated and dedup_merge._cast('held.' ~ dated.slot, type), dedup_merge._cast('held.first_seen', type)
    ] %}
    {% set is_followed, extract = batch.earlier and dated, dedup_merge._same_extract(layout) if dated %}
    {% set select %}
        select
            {{ dedup_merge._list(
                dedup_merge._without(layout.quarantine.columns, layout.quarantine.span), 'held.{slot}'
            ) }},
            coalesce(held.held_from, {{ first | select | join(', ') }}) as held_from,
            {{ 'coalesce(held.held_until, cast(later.next_extract as %s)) as' % type if is_followed }} held_until,
            held.rules, held.first_seen, held.last_seen, held.entry, held.broken_rules,
            {{ 'held.passes' if batch.judges_overtaken else 'false as passes' }}
        from {{ batch.held_before }} as held
        {% if is_followed %}
        {{ dedup_merge._lookup_join(extract, dedup_merge._next_earlier_extracts(layout, batch), 'later', 'held') }}
        {% endif %}
    {% endset %}
    {{ return(dedup_merge._cte('spanned', select)) }}
{% endmacro %}


{% macro _next_earlier_extracts(layout, batch) %}
    {% set date = layout.extracted_at.slot %}
    {% set columns = dedup_merge._same_extract(layout).columns | unique(attribute='slot') | list %}
    {% set same_scope = dedup_merge._same_key_sql(dedup_merge._new_match(layout.scope), 'held', 'sent') %}
    {% set select %}
        select {{ dedup_merge._list(columns, 'held.{slot}') }}, min(sent.{{ date }}) as next_extract
        from {{ dedup_merge._keys_of('held_extracts', columns, batch.held_before) }} as held
        inner join {{ dedup_merge._keys_of('sent_extracts', columns, batch.earlier) }} as sent
            on {{ dedup_merge._all([same_scope, 'held.{0} < sent.{0}'.format(date)]) }}
        group by {{ dedup_merge._list(columns, 'held.{slot}') }}
    {% endset %}
    {{ return(dedup_merge._cte('next_extracts', select)) }}
{% endmacro %}


{#- The `rows` with a `stretch`: without a version, the same values are one row only while their spans touch. -#}
{% macro _with_stretches(rows, by_row) %}
    {% set window = by_row | join(', ') ~ ' order by held.held_from, held.held_until desc nulls first' %}
    {% set marking %}
        select
            held.*,
            held_from > max(held_until) over earlier
                and count(held_until) over earlier = count(*) over earlier as is_apart
        from {{ rows }} as held
        window earlier as ({{ window }} rows between unbounded preceding and 1 preceding)
    {% endset %}
    {% set select %}
        select held.*, count(case when is_apart then 1 end) over ({{ window }}) as stretch
        from {{ dedup_merge._cte('apart', marking) }} as held
    {% endset %}
    {{ return(dedup_merge._cte('stretches', select)) }}
{% endmacro %}


{#- Those of a run's `rows` that go to the history. One that this run overtakes has no end yet. -#}
{% macro _released_to_history(layout, rows) %}
    {% set select %}
        select
            {{ dedup_merge._list(layout.sent + layout.unstored) }},
            held_from,
            case when not is_overtaken_now then held_until end as held_until
        from {{ rows }}
        where is_released
    {% endset %}
    {{ return(dedup_merge._cte('released', select)) }}
{% endmacro %}
