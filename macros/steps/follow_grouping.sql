{#- A part of `follow`: the columns that stand for a group in the SELECT, in the table and in each followed model. -#}
{% macro _read_grouping(run, staged, upstream_tables) %}
    {% set own_tables = [staged.rows] + ([] if run.is_fresh else [run.target]) %}
    {% set described = dedup_merge._describe_each(run, own_tables + upstream_tables.values() | list) %}
    {% set sent, settings = described[0], run.settings %}
    {% set key = dedup_merge._resolve_columns(run.name, 'unique_key', settings.unique_key, sent) %}
    {% set scope = dedup_merge._resolve_columns(run.name, 'dedup_absence_scope', settings.absence_scope, sent) or key %}

    {% set sources = {} %}
    {% for name, columns in zip(upstream_tables, described[own_tables | length:]) %}
        {% set named = dedup_merge._resolve_columns(run.name, 'dedup_follow', settings.follow[name], columns, name) %}
        {% do dedup_merge._assert_stands_for(run, 'dedup_follow.' ~ name, dedup_merge._names(named), scope, [scope]) %}
        {% do sources.update({name: named}) %}
    {% endfor %}
    {% do dedup_merge._assert_calls_touched(run, scope, [scope] + sources.values() | list) %}
    {% set stored = [] if run.is_fresh else described[1] %}
    {{ return(dedup_merge._new_grouping(sent=sent, stored=stored, key=key, scope=scope, sources=sources)) }}
{% endmacro %}


{#- A model may leave the call out of a first load, as under `is_incremental()`. -#}
{% macro _assert_calls_touched(run, scope, orderings) %}
    {% for expressions in dedup_merge._touched_calls(sql) %}
        {% do dedup_merge._assert_stands_for(run, 'touched()', expressions, scope, orderings) %}
    {% else %}
        {% if not (run.is_fresh and 'dedup_merge.touched' in model.raw_code) %}
            {% set call = "{{ dedup_merge.touched('" ~ scope | join(', ', 'name') ~ "') }}" %}
            {% do dedup_merge._give_up(run, 'the model has dedup_follow, but its SELECT does not call touched().',
                ['Filter its rows with: where ' ~ call, 'That needs no is_incremental() around it.']) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{#- Columns are paired by position, so it is a mistake to list the names of one of the `orderings` otherwise. -#}
{% macro _assert_stands_for(run, naming, names, scope, orderings) %}
    {% set option = 'dedup_absence_scope' if run.settings.absence_scope else 'unique_key' %}
    {% set plain = [] %}
    {% for name in names %}
        {% do plain.append(dedup_merge._bare_name(name)) %}
    {% endfor %}
    {% set reordered = [] %}
    {% for columns in orderings %}
        {% set theirs = columns | map(attribute='folded') | list %}
        {% do reordered.extend([theirs] if theirs != plain and theirs | sort == plain | sort else []) %}
    {% endfor %}
    {% if names | length != scope | length or reordered %}
        {% set given, wanted = names | join(', '), scope | join(', ', 'name') %}
        {% do dedup_merge._give_up(run, naming ~ ' has (' ~ given ~ '), which does not match ' ~ option ~ '.', [
            'That has (' ~ wanted ~ '). Give one column for each of them, in the same order.',
            'If a group has several rows, name its columns in dedup_absence_scope.'
        ]) %}
    {% endif %}
{% endmacro %}
