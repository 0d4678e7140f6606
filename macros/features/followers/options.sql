{#- dedup_follow, and what a model must be in order to follow others. -#}


{#- A model with no columns is followed as a whole. -#}
{% macro _read_follow(subject, option, value) %}
    {% if value is not mapping %}
        {% do dedup_merge._bad_value(subject, option, value, 'a mapping such as {orders: customer_id}') %}
    {% endif %}
    {% set follow = {} %}
    {% for name, columns in value.items() %}
        {% set is_whole = dedup_merge._fullmatch('\\s*[(\\[]\\s*[)\\]]\\s*', columns | string) %}
        {% if not (columns or is_whole) %}
            {% do dedup_merge._bad_value(subject, option ~ '.' ~ name, columns, 'a name or a list of names',
                ['To follow the model as a whole, write [].']) %}
        {% endif %}
        {% set names = [] if is_whole else dedup_merge._read_names(subject, option ~ '.' ~ name, columns) %}
        {% do follow.update({name | string: names}) %}
    {% endfor %}
    {{ return(follow) }}
{% endmacro %}


{% macro _reject_unfit_follower(options) %}
    {% if model.language == 'python' %}
        {% do dedup_merge._fail(options.name, 'dedup_follow needs a SELECT, which a Python model does not have.',
            ['Write the follower in SQL. The models that it follows may be in Python.']) %}
    {% elif options.on_absence == 'ignore' %}
        {% do dedup_merge._fail(options.name, 'dedup_follow contradicts dedup_on_absence ignore.',
            ['A row that the SELECT no longer returns would stay. Set dedup_on_absence to delete or tombstone.']) %}
    {% endif %}
    {% for name in [
        'recency', 'delete_when', 'expire_when', 'absence_grace_hours', 'quarantine_when', 'extracted_at',
        'absence_where', 'fill_nulls', 'unsent_values', 'ignore_changes_in', 'merge_update_columns',
        'merge_exclude_columns'
    ] if options.get(name) %}
        {% set option = name if name.startswith('merge_') else 'dedup_' ~ name %}
        {% do dedup_merge._fail(options.name, 'dedup_follow contradicts ' ~ option ~ '.', [
            'A follower must equal a rebuild, and with that option its rows would depend on its earlier runs.',
            'Set it on the model that is followed, or to none here if it is inherited.'
        ]) %}
    {% endfor %}
{% endmacro %}


{% macro _upstream_node(typed, columns) %}
    {% set called = [] %}
    {% for id in model.depends_on.nodes | unique(case_sensitive=true)
        if id in graph.nodes and dedup_merge._is_called(graph.nodes[id], typed) %}
        {% do called.append(graph.nodes[id]) %}
    {% endfor %}
    {% set naming = "dedup_follow names '" ~ typed ~ "', which " %}
    {% if not called %}
        {% set name = dedup_merge._find_model(model.name ~ "'s dedup_follow", typed).name %}
        {% do dedup_merge._fail(model.name, naming ~ 'this model does not ref().',
            ["If an ephemeral parent reads it, add the line: -- depends_on: {{ ref('" ~ name ~ "') }}"]) %}
    {% elif called | length > 1 %}
        {% set hint = 'It could be ' ~ (called | map(attribute='unique_id') | join(' or ')) ~ '.' %}
        {% do dedup_merge._fail(model.name, naming ~ 'is ambiguous.', [hint]) %}
    {% elif called[0].config.materialized != 'dedup_merge' %}
        {% do dedup_merge._fail(model.name, naming ~ 'is materialized as ' ~ called[0].config.materialized ~ '.',
            ['Only a dedup_merge model can be followed.']) %}
    {% elif columns and not dedup_merge._option_of(called[0], 'change_log_runs') %}
        {% do dedup_merge._fail(model.name, naming ~ 'keeps no change log.',
            ['Set its dedup_change_log_runs to the number of runs by which this model may fall behind it.']) %}
    {% endif %}
    {{ return(called[0]) }}
{% endmacro %}
