{#- Says what it costs that a table lacks state. Without a run log nothing tells a table that is new to the package
    from one that was renamed or copied alone, so this is no warning. -#}
{% macro _report_lost_state(run) %}
    {% set has_log = run.past.shape.key %}
    {% set lost = dedup_merge._lost_state(run, run.past.last.state if has_log else dedup_merge._state_tables()) %}
    {% set lines = dedup_merge._each(lost, 'Without {holds}, {if_lost}.') %}
    {% set problem = 'the table lacks state that its options rely on.' %}
    {% set has_other_state = run.session.state | reject('equalto', 'runs') | list %}
    {% if has_log and lost %}
        {% do dedup_merge._say(run.name, problem, lines + ['Restore what was dropped, if you can.']) %}
    {% elif not has_log and (lost | selectattr('needed_with') | list or has_other_state) %}
        {% do dedup_merge._say(run.name, problem, lines + [
            'Without the run log, changed settings go unnoticed, and no extract counts as applied.',
            'That is expected if the table is new to dedup_merge. If it was renamed or copied, bring its state.'
        ]) %}
    {% endif %}
{% endmacro %}


{#- The registry's entries of those `expected` tables that are not there, and that this run would have used. -#}
{% macro _lost_state(run, expected) %}
    {% set lost = [] %}
    {% for suffix, state_table in dedup_merge._state_tables().items()
        if state_table.if_lost and suffix in expected and suffix not in run.session.state
        and not (run.is_fresh and state_table.is_outdated) %}
        {% do lost.extend([state_table] if dedup_merge._has_options(run.settings, state_table.needed_with) else []) %}
    {% endfor %}
    {{ return(lost) }}
{% endmacro %}


{% macro _has_options(settings, names) %}
    {% for name in names if not settings[name] %}
        {{ return(false) }}
    {% endfor %}
    {{ return(true) }}
{% endmacro %}


{#- For an operation that makes or drops a state table. After an undo an earlier row counts, so all are told. -#}
{% macro _log_state_table(run, suffix, exists) %}
    {% if 'state_tables' in run.session.log_columns %}
        {% set others = "replace(state_tables, '" ~ suffix ~ "', '')" %}
        {% set listed = others ~ " || ' " ~ suffix ~ "'" if exists else others %}
        {% do dedup_merge._update_log(run, 'state_tables = ' ~ listed, 'state_tables is not null') %}
    {% endif %}
{% endmacro %}
