{% macro purge(model=none, older_than_days=none, history=false) %}
    {% set purges_history = dedup_merge._read_boolean('dedup_merge.purge', 'history', history) %}
    {% set days = dedup_merge._read_number('dedup_merge.purge', 'older_than_days', older_than_days, 0, 365000) %}
    {% set run, layout = dedup_merge._open_model('purge', model, writes=true) %}
    {% if purges_history %}
        {% do dedup_merge._require_history(run) %}
    {% endif %}
    {% set cutoff = dedup_merge._time_literal(dedup_merge._utc_now() - modules.datetime.timedelta(days), run.dialect) %}

    {% do dedup_merge._begin_amendment(run, 'purge') %}
    {% set is_old = layout.deleted_at and layout.deleted_at.quoted ~ ' < ' ~ cutoff %}
    {% set purged = [['tombstones', dedup_merge._purge_where(run, run.target, is_old) if is_old else 0]] %}
    {% for suffix, state_table in dedup_merge._state_tables().items() if state_table.purge %}
        {% if suffix in run.session.state %}
            {% do purged.append([state_table.purged_as, state_table.purge(run, suffix, cutoff)]) %}
        {% elif state_table.is_always_reported %}
            {% do purged.append([state_table.purged_as, 0]) %}
        {% endif %}
    {% endfor %}
    {% if purges_history %}
        {% do purged.append(['history rows', dedup_merge._purge_history(run, layout, cutoff)]) %}
    {% endif %}
    {% do dedup_merge._end_amendment(run, 'purge') %}
    {% do dedup_merge._commit(run) %}
    {% set age = dedup_merge._counted(days, 'day') %}
    {% do dedup_merge._say(run.name, 'purged what was older than ' ~ age ~ '.', dedup_merge._aligned(purged)) %}
{% endmacro %}
