{#- A follower's positions in the run logs of the models that it follows. They are part of its own log row, so they
    commit with its run, and an undo goes back to those of the run before. -#}


{#- Returns the upstream with its position now, and with what its log says of the time since the position `before`. -#}
{% macro _with_news(upstream, before) %}
    {% set run, name = upstream.run, upstream.name %}
    {% set logs = run.found.suffixes | reject('in', run.found.unreadable) | list if run.found.kind == 'table' else [] %}
    {% set has_logs = 'runs' in logs and ('changes' in logs or not upstream.group) %}
    {% set rows = dedup_merge._log_rows_since(run, before) if has_logs else [] %}
    {% if not rows %}
        {{ return(dict(upstream, doubt=name ~ ' has no logs that can be read for ' ~ run.target)) }}
    {% elif 'amended_by' not in rows[0].keys() or rows[-1].format_version > dedup_merge._format_version() %}
        {{ return(dict(upstream, doubt=name ~ ' has a run log of another release')) }}
    {% endif %}
    {% set newest, news = rows | last, rows[1:] | selectattr('changed') | list %}
    {% set is_being_changed = newest.amended_by is not none and ' #' not in newest.amended_by %}
    {% set is_at_rest = newest.status in ['applied', 'undone'] and not is_being_changed %}
    {% set gap = dedup_merge._gap_in_log(rows, before, is_whole=not upstream.group) %}
    {{ return(dict(
        upstream,
        position=dedup_merge._position_at(newest) if is_at_rest else none,
        deleted_at=fromjson(newest.shape).get('deleted_at'),
        numbers=news | map(attribute='run_number') | map('int') | list,
        growth=0 if gap
            else (news | map(attribute='live_after') | sum - news | map(attribute='live_before') | sum) | int,
        doubt=gap and name ~ ' ' ~ gap
    )) }}
{% endmacro %}


{#- From the row of that position on, and at least the newest. -#}
{% macro _log_rows_since(run, position) %}
    {% set log = dedup_merge._state(run, 'runs') %}
    {% set select %}
        select *
        from {{ log }}
        where status <> 'refused'
            and (
                run_number = (select max(run_number) from {{ log }} where status <> 'refused')
                {{ 'or run_number >= ' ~ position.number if position }}
            )
        order by run_number
    {% endset %}
    {{ return(dedup_merge._query(run, 'read the followed log', select) | list) }}
{% endmacro %}


{#- The stamp tells the row from one of a log that was started anew, and changes with each unlogged change. -#}
{% macro _position_at(row) %}
    {{ return({'number': row.run_number | int, 'stamp': local_md5(row.invocation_id ~ row.amended_by)}) }}
{% endmacro %}


{#- Why the change log does not tell all that has happened since the position `before`, in words, or none. -#}
{% macro _gap_in_log(rows, before, is_whole) %}
    {% set has_position = dedup_merge._position_at(rows[0]) == before %}
    {% set news = rows[1:] if has_position else rows %}
    {% for row in news if row.status in ['incomplete', 'pending'] %}
        {{ return('has a run that stopped between its chunks' if row.status == 'incomplete'
            else 'has a run that is writing, or was cut off') }}
    {% endfor %}
    {% for row in news if row.amended_by %}
        {% set name = row.amended_by.partition(' #')[0] %}
        {{ return('has had ' ~ ('an ' if name in ['undo', 'erase'] else 'a ') ~ name) }}
    {% endfor %}
    {% if not has_position %}
        {{ return('has a run log that no longer reaches back to the last run' if before
            else 'had no complete logs at the last run') }}
    {% endif %}
    {% for row in news %}
        {% if row.kind != 'incremental' %}
            {{ return('has had a ' ~ row.kind.replace('_', ' ')) }}
        {% elif row.changed and is_whole %}
            {{ return('has changed, and is followed as a whole') }}
        {% elif row.changed and not row.changes_kept %}
            {{ return(dedup_merge._lost_changes_doubt()) }}
        {% endif %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{% macro _lost_changes_doubt() %}
    {{ return('has had changes that are no longer kept') }}
{% endmacro %}
