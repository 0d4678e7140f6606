{% macro _describe_waiting_keys(run, plan) %}
    {% set count = plan.changes.counts.get('missing') %}
    {% if not count %}
        {{ return([]) }}
    {% endif %}
    {% set roster = plan.rosters | selectattr('suffix', 'equalto', 'missing') | first %}
    {% set waiting = roster.rows if roster else dedup_merge._waiting_keys(run, plan.layout) %}
    {% set grace = dedup_merge._counted(run.settings.absence_grace_hours, 'hour') %}
    {% set first_miss = dict(dedup_merge._column('first missed', 'timestamp', 0), slot='missed_at') %}
    {{ return([
        'absent, and waiting out a grace of ' ~ grace ~ ': ' ~ count,
        '  ' ~ dedup_merge._example_keys(run, plan.layout.key + [first_miss], waiting)
    ]) }}
{% endmacro %}


{% macro _explain_wait(run, layout, is_key, key_values) %}
    {% set source = dedup_merge._waiting_keys(run, layout) ~ ' where ' ~ is_key %}
    {% set hours = dedup_merge._read_options({'name': run.name, 'config': run.settings.config}).absence_grace_hours %}
    {% set grace = dedup_merge._counted(hours or 0, 'hour') %}
    {% for (time,) in dedup_merge._sample(run, [dedup_merge._shown_time_sql(run, 'missed_at')], source, [], 1) %}
        {{ return(['Waiting: it has been absent since ' ~ time ~ '. A run that still misses it ' ~ grace
            ~ ' after that removes it.']) }}
    {% endfor %}
    {{ return([]) }}
{% endmacro %}
