{#- A part of `apply`: commits the change set so many keys at a time, removals first. -#}
{% macro _write_in_chunks(run, layout, changes, edit, planned) %}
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
    {% do dedup_merge._seam('_index_scratch')(run, numbered, 'turn') %}

    {% set size, keys = run.settings.chunk_size, dedup_merge._count(run, 'keys', numbered) %}
    {% for chunk in range((keys + size - 1) // size) %}
        {% do dedup_merge._enter(run, 'chunk ' ~ loop.index) %}
        {% set done = [loop.index * size, keys] | min %}
        {% set rows = dedup_merge._subset('chunk', numbered, 'turn between %d and %d' % (chunk * size + 1, done)) %}
        {% set part = dict(edit, rows=rows, actions=dedup_merge._count_actions(run, rows)) %}
        {#- Table first: a marker that is remembered but not applied would be stale when the run is repeated. -#}
        {% do dedup_merge._refuse_on(run, dedup_merge._write(run, part), planned) %}
        {% if changes.remembers and dedup_merge._count(run, 'markers', rows, 'remembers') %}
            {% do dedup_merge._remember_deletes(run, layout, rows) %}
        {% endif %}
        {% do dedup_merge._seam('_commit_chunk')(run) %}
        {% do run.session.update(has_committed=true) %}
        {% set progress = 'chunk %d of %d committed (%d of %d keys)' % (loop.index, loop.length, done, keys) %}
        {% do dedup_merge._say(run.name, progress) %}
    {% endfor %}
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
