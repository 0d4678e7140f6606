{#- Returns a run over a built model, and a layout with the parts that its columns played when it was last written. -#}
{% macro _open_model(operation, typed, writes, has_dry_run=false) %}
    {% set node = dedup_merge._find_model('dedup_merge.' ~ operation, typed) %}
    {% set is_dry = writes and dedup_merge._wants_plan(node.name) %}
    {% if is_dry and not has_dry_run %}
        {% set problem = operation ~ ' has no dry run. Nothing was written.' %}
        {% do dedup_merge._fail(node.name, problem, ['Run it without dedup_plan.']) %}
    {% endif %}
    {% set run = dedup_merge._opened(dedup_merge._operation_on(node, operation, is_dry), node, writes) %}
    {{ return((run, dedup_merge._built_layout(run))) }}
{% endmacro %}


{% macro _built_layout(run) %}
    {% if not dedup_merge._is_built(run) %}
        {% set for_clone = 'If that view is a clone, a run that passes under --defer --state makes it a table. '
            ~ 'To try a rename on it, make that run with the model as production has it.' %}
        {% do dedup_merge._give_up(run, 'dedup_merge has not built ' ~ run.target ~ ' yet.',
            ['Run the model first, or check --target.'] + ([for_clone] if run.found.kind == 'view' else [])) %}
    {% endif %}
    {{ return(dedup_merge._logged_layout(run, run.past.shape)) }}
{% endmacro %}


{% macro _operation_on(node, operation, is_dry) %}
    {% set grants = node.config.get('grants') or {} %}
    {% set settings = dedup_merge._new_settings(name=node.name, config=node.config, plan=is_dry, grants=grants) %}
    {{ return(dedup_merge._run_over(dedup_merge._relation_of(node), settings, operation)) }}
{% endmacro %}


{#- Returns the `other` run, which then takes its lock within this run's transaction, and ends with it. -#}
{% macro _joined_to(run, other) %}
    {% set session = run.session %}
    {% do other.session.update(
        is_joined=true, scratch=session.scratch, waiting=session.waiting, to_reset=session.to_reset
    ) %}
    {{ return(other) }}
{% endmacro %}


{#- Returns the run with its state and, if it `writes` to a table, with the lock. -#}
{% macro _opened(run, node, writes) %}
    {% set run = dedup_merge._find_state(run) %}
    {% if run.found.kind == 'table' and writes %}
        {% do dedup_merge._seam('_check_profile')(run) %}
        {% set run = dedup_merge._open_state(dedup_merge._lock(run)) %}
        {% do dedup_merge._seam('_begin_planning')(run) %}
    {% else %}
        {% set run = dict(run, past=dedup_merge._read_log(run)) %}
    {% endif %}
    {% set error = dedup_merge._lost_state_error(run, node) %}
    {% if error %}
        {% do dedup_merge._give_up(run, *error) %}
    {% endif %}
    {{ return(run) }}
{% endmacro %}


{% macro _is_built(run) %}
    {{ return(run.found.kind == 'table' and run.past.shape.key) }}
{% endmacro %}


{% macro _logged_layout(run, shape) %}
    {% set columns = dedup_merge._describe(run, run.target) %}
    {% set names = [shape.deleted_at] | select %}
    {% set tombstone = dedup_merge._resolve_columns(run.name, 'the run log', names, columns, 'the table') %}
    {{ return(dedup_merge._new_layout(
        columns=columns,
        deleted_at=tombstone[0] if tombstone else none,
        shape=shape,
        **dedup_merge._logged_roles(run, shape, columns)
    )) }}
{% endmacro %}


{#- For an operation on protected state. It may exist and still not be `is_usable`. -#}
{% macro _require_state(run, suffix, is_usable=true) %}
    {% if suffix not in run.session.state or not is_usable %}
        {% set state_table = run.state_tables[suffix] %}
        {% do dedup_merge._give_up(run, 'the model has no ' ~ state_table.guard ~ '. Nothing was written.',
            ['Set dedup_' ~ state_table.option ~ ': true, and run the model.']) %}
    {% endif %}
{% endmacro %}
