{#- Says what it costs that a table lacks state. Without a run log nothing tells a table that is new to the package
    from one that was renamed or copied alone, so this is no warning. -#}
{% macro _report_lost_state(run) %}
    {% set has_log, lines = run.past.shape.key, [] %}
    {% for suffix, state_table in dedup_merge._state_tables().items()
        if suffix not in run.session.state and (suffix in run.past.last.state or not has_log)
        and dedup_merge._relies_on(run.settings, state_table) %}
        {% do lines.append('Without ' ~ state_table.holds ~ ', ' ~ state_table.if_lost ~ '.') %}
    {% endfor %}
    {% if not has_log and (lines or run.session.state | reject('equalto', 'runs') | list) %}
        {% do lines.append('Without the run log, changed settings go unnoticed, and no extract counts as applied.') %}
        {% do lines.extend([] if 'erased' in run.session.state else ['Any keys that were erased can come back.']) %}
    {% endif %}
    {% if lines %}
        {% set advice = 'Restore what was dropped, if you can.' if has_log
            else 'That is expected if the table is new to dedup_merge. If it was renamed or copied, bring its state.' %}
        {% do dedup_merge._say(run.name, 'the table lacks state that its options rely on.', lines + [advice]) %}
    {% endif %}
{% endmacro %}


{% macro _relies_on(settings, state_table) %}
    {% for option in state_table.needed_with if not settings[option] %}
        {{ return(false) }}
    {% endfor %}
    {{ return(state_table.needed_with | length > 0) }}
{% endmacro %}
