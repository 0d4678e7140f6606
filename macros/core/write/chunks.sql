{#- Commits the change set so many keys at a time, removals first. With no key to write there is one empty part. -#}
{% macro _write_in_chunks(run, plan, is_open) %}
    {#- So far all can be taken back. Chunks cannot, so from here on the next run finishes this one. -#}
    {% do dedup_merge._set_status(run, 'incomplete') if is_open %}
    {% set layout, changes = plan.layout, plan.changes %}
    {% if run.is_fresh %}
        {% set no_rows = dedup_merge._fresh_rows_sql(layout, changes, 'false') %}
        {% do dedup_merge._create_table(run, layout, run.target, no_rows) %}
        {% do dedup_merge._note(run, 'indexes') %}
        {% do create_indexes(run.target) %}
        {% do dedup_merge._note_table_version(run) %}
    {% endif %}
    {% set edit = dedup_merge._edit_of_part(run, plan, changes) %}
    {% set turns = dedup_merge._seam('_in_turns')(run, edit, 'chunk_turn') %}
    {% do dedup_merge._refuse_on(run, turns.findings, plan) %}
    {% set numbered = dedup_merge._scratch(run, 'numbered', dedup_merge._numbered_changes_sql(edit, turns)) %}
    {% do dedup_merge._seam('_index_side_table')(run, numbered, 'turn') %}
    {% set size, keys = run.settings.chunk_size, dedup_merge._count(run, 'keys', numbered) %}
    {% set whole = dedup_merge._new_part(match=changes.match, turns=numbered) %}
    {% for first in range(1, [keys, 1] | max + 1, size) %}
        {% do dedup_merge._enter(run, 'chunk ' ~ loop.index) %}
        {% set is_due = 'turn between %d and %d' % (first, loop.index * size) %}
        {% set rows = dedup_merge._subset('chunk', numbered, is_due) %}
        {% set part = dict(whole, rows=rows, is_due=is_due, is_last=loop.last) %}
        {% do dedup_merge._write_part(run, plan, dict(part, actions=dedup_merge._count_actions(run, rows))) %}
        {% if keys %}
            {% do dedup_merge._commit_so_far(run) %}
            {% do dedup_merge._note_table_version(run) %}
            {% do run.session.update(has_committed=true) %}
            {% set figures = (loop.index, loop.length, [loop.index * size, keys] | min, keys) %}
            {% do dedup_merge._say(run.name, 'chunk %d of %d committed (%d of %d keys)' % figures) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{#- Returns the run, in one piece if skipped extracts fill values. Those depend on each row as it was stored before
    them, and a run that finishes a stopped one could not tell which rows still are. -#}
{% macro _check_chunks(run, layout, batch) %}
    {% if not (run.is_chunked and layout.filled and batch.skips) %}
        {{ return(run) }}
    {% endif %}
    {% do dedup_merge._say(run.name, 'the run is not chunked, since extracts that it skips may fill values.') %}
    {{ return(dict(run, is_chunked=false, is_atomic=run.dialect.commits_as_one)) }}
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
        where {{ dedup_merge._leads_to_sql() }} or remembers
{% endmacro %}


{#- Those of these `rows` whose keys are written in this part. The rows of keys that none writes go with the first. -#}
{% macro _in_part(run, part, rows) %}
    {% if not part.turns %}
        {{ return(rows) }}
    {% elif rows not in part.numbered %}
        {% set select %}
        select keyed.*, coalesce(numbered.turn, 1) as turn
        from {{ rows }} as keyed
        {{ dedup_merge._lookup_join(dedup_merge._new_match(part.match.columns), part.turns, 'numbered', 'keyed') }}
        {% endset %}
        {% do part.numbered.update({rows: dedup_merge._scratch(run, 'numbered', select)}) %}
        {% do dedup_merge._seam('_index_side_table')(run, part.numbered[rows], 'turn') %}
    {% endif %}
    {{ return(dedup_merge._subset('due', part.numbered[rows], part.is_due)) }}
{% endmacro %}
