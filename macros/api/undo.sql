{% macro undo(model=none) %}
    {% set run = dedup_merge._open_model('undo', model, writes=true) %}
    {% set number = dedup_merge._run_to_undo(run) %}
    {% set actions = {} %}
    {% if 'changes' in run.state %}
        {% set images = dedup_merge._kept_images(run, '_dedup_run_number = ' ~ number) %}
        {% set before = '(select * from ' ~ images ~ " as images where _dedup_image = 'before')" %}
        {% set after = '(select * from ' ~ images ~ " as images where _dedup_image = 'after')" %}
        {% do dedup_merge._assert_rows_unchanged(run, number, before, after) %}
        {% set reversal = dedup_merge._scratch(run, 'reversal', dedup_merge._reversal_sql(run, before, after)) %}
        {% set actions = dedup_merge._count_actions(reversal) %}
    {% endif %}

    {% if not run.dialect.transactional %}
        {% do dedup_merge._update_log(run, "status = 'undoing', open_write = " ~ dedup_merge._literal(dedup_merge._describe_write(run, actions)), 'run_number = ' ~ number) %}
    {% endif %}
    {% do run.update(
        insert_columns=dedup_merge._insertable(run.columns),
        update_columns=dedup_merge._without(run.columns, run.key) | rejectattr('generated') | list
    ) %}
    {% do dedup_merge._write(run, reversal, actions) %}
    {% do dedup_merge._finish_undo(run, number) %}
    {% do dedup_merge._commit(run) %}
    {% do dedup_merge._say(run.name, 'run ' ~ number ~ ' is undone.', dedup_merge._aligned([
        ['rows removed', actions.get('deleted', 0)], ['rows reverted', actions.get('updated', 0)], ['rows brought back', actions.get('inserted', 0)]
    ]) + ['The next run will apply the same batch again, unless the source or the model is corrected first.']) %}
{% endmacro %}


{% macro _run_to_undo(run) %}
    {% set rows = dedup_merge._query(
        'select run_number, kind, status, changes_kept from ' ~ dedup_merge._state_relation(run.target, 'runs')
        ~ " where changed and (status = 'incomplete' or " ~ dedup_merge._stands() ~ ') order by run_number desc limit 1'
    ) %}
    {% if not rows %}
        {% do dedup_merge._give_up(run, 'there is no applied run left to undo.', []) %}
    {% endif %}
    {% set last = rows[0] %}
    {% if last.status == 'incomplete' %}
        {% do dedup_merge._give_up(run, 'run ' ~ last.run_number ~ ' stopped between its chunks and cannot be undone.', ['Run the model to finish it.']) %}
    {% elif not last.changes_kept %}
        {% do dedup_merge._give_up(run, 'run ' ~ last.run_number ~ ' cannot be undone, since its changes were not kept.', [
            'A full refresh keeps none.' if last.kind == 'full_refresh' else
            'dedup_change_log_runs says for how many runs they are. A run that drops a column or changes what is remembered keeps none.'
        ]) %}
    {% endif %}
    {{ return(last.run_number | int) }}
{% endmacro %}


{% macro _assert_rows_unchanged(run, number, before, after) %}
    {% set finding %}
        select {{ dedup_merge._list(run.key, 'written.{slot}') }}
        from {{ after }} as written
        left join {{ run.table_rows }} as stored on {{ dedup_merge._same_key(run.key, 'written', 'stored') }}
        where stored.found is null or {{ dedup_merge._differs(dedup_merge._without(run.columns, run.key), 'written', 'stored') }}
        union all
        select {{ dedup_merge._list(run.key) }}
        from {{ dedup_merge._rows_with_keys(run.key, run.table_rows, dedup_merge._rows_without_keys(run.key, before, after)) }} as returned
    {% endset %}
    {% set edited = dedup_merge._scratch(run, 'edited', finding) %}
    {% set count = dedup_merge._count(edited) %}
    {% if count %}
        {% do dedup_merge._give_up(run,
            'run ' ~ number ~ ' cannot be undone: ' ~ count ~ ' of its rows ' ~ ('has' if count == 1 else 'have') ~ ' changed since. Nothing was written.',
            [dedup_merge._example_keys(run.key, edited), 'Undoing it would overwrite those edits. dedup_merge.changes() has the rows as they were.']) %}
    {% endif %}
{% endmacro %}


{% macro _reversal_sql(run, before, after) -%}
    select cast(case when _dedup_action = 'deleted' then 'inserted' else 'updated' end as varchar) as action, {{ dedup_merge._list(run.columns) }}
    from {{ before }} as before_run
    union all
    select 'deleted', {{ dedup_merge._list(run.columns) }} from {{ after }} as after_run where _dedup_action = 'inserted'
{%- endmacro %}


{#- Runs since then changed nothing, but their figures describe the table as the undone run left it. -#}
{% macro _finish_undo(run, number) %}
    {% do dedup_merge._forget(run, ['deletes', 'extracts', 'changes', 'groups'], '>= ' ~ number) %}
    {% do dedup_merge._update_log(run,
        'is_reverted = true, changes_kept = false, status = case when run_number = ' ~ number ~ " then 'undone' else status end",
        'run_number >= ' ~ number ~ " and status in ('applied', 'undoing')") %}
{% endmacro %}
