{#- Whether this dbt invocation builds the relation again after the model, with one of these materializations. -#}
{% macro _is_rebuilt(schema, identifier, materializations) %}
    {% for node in dedup_merge._models() if node.config.materialized in materializations
        and [node.schema | lower, node.alias | lower] == [schema | lower, identifier | lower]
        and not dedup_merge._protected_state(node) %}
        {% set lineage = dedup_merge._lineage(node) %}
        {% if model.unique_id in lineage | map(attribute='unique_id')
            and (node.unique_id in selected_resources if selected_resources else dedup_merge._is_retried(lineage)) %}
            {{ return(true) }}
        {% endif %}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}


{#- The node, then its ancestors. -#}
{% macro _lineage(node) %}
    {% set lineage = [node] %}
    {% for id in dedup_merge._reached(node.depends_on.get('nodes', []), dedup_merge._parents_of) if id in graph.nodes %}
        {% do lineage.append(graph.nodes[id]) %}
    {% endfor %}
    {{ return(lineage) }}
{% endmacro %}


{#- `dbt retry` leaves `selected_resources` empty, so the first invocation's selection is read here.
    Whatever is not understood counts as not selected. -#}
{% macro _is_retried(lineage) %}
    {% set arguments = invocation_args_dict %}
    {% for name in ['exclude', 'selector', 'resource_types', 'exclude_resource_types'] if arguments.get(name) %}
        {{ return(false) }}
    {% endfor %}
    {% set terms = (arguments.get('select') or []) | join(' ') %}
    {% for term in terms.split() %}
        {% set unmet = [] %}
        {% for criterion in term.split(',') if not dedup_merge._meets(lineage, criterion) %}
            {% do unmet.append(criterion) %}
        {% endfor %}
        {% if not unmet %}
            {{ return(true) }}
        {% endif %}
    {% endfor %}
    {{ return(not terms) }}
{% endmacro %}


{% macro _meets(lineage, criterion) %}
    {% set parts = dedup_merge._fullmatch('(@|\\d*\\+)?([^+]+?)/?(\\+)?', criterion) %}
    {% if not parts %}
        {{ return(false) }}
    {% endif %}
    {% set before, name, after = parts.groups() %}
    {% for node in (lineage if after or before == '@' else lineage[:1]) %}
        {% if name == node.name or name.startswith('tag:') and name[4:] in node.tags
            or (node.original_file_path ~ '/').startswith(name.removeprefix('path:') ~ '/') %}
            {{ return(true) }}
        {% endif %}
    {% endfor %}
    {{ return(false) }}
{% endmacro %}
