{% macro purge(model=none, older_than_days=none) %}
    {% set days = dedup_merge._read_number('dedup_merge.purge', 'older_than_days', older_than_days, 0, 365000) %}
    {% set run = dedup_merge._open_model('purge', model, writes=true) %}
    {% set cutoff = dedup_merge._time_literal(modules.datetime.datetime.now(modules.pytz.utc) - modules.datetime.timedelta(days=days), run.dialect) %}
    {% set log = dedup_merge._state_relation(run.target, 'runs') %}
    {#- The next run reads the last one that stands, and all that came after it. -#}
    {% set old_runs = 'run_at < ' ~ cutoff ~ ' and run_number < ' ~ run.last.get('number', 0) %}

    {% set purged = [] %}
    {% for label, table, condition in [
        ['tombstones', run.deleted_at and run.target, run.deleted_at and run.deleted_at.quoted ~ ' < ' ~ cutoff],
        ['remembered deletes', 'deletes' in run.state and dedup_merge._state_relation(run.target, 'deletes'), 'run_at < ' ~ cutoff],
        ['change log rows', 'changes' in run.state and dedup_merge._state_relation(run.target, 'changes'), '_dedup_run_at < ' ~ cutoff],
        ['repaired rows', 'repaired' in run.state and dedup_merge._state_relation(run.target, 'repaired'), '_dedup_run_at < ' ~ cutoff],
        ['run log rows', log, old_runs]
    ] if table or label != 'repaired rows' %}
        {% set count = dedup_merge._count('(select 1 as old from ' ~ table ~ ' where ' ~ condition ~ ')') if table else 0 %}
        {% if count and label == 'change log rows' %}
            {% do dedup_merge._update_log(run, 'changes_kept = false', 'changes_kept and run_at < ' ~ cutoff) %}
        {% endif %}
        {% if count %}
            {% do dedup_merge._execute('delete from ' ~ table ~ ' where ' ~ condition ~ ' and ' ~ run.holds_lock) %}
        {% endif %}
        {% do purged.append([label, count]) %}
    {% endfor %}
    {% do dedup_merge._commit(run) %}
    {% do dedup_merge._say(run.name, 'purged what was older than ' ~ dedup_merge._counted(days, 'day') ~ '.', dedup_merge._aligned(purged)) %}
{% endmacro %}
