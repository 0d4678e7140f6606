{#- The live rows among which absence is judged. Scope narrows this and nothing else. -#}
{% macro _rows_in_scope(run, layout, rows, scopes) %}
    {% set is_live = dedup_merge._is_live_sql(layout) %}
    {% if run.settings.absence_where %}
        {% set named = dedup_merge._as_dedup_row(layout.located, rows, is_live) %}
        {% set predicate = dedup_merge._user_sql('dedup_absence_where', run.settings.absence_where) %}
        {% set live = dedup_merge._rows_where('judged', layout.located, named, predicate) %}
    {% else %}
        {% set live = dedup_merge._subset('live', rows, is_live) %}
    {% endif %}
    {% set find = dedup_merge._rows_looked_up if scopes and scopes.match.probes else dedup_merge._rows_with_keys %}
    {{ return(find('in_scope', scopes.match, live, scopes.rows) if scopes else live) }}
{% endmacro %}


{#- Expiry is judged on winners and on stored rows, so it sees only columns on which the two agree. -#}
{% macro _expiry_columns(layout) %}
    {{ return(layout.key + dedup_merge._without(layout.compared, layout.filled)) }}
{% endmacro %}


{% macro _expired_keys(run, layout, winning) %}
    {% set named = dedup_merge._as_dedup_row(dedup_merge._expiry_columns(layout), winning, 'not is_marker') %}
    {% set predicate = dedup_merge._user_sql('dedup_expire_when', run.expire_when) %}
    {{ return(dedup_merge._rows_where('expired_keys', layout.key, named, predicate)) }}
{% endmacro %}


{#- The `rows` whose key no row of the batch has, withheld or not. The candidates stand for the batch: a key that was
    dropped as unchanged took its stored row with it. -#}
{% macro _unsent_rows(layout, candidates, rows) %}
    {% set sent = candidates.with_withheld or candidates.rows %}
    {% set keys = dedup_merge._keys_of('batch_keys', layout.key, sent, distinct=false) %}
    {{ return(dedup_merge._rows_without_keys('absent', candidates.match, rows, keys)) }}
{% endmacro %}


{#- The expired live rows that the change set so far leaves alone. -#}
{% macro _expiries_sql(run, layout, candidates, decided) %}
    {#- A name in a subquery must mean what it meant for the winners, so the other columns are hidden. -#}
    {% set slots = dedup_merge._each(layout.located, '{slot}') %}
    {% set columns = dedup_merge._with_hidden(dedup_merge._expiry_columns(layout), slots) %}
    {% set named = dedup_merge._as_dedup_row(columns, candidates.stored_rows, dedup_merge._is_live_sql(layout)) %}
    {% set predicate = dedup_merge._user_sql('dedup_expire_when', run.expire_when) %}
    {% set rows = dedup_merge._rows_where('expired', columns, named, predicate) %}
    {% set keys = dedup_merge._keys_of('decided_keys', layout.key, decided, "action <> 'stale'", distinct=false) %}
    {% set left = dedup_merge._rows_without_keys('left', dedup_merge._new_match(layout.key), rows, keys) %}
    {{ return(dedup_merge._removals_sql(run, layout, left, run.settings.remove_as, 'expiry')) }}
{% endmacro %}


{#- Rows of the change set that remove these stored rows. -#}
{% macro _removals_sql(run, layout, rows, policy, cause) %}
    {% set values = [] %}
    {% for column in layout.located %}
        {% set is_stamped = policy == 'tombstone' and column in layout.added %}
        {% do values.append((dedup_merge._now_sql(run, column.type) ~ ' as ' if is_stamped else '') ~ column.slot) %}
    {% endfor %}
        select
            '{{ 'tombstoned' if policy == 'tombstone' else 'deleted' }}' as action,
            '{{ cause }}' as cause,
            false as is_tied,
            false as thaws,
            false as is_winner,
            false as remembers,
            {{ dedup_merge._lines(values) }}
        from {{ rows }}
{% endmacro %}
