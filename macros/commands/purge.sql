{#- Protected state is purged only if the argument that is named after its guard asks for that. -#}
{% macro purge(model=none, older_than_days=none, history=false) %}
    {% set asked = {none: true, 'history': dedup_merge._read_boolean('dedup_merge.purge', 'history', history)} %}
    {% set days = dedup_merge._read_number('dedup_merge.purge', 'older_than_days', older_than_days, 0, 365000) %}
    {% set run, layout = dedup_merge._open_model('purge', model, writes=true) %}
    {% for suffix, state_table in run.state_tables.items() if state_table.guard and asked[state_table.guard] %}
        {% do dedup_merge._require_state(run, suffix) %}
    {% endfor %}
    {% set age = modules.datetime.timedelta(seconds=(days * 86400) | int) %}
    {% set cutoff = dedup_merge._time_literal(dedup_merge._utc_now() - age, run.dialect) %}
    {% do dedup_merge._note_unlogged_change(run, 'purge') %}
    {% set is_old = layout.deleted_at and layout.deleted_at.quoted ~ ' < ' ~ cutoff %}
    {% set purged = [['tombstones', dedup_merge._purge_where(run, run.target, is_old) if is_old else 0]] %}
    {% for suffix, state_table in run.state_tables.items() if state_table.purge and asked[state_table.guard] %}
        {% if suffix in run.session.state %}
            {% do purged.append([state_table.purged_as, state_table.purge(run, suffix, cutoff)]) %}
        {% elif state_table.is_always_reported %}
            {% do purged.append([state_table.purged_as, 0]) %}
        {% endif %}
    {% endfor %}
    {% do dedup_merge._note_unlogged_change(run, 'purge', is_over=true) %}
    {% do dedup_merge._commit(run) %}
    {% set age = dedup_merge._counted(days, 'day') %}
    {% do dedup_merge._say(run.name, 'purged what was older than ' ~ age ~ '.', dedup_merge._aligned(purged)) %}
{% endmacro %}
