{#- A part of `apply`: commits the change set so many keys at a time, removals first. -#}
{% macro _write_in_chunks(run, layout, changes, history, edit, planned) %}
    {% if run.is_fresh %}
        {% set no_rows = dedup_merge._fresh_rows_sql(layout, changes, 'false') %}
        {% do dedup_merge._create_table(run, layout, run.target, no_rows) %}
        {% do dedup_merge._note(run, 'indexes') %}
        {% do create_indexes(run.target) %}
        {% do dedup_merge._note_table_version(run) %}
    {% endif %}
    {% set turns = dedup_merge._seam('_in_turns')(run, edit, 'chunk_turn') %}
    {% do dedup_merge._refuse_on(run, turns.findings, planned) %}
    {% set numbered = dedup_merge._scratch(run, 'numbered', dedup_merge._numbered_changes_sql(edit, turns)) %}
    {% do dedup_merge._seam('_index_side_table')(run, numbered, 'turn') %}

    {% set events = history.size and dedup_merge._events_by_turn(run, layout, history, numbered) %}
    {% set size, keys = run.settings.chunk_size, dedup_merge._count(run, 'keys', numbered) %}
    {% for chunk in range((keys + size - 1) // size) %}
        {% do dedup_merge._enter(run, 'chunk ' ~ loop.index) %}
        {% set done = [loop.index * size, keys] | min %}
        {% set is_due = 'turn between %d and %d' % (chunk * size + 1, done) %}
        {% set rows = dedup_merge._subset('chunk', numbered, is_due) %}
        {% set part = dict(edit, rows=rows, actions=dedup_merge._count_actions(run, rows)) %}
        {#- Table first: a marker that is remembered but not applied would be stale when the run is repeated. -#}
        {% do dedup_merge._refuse_on(run, dedup_merge._write(run, part), planned) %}
        {% if changes.remembers and dedup_merge._count(run, 'markers', rows, 'remembers') %}
            {% do dedup_merge._remember_deletes(run, layout, rows) %}
        {% endif %}
        {% if events %}
            {% set due = dedup_merge._subset('due', events, is_due) %}
            {% do dedup_merge._keep_written_events(run, layout, history, due, changes.match) %}
        {% endif %}
        {% do dedup_merge._seam('_commit_chunk')(run) %}
        {% do run.session.update(has_committed=true) %}
        {% set progress = 'chunk %d of %d committed (%d of %d keys)' % (loop.index, loop.length, done, keys) %}
        {% do dedup_merge._say(run.name, progress) %}
    {% endfor %}
{% endmacro %}


{#- Returns a table of the history's new events, each with the turn of its key. Those of the other keys change no
    open interval, and are kept at once. -#}
{% macro _events_by_turn(run, layout, history, numbered) %}
    {% set select %}
        select events.*, numbered.turn
        from {{ history.rows }} as events
        {{ dedup_merge._lookup_join(dedup_merge._new_match(layout.key), numbered, 'numbered', 'events') }}
    {% endset %}
    {% set events = dedup_merge._scratch(run, 'numbered_events', select) %}
    {% do dedup_merge._seam('_index_side_table')(run, events, 'turn') %}
    {% do dedup_merge._keep_events(run, layout, history, dedup_merge._subset('unnumbered', events, 'turn is null')) %}
    {{ return(events) }}
{% endmacro %}


{#- A marker that is only remembered goes with the updates. -#}
{% macro _numbered_changes_sql(edit, turns) %}
        select
            changes.*,
            row_number() over (
                order by {{ 'chunk_turn, ' if turns.rows }}case action
                    {% for action, entry in dedup_merge._action_table().items() if entry.phase %}
                    when '{{ action }}' then {{ entry.phase }}
                    {% endfor %}
                    else 3
                end
            ) as turn
        from {{ turns.rows or edit.rows }} as changes
        where {{ dedup_merge._leads_to() }} or remembers
{% endmacro %}
