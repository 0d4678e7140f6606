{#- On an engine that does not commit as one, a run can end between any two statements. Its log row is then left
    `pending` or `undoing`, with a description of the one write that decides which way to settle it. -#}


{#- None if no write commits alone. One in a message commits together with the change of status that tells of it. -#}
{% macro _describe_write(run, actions) %}
    {% set holds = run.dialect.message_holds %}
    {% if holds == 'everything' or not run.is_fresh and (holds or not dedup_merge._rows_to(actions)) %}
        {{ return(none) }}
    {% endif %}
    {% set must_ask = holds and run.found.kind == 'table' %}
    {% set after = dedup_merge._table_version(run) if must_ask else run.session.table_version %}
    {{ return(tojson({'after': after, 'rows': dedup_merge._rows_to(actions, ['insert', 'update'])})) }}
{% endmacro %}


{#- A write that commits alone decides the whole run, and nothing may be left to do after it. So the state is written
    as planned, just before. Only features that need values which the database makes up follow the write, in its
    message. Should they split that, the run counts as one that stopped between its chunks until they are done. -#}
{% macro _write_as_last_word(run, plan, part) %}
    {% set reads_back = run.dialect.message_holds and not run.is_fresh and dedup_merge._made_up_columns(plan.layout) %}
    {% set following = run.features | selectattr('with_write') | list if reads_back else [] %}
    {% set leading = run.features | reject('in', following) | list %}
    {% do dedup_merge._write_state_of_part(dict(run, features=leading), plan, part) %}
    {% do dedup_merge._set_status(run, 'incomplete') if following %}
    {% do dedup_merge._write_rows(run, plan, part) %}
    {% for feature in following %}
        {% do feature.with_write(run, plan, dict(part, written=dedup_merge._table_rows(run, plan.layout.columns))) %}
    {% endfor %}
{% endmacro %}


{#- By this the next run knows whether anyone else has written to the table. -#}
{% macro _version_to_log(run, plan) %}
    {% if run.dialect.message_holds %}
        {{ return({}) }}
    {% endif %}
    {% set is_as_found = not plan.is_change and run.session.table_version is not none %}
    {% set reading = '(' ~ dedup_merge._seam('_table_version_sql')(run) ~ ')' %}
    {{ return({'table_version': run.session.table_version if is_as_found else reading}) }}
{% endmacro %}


{#- Such a run needs no open row. If it is cut off after its write, all that is missing is its row in the log, and its
    change set says what that would have said. -#}
{% macro _writes_only_rows(run, plan) %}
    {% set changes, last = plan.changes, run.past.last %}
    {{ return(run.kind == 'incremental' and run.session.state == ['runs'] and last.number == run.past.number - 1
        and not (run.features or run.settings.is_partial or pre_hooks or post_hooks)
        and not (changes.remembers or changes.senders or plan.batch.new_extracts or plan.stored.repair)
        and plan.layout.shape == last.shape and run.session.table_version == last.table_version
        and changes.rows == dedup_merge._scratch_name(run, 'changes')) }}
{% endmacro %}


{#- Takes the change set that another run has left, and logs that run if it was such a one, and has written. -#}
{% macro _log_cut_off_write(run, changes) %}
    {% if run.dialect.message_holds %}
        {{ return(none) }}
    {% endif %}
    {% set run = dedup_merge._timed(dedup_merge._read_state(run)) %}
    {% set last = run.past.last %}
    {% if run.found.kind != 'table' or run.session.state != ['runs'] or last.number != run.past.number - 1
        or last.table_version is none %}
        {{ return(none) }}
    {% endif %}
    {% set actions = dedup_merge._count_actions(run, changes) %}
    {% set rows = dedup_merge._rows_to(actions, ['insert', 'update']) %}
    {% if not (dedup_merge._rows_to(actions) and dedup_merge._was_written(run, last.table_version | int, rows)) %}
        {{ return(none) }}
    {% endif %}
    {% set counts = {} %}
    {% for name in ['inserted', 'updated', 'restored', 'deleted'] %}
        {% do counts.update({name: dedup_merge._rows_of(dedup_merge._actions('count', [name]), actions)}) %}
    {% endfor %}
    {% do dedup_merge._append_log(run, 'applied', dict(
        counts,
        kind='incremental', is_partial=false, changed=true, shape=last.row.shape, invocation_id=none, seconds=0,
        reason='It was cut off after its write, and logged by the next run.',
        live_before=last.live_after,
        live_after=last.live_after + counts.inserted + counts.restored - counts.deleted
    )) %}
{% endmacro %}


{% macro _was_written(run, after, rows) %}
    {% set condition = dedup_merge._seam('_was_written_sql')(run, after, rows) %}
    {{ return(dedup_merge._is_true(run, 'look for the write', condition)) }}
{% endmacro %}


{#- Settles what the last run has left open, and returns the run with the state as it then is. -#}
{% macro _recover(run) %}
    {% if run.past.open_row %}
        {% do dedup_merge._settle_open_row(run, run.past.open_row) %}
        {% set run = dedup_merge._read_state(run) %}
    {% endif %}
    {% if not run.is_dry %}
        {#- A run that has lost its claim can still set a table aside, since that reads none of its own. -#}
        {% for suffix in run.past.state if 'old_' ~ suffix in run.session.state and suffix not in run.session.state %}
            {% do dedup_merge._rename_state(run, 'old_' ~ suffix, suffix) %}
        {% endfor %}
        {% do dedup_merge._drop_retired_state(run) %}
        {% set run = dict(run, found=dict(run.found, suffixes=run.session.state | list)) %}
    {% endif %}
    {% if run.found.kind == 'table' %}
        {% do dedup_merge._note_table_version(run) %}
    {% endif %}
    {{ return(run) }}
{% endmacro %}


{% macro _settle_open_row(run, open_row) %}
    {% set number = open_row.run_number | int %}
    {% if run.is_dry %}
        {% do dedup_merge._fail(run.name, 'run ' ~ number ~ ' is still writing, or was cut off.',
            ['Wait for it, or run the model: a real run settles what was left.']) %}
    {% endif %}
    {% set meant = fromjson(open_row.open_write) if open_row.open_write and run.found.kind == 'table' else none %}
    {% set was_made = meant and dedup_merge._was_written(run, meant.after, meant.rows) %}
    {% if open_row.status == 'undoing' and (was_made or not open_row.open_write) %}
        {{ return(dedup_merge._undo_state(run, number)) }}
    {% elif open_row.status == 'undoing' or was_made %}
        {{ return(dedup_merge._update_log(run, "status = 'applied'", 'run_number = ' ~ number)) }}
    {% endif %}

    {#- A full refresh that replaces the table in two statements may have been cut off between them. -#}
    {% if meant and open_row.kind == 'full_refresh' and not run.settings.full_refresh
        and dedup_merge._table_version(run) != meant.after
        and not dedup_merge._count(run, 'stored rows', run.target) %}
        {% set problem = 'run ' ~ number ~ ', a full refresh, was cut off after it had emptied the table.' %}
        {% do dedup_merge._give_up(run, problem,
            ["Run with --full-refresh to finish it. The old rows are only in the table's earlier snapshots."]) %}
    {% endif %}
    {% for suffix in run.state_tables if 'old_' ~ suffix in run.session.state %}
        {% if suffix in run.session.state %}
            {% do dedup_merge._drop_state(run, suffix) %}
        {% endif %}
        {% do dedup_merge._rename_state(run, 'old_' ~ suffix, suffix) %}
    {% endfor %}
    {% do dedup_merge._take_back_amendments(run, number) %}
    {% do dedup_merge._forget(run, dedup_merge._state_that(run, 'is_taken_back'), '= ' ~ number) %}
{% endmacro %}
