{#- The drafts that a batch brings. Those from the change set follow their key's last event; the others are late. -#}

{#- The written rows and the removals. With recency, a marker or an expired winner counts even if its key is not live:
    the batch's older rows come to stand before it. They are seen at the date of their extract. But what comes of
    other options or columns applies from now on, so then an extract that was applied before dates nothing. -#}
{% macro _drafts_of_changes_sql(run, plan, history) %}
    {% set layout, batch, candidates, changes = plan.layout, plan.batch, plan.candidates, plan.changes %}
    {% set extracts = batch.new_extracts if layout.has_new_options else batch.extracts %}
    {% set takes_values = dedup_merge._is_action_sql(['inserted', 'updated', 'restored', 'advanced']) %}
    {% set removes = "cause <> '' and action <> 'stale'" if layout.recency
        else dedup_merge._is_action_sql(dedup_merge._actions('count', ['deleted'])) %}
    {% set wanted = dedup_merge._subset('telling', changes.rows, takes_values ~ ' or ' ~ removes) %}
    {% set values = dedup_merge._values_or_nulls(history.columns, 'changes', layout.columns) %}
    {% for column in history.columns if run.settings.delete_when and column in layout.recency %}
        {% set position = values.index('changes.' ~ column.slot) %}
        {% do values.insert(position, dedup_merge._winning_version_sql(column, 'changes') ~ ' as ' ~ column.slot) %}
        {% do values.pop(position + 1) %}
    {% endfor %}
    {% set dated = dedup_merge._extract_time(layout) %}
    {#- Without versions, an update may be of a row that the former comparison has passed over. -#}
    {% set is_as_seen = 'true' if layout.has_new_options and layout.valid_from == dated
        else layout.compares_anew and not layout.recency and "action = 'updated'" %}
    {% set own = layout.valid_from and "case when cause in ('', 'marker') then sent_%s end" % layout.valid_from.slot %}
    {% set missed_at = changes.absences and "case when cause = 'absence' then absences.missed_at end" %}
    {% set own = dedup_merge._first_time_sql(history, [missed_at, own], 'null') if missed_at else own %}
    {% set date = dated and not layout.has_new_options and 'sent_' ~ dated.slot %}
    {% set seen = dedup_merge._first_time_sql(history, [date], 'changes.seen_at') %}
    {% set kind, unsent = "case when cause = '' then 'version' else cause end", layout.filled and 'sent.unsent' %}
        select
            {{ dedup_merge._draft_items(run, history, values, kind, own, seen, unsent, "cause = ''", is_as_seen) }}
        from {{ dedup_merge._with_seen_at(run, layout, history.time_type, wanted, extracts) }} as changes
        {% if changes.absences %}
        {{ dedup_merge._lookup_join(dedup_merge._new_match(layout.key), changes.absences, 'absences', 'changes') }}
        {% endif %}
        {% if layout.filled %}
        {% set versions = dedup_merge._unsent_by_version(layout, candidates.rows) %}
        {{ dedup_merge._lookup_join(
            dedup_merge._new_match(dedup_merge._key_and_version(layout)), versions, 'sent', 'changes'
        ) }}
        {% endif %}
{% endmacro %}


{#- A tombstone keeps the stored version, so a marker's own is beside it. -#}
{% macro _winning_version_sql(column, alias) %}
    {% set choice = "case when {0}.cause = 'marker' then {0}.sent_{1} else {0}.{1} end" %}
    {{ return(dedup_merge._fill(choice, alias, column.slot)) }}
{% endmacro %}


{#- The first of these SQL times that is there and not NULL. -#}
{% macro _first_time_sql(history, values, fallback) %}
    {% set times = [] %}
    {% for value in values | select %}
        {% do times.append(dedup_merge._cast(value, history.time_type)) %}
    {% endfor %}
    {{ return('coalesce(' ~ (times + [fallback]) | join(', ') ~ ')' if times else fallback) }}
{% endmacro %}


{#- The draft of each of a batch's rows, called `sent`. -#}
{% macro _sent_draft_items(run, layout, history, seen, kind=none) %}
    {% set values = dedup_merge._values_or_nulls(history.columns, 'sent', layout.sent) %}
    {% set own = layout.valid_from and 'sent.' ~ layout.valid_from.slot %}
    {% set kind = kind or "case when sent.is_marker then 'marker' else 'version' end" %}
    {{ return(dedup_merge._draft_items(run, history, values, kind, own, seen, dedup_merge._unsent_sql(layout))) }}
{% endmacro %}


{#- The batch's rows, less those that a winner in the change set stands for. -#}
{% macro _unwritten_drafts(run, layout, history, candidates, changes) %}
    {% set is_behind = namespace(text=dedup_merge._is_newer_sql(run, layout, 'winner', 'sent')) %}
    {% for column in layout.recency if run.settings.delete_when %}
        {% set version = '(' ~ dedup_merge._winning_version_sql(column, 'winner') ~ ')' %}
        {% set is_behind.text = is_behind.text.replace('winner.' ~ column.slot, version) %}
    {% endfor %}
    {% set dated, now = dedup_merge._extract_time(layout), dedup_merge._now_sql(run, history.time_type) %}
    {% set seen = dedup_merge._first_time_sql(history, [dated and 'sent.' ~ dated.slot], now) %}
    {% set select %}
        select
            {{ dedup_merge._sent_draft_items(run, layout, history, seen) }}
        from {{ candidates.rows }} as sent
        inner join {{ dedup_merge._subset('key_winners', changes.rows, 'is_winner') }} as winner
            on {{ dedup_merge._same_key_sql(changes.match, 'sent', 'winner') }}
        where winner.action = 'stale' or winner.cause = 'expiry' or {{ is_behind.text }}
    {% endset %}
    {{ return(dedup_merge._cte('unwritten', select)) }}
{% endmacro %}
