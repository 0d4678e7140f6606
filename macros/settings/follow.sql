{#- dedup_follow, and what a model must be in order to follow others. -#}


{% macro _read_follow(subject, option, value) %}
    {% if value is not mapping %}
        {% do dedup_merge._bad_value(subject, option, value, 'a mapping such as {orders: customer_id}') %}
    {% endif %}
    {% set follow = {} %}
    {% for name, columns in value.items() %}
        {% if not columns %}
            {% do dedup_merge._bad_value(subject, option ~ '.' ~ name, columns, 'a name or a list of names') %}
        {% endif %}
        {% do follow.update({name | string: dedup_merge._read_names(subject, option ~ '.' ~ name, columns)}) %}
    {% endfor %}
    {{ return(follow) }}
{% endmacro %}


{% macro _reject_unfit_follower(options) %}
    {% if model.language == 'python' %}
        {% do dedup_merge._fail(options.name, 'dedup_follow needs dedup_merge.touched(), which Python cannot call.',
            ['Write the follower in SQL. The models that it follows may be in Python.']) %}
    {% elif options.on_absence == 'ignore' %}
        {% do dedup_merge._fail(options.name, 'dedup_follow contradicts dedup_on_absence ignore.',
            ['A row that the SELECT no longer returns would stay. Set dedup_on_absence to delete or tombstone.']) %}
    {% endif %}
    {% for name in [
        'recency', 'delete_when', 'expire_when', 'absence_grace_hours', 'quarantine_when', 'extracted_at',
        'absence_where', 'fill_nulls', 'unsent_values', 'ignore_changes_in', 'merge_update_columns',
        'merge_exclude_columns'
    ] if options[name] %}
        {% set option = name if name.startswith('merge_') else 'dedup_' ~ name %}
        {% do dedup_merge._fail(options.name, 'dedup_follow contradicts ' ~ option ~ '.', [
            'A follower must equal a rebuild, and with that option its rows would depend on its earlier runs.',
            'Set it on the model that is followed, or to none here if it is inherited.'
        ]) %}
    {% endfor %}
{% endmacro %}


{#- The table that the model's own ref() gives for a followed model, which under --defer may be production's. -#}
{% macro _upstream_table(typed) %}
    {% set node = dedup_merge._upstream_node(typed) %}
    {% if not dedup_merge._read_options(node).change_log_runs %}
        {% do dedup_merge._fail(model.name, "dedup_follow names '" ~ node.name ~ "', which keeps no change log.",
            ['Set its dedup_change_log_runs to the number of runs by which this model may fall behind it.']) %}
    {% endif %}
    {% set package = [node.package_name] if node.package_name != model.package_name else [] %}
    {% set version = {'v': node.version} if node.version else {} %}
    {% set relation = ref(*(package + [node.name]), **version) %}
    {{ return(dedup_merge._table_beside(relation, relation.identifier)) }}
{% endmacro %}


{% macro _upstream_node(typed) %}
    {% set called = [] %}
    {% for id in model.depends_on.nodes | unique(case_sensitive=true)
        if id in graph.nodes and dedup_merge._is_called(graph.nodes[id], typed) %}
        {% do called.append(graph.nodes[id]) %}
    {% endfor %}
    {% set naming = "dedup_follow names '" ~ typed ~ "', which " %}
    {% if not called %}
        {% set name = dedup_merge._find_model(model.name ~ "'s dedup_follow", typed).name %}
        {% do dedup_merge._fail(model.name, naming ~ 'this model does not ref().',
            ["If it reads it through a view, add the line: -- depends_on: {{ ref('" ~ name ~ "') }}"]) %}
    {% elif called | length > 1 %}
        {% set hint = 'It could be ' ~ (called | join(' or ', 'unique_id')) ~ '.' %}
        {% do dedup_merge._fail(model.name, naming ~ 'is ambiguous.', [hint]) %}
    {% elif called[0].config.materialized != 'dedup_merge' %}
        {% do dedup_merge._fail(model.name, naming ~ 'is materialized as ' ~ called[0].config.materialized ~ '.',
            ['Only a dedup_merge model can be followed.']) %}
    {% endif %}
    {{ return(called[0]) }}
{% endmacro %}
