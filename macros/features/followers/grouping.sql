{#- The columns that stand for a group in the SELECT, in the table and in each followed model.
    Returns the grouping, and the upstreams with their columns. -#}
{% macro _read_grouping(run, staged, upstreams) %}
    {% set own_tables = [staged.rows] + ([] if run.is_fresh else [run.target]) %}
    {% set described = dedup_merge._describe_each(run, own_tables + upstreams | map(attribute='run.target') | list) %}
    {% set sent, settings = described[0], run.settings %}
    {% set key = dedup_merge._resolve_columns(run.name, 'unique_key', settings.unique_key, sent) %}
    {% set scope = dedup_merge._resolve_columns(run.name, 'dedup_absence_scope', settings.absence_scope, sent) or key %}

    {% set grouped = [] %}
    {% for upstream, columns in zip(upstreams, described[own_tables | length:]) %}
        {% set typed = settings.follow[upstream.name] %}
        {% set group = dedup_merge._resolve_columns(run.name, 'dedup_follow', typed, columns, upstream.name) %}
        {% if group %}
            {% do dedup_merge._assert_stands_for(run, upstream.name, group, scope) %}
        {% endif %}
        {% do grouped.append(dict(upstream, columns=columns, group=group)) %}
    {% endfor %}
    {% set stored = [] if run.is_fresh else described[1] %}
    {{ return((dedup_merge._new_grouping(sent=sent, stored=stored, key=key, scope=scope), grouped)) }}
{% endmacro %}


{#- Columns are paired by position, so it is a mistake to list the same names in another order. -#}
{% macro _assert_stands_for(run, name, group, scope) %}
    {% set theirs, mine = group | map(attribute='folded') | list, scope | map(attribute='folded') | list %}
    {% if theirs | length != mine | length or theirs != mine and theirs | sort == mine | sort %}
        {% set option = 'dedup_absence_scope' if run.settings.absence_scope else 'unique_key' %}
        {% set naming = 'dedup_follow.' ~ name ~ ' has (' ~ dedup_merge._list(group, '{name}') ~ ')' %}
        {% do dedup_merge._give_up(run, naming ~ ', which does not match ' ~ option ~ '.', [
            'That has (%s). Give one column for each of them, in the same order.' % dedup_merge._list(scope, '{name}'),
            'If a group has several rows, name its columns in dedup_absence_scope.'
        ]) %}
    {% endif %}
{% endmacro %}
