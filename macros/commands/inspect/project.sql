{#- The part of `inspect` that lists the incremental models. -#}


{% macro _inspect_project(subject) %}
    {% set nodes = dedup_merge._models() | selectattr('config.materialized', 'equalto', 'incremental') | list %}
    {% if not nodes %}
        {% do dedup_merge._say(subject, 'the project has no incremental models.', [
            'To profile any model or source: ' ~ dedup_merge._inspect_command('source: erp.orders, key: [id]')
        ]) %}
        {{ return(none) }}
    {% endif %}
    {% do dedup_merge._say(subject, 'reading ' ~ dedup_merge._counted(nodes | length, 'incremental model') ~ '.') %}
    {% set table = [['model', 'unique_key', 'rows', 'repeated keys', 'extra rows', 'NULL keys', 'obstacles']] %}
    {% set counted, met = [], [] %}
    {% for node in dedup_merge._in_name_order(nodes | sort(attribute='unique_id')) %}
        {% set cells, census, obstacles = dedup_merge._inspect_incremental(node) %}
        {% do table.append(cells + [obstacles | join(', ') or ('none' if census else 'none so far')]) %}
        {% do counted.extend([census] if census else []) %}
        {% do met.extend(obstacles) %}
    {% endfor %}
    {% set headline = 'found %s and %s in %s.' % (
        dedup_merge._counted_figure(counted | map(attribute='repeated') | sum, 'repeated key'),
        dedup_merge._counted_figure(counted | map(attribute='null_keys') | sum, 'NULL key'),
        dedup_merge._counted_figure(counted | length, 'table')
    ) %}
    {% set lines = dedup_merge._aligned(table, right=[2, 3, 4, 5]) + dedup_merge._remedy_lines(met) %}
    {#- dbt v2 does not show an operation which macros the project has. -#}
    {% set has_shim = not dedup_merge._is_dbt_v2() and 'is_incremental' in context.get(project_name, {}) %}
    {% set shim = ['So that models can keep calling is_incremental(), add this macro to the project:',
        '  ' ~ dedup_merge._shim()] %}
    {% set next_steps = ([] if has_shim else shim)
        + ["To choose a model's options:", '  ' ~ dedup_merge._inspect_command('model: ' ~ table[1][0])] %}
    {% do dedup_merge._say(subject, headline, lines + [''] + next_steps) %}
{% endmacro %}


{#- Returns the model's line of the table, its census or none, and its obstacles. -#}
{% macro _inspect_incremental(node) %}
    {% set run = dedup_merge._inspection(dedup_merge._model_name(node), dedup_merge._relation_of(node)) %}
    {% set is_readable = run.found.kind and '' not in run.found.unreadable %}
    {% set columns = dedup_merge._describe(run, run.target) if is_readable else [] %}
    {% set key, key_obstacle = dedup_merge._incremental_key(run, node, columns) %}
    {% set census = dedup_merge._take_census(run, run.target, columns, key) if key else none %}
    {% if census %}
        {% set figures = [] %}
        {% for number in [census.row_count, census.repeated, census.row_count - census.key_count, census.null_keys] %}
            {% do figures.append(dedup_merge._figure(number)) %}
        {% endfor %}
    {% else %}
        {% set size = dedup_merge._figure(dedup_merge._count(run, 'rows', run.target)) if is_readable
            else 'no access' if run.found.kind else 'not built' %}
        {% set figures = [size, '-', '-', '-'] %}
    {% endif %}
    {% set typed = dedup_merge._typed_key(node) | join(', ') | replace('\n', ' ') | truncate(32, true, leeway=0) %}
    {{ return(([run.name, typed or '-'] + figures, census, dedup_merge._obstacles(node, key_obstacle, census))) }}
{% endmacro %}
