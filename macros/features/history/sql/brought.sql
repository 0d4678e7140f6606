{#- What a batch brings to the history, before it is given a place there. Each row has the history's columns, the
    unsent flags, `kind`, `happened_at` and `seen_at`, and:
    step         its number among the rows of its key that need a life each
    is_written   whether the table takes its values
    is_return    whether its key was not live before it
    is_lead      whether it is the winner of its key, and not stale
    is_stale     whether the winner of its key is stale -#}


{#- From the change set: the written rows and the removals. With recency a marker has a version, and comes with the
    unwritten rows; and a winner that expires unstored is a version too, so its life must be closed. -#}
{% macro _brought_by_changes_sql(run, layout, history, batch, changes) %}
    {% set takes_values = dedup_merge._is_action_sql(['inserted', 'updated', 'restored', 'advanced']) %}
    {% set removes = "cause in ('absence', 'expiry') and action <> 'stale'" if layout.recency
        else dedup_merge._is_action_sql(dedup_merge._actions('count', ['deleted'])) %}
    {% set wanted = dedup_merge._subset('telling', changes.rows, takes_values ~ ' or ' ~ removes) %}
    {% set flags = dedup_merge._each(layout.unsent, 'false as {unsent_flag}') %}
    {% set dated = dedup_merge._extract_time(layout) %}
    {% set seen_at = dedup_merge._first_time_sql(history, [dated and 'sent_' ~ dated.slot], 'changes.seen_at') %}
        select
            {{ dedup_merge._lines(dedup_merge._values_or_nulls(history.columns, 'changes', layout.columns) + flags) }},
            case when cause = '' then 'version' else cause end as kind,
            case
                when cause in ('', 'marker') then {{ dedup_merge._own_time_sql(run, layout, history, 'sent_') }}
                {% if changes.absences %}
                when cause = 'absence' then cast(absences.missed_at as {{ history.time_type }})
                {% endif %}
                else {{ seen_at }}
            end as happened_at,
            {{ seen_at }} as seen_at,
            1 as step,
            cause = '' as is_written,
            {{ dedup_merge._is_action_sql(['inserted', 'restored']) }} as is_return,
            cause = '' as is_lead,
            false as is_stale
        from {{ dedup_merge._with_seen_at(run, layout, history.time_type, wanted, batch.extracts) }} as changes
        {% if changes.absences %}
        {{ dedup_merge._lookup_join(dedup_merge._new_match(layout.key), changes.absences, 'absences', 'changes') }}
        {% endif %}
{% endmacro %}


{#- One row for each further version in the batch, picked as a winner would be. -#}
{% macro _brought_unwritten_sql(run, layout, history, candidates, changes) %}
    {% set value_order = dedup_merge._seam('_value_order_sql') %}
    {% set compared = dedup_merge._without(layout.compared, layout.recency) %}
    {% set others = dedup_merge._uncompared(layout.sent, layout.key, layout.recency + compared) %}
    {% set by_value = value_order(compared, 'candidate') + value_order(others, 'candidate') %}
    {% set by_version = dedup_merge._key_and_version(layout) %}
    {% set ranking %}
        select
            candidate.*,
            rank() over (
                {{ dedup_merge._partition_by(layout.key, 'candidate.{slot}') }}
                {{ dedup_merge._order_by(dedup_merge._version_order(layout.recency, 'latest')) }}
            ) as version_place,
            row_number() over (
                {{ dedup_merge._partition_by(by_version, 'candidate.{slot}') }}
                {{ dedup_merge._order_by(['candidate.is_marker desc'] + by_value + ['candidate.happened_at']) }}
            ) as place
        from {{ dedup_merge._unwritten_rows(run, layout, history, candidates, changes) }} as candidate
    {% endset %}
    {% set flags = dedup_merge._each(layout.unsent, '{unsent_flag}') %}
        select
            {{ dedup_merge._lines(dedup_merge._values_or_nulls(history.columns, 'unwritten', layout.sent) + flags) }},
            case when is_marker then 'marker' else 'version' end as kind,
            happened_at,
            happened_at as seen_at,
            1 as step,
            false as is_written,
            false as is_return,
            is_removed and version_place = 1 as is_lead,
            is_stale
        from {{ dedup_merge._cte('ranked_versions', ranking) }} as unwritten
        where place = 1
{% endmacro %}


{#- The batch's rows, less those that a winner which is written or unchanged stands for. The version that a tombstone
    takes before its marker was written too, and so has the values that the change set gives it. -#}
{% macro _unwritten_rows(run, layout, history, candidates, changes) %}
    {% set is_behind = dedup_merge._is_newer_sql(run, layout, 'winner', 'sent') %}
    {% set is_last_values = "winner.action = 'tombstoned' and winner.cause = 'marker' and not sent.is_marker"
        ~ ' and not (' ~ is_behind ~ ')' %}
    {% set differing = dedup_merge._without(layout.sent, layout.key + layout.updatable) + layout.filled
        if layout.deleted_at and run.settings.delete_when else [] %}
    {% set select %}
        select
            {% for column in layout.sent %}
            {% if column in differing %}
            case when {{ is_last_values }} then winner.{{ column.slot }} else sent.{{ column.slot }} end
                as {{ column.slot }},
            {% else %}
            sent.{{ column.slot }},
            {% endif %}
            {% endfor %}
            {% for column in layout.unsent %}
            sent.{{ column.unsent_flag }}{{ ' and not (' ~ is_last_values ~ ')' if column in differing }}
                as {{ column.unsent_flag }},
            {% endfor %}
            sent.is_marker,
            {{ dedup_merge._own_time_sql(run, layout, history, 'sent.') }} as happened_at,
            winner.action = 'stale' as is_stale,
            winner.action <> 'stale' and winner.cause <> '' as is_removed
        from {{ candidates.rows }} as sent
        inner join {{ dedup_merge._subset('key_winners', changes.rows, 'is_winner') }} as winner
            on {{ dedup_merge._same_key_sql(changes.match, 'sent', 'winner') }}
        where winner.action = 'stale' or winner.cause <> '' or {{ is_behind }}
    {% endset %}
    {{ return(dedup_merge._cte('unwritten', select)) }}
{% endmacro %}
