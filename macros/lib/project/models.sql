{#- The project's models, by the names that people type. -#}


{% macro _models() %}
    {{ return(graph.nodes.values() | selectattr('resource_type', 'equalto', 'model') | list) }}
{% endmacro %}


{% macro _our_models() %}
    {{ return(dedup_merge._models() | selectattr('config.materialized', 'equalto', 'dedup_merge') | list) }}
{% endmacro %}


{#- The name that means this version of a model and no other. -#}
{% macro _model_name(node) %}
    {{ return(node.name ~ '.v' ~ node.version if node.version else node.name) }}
{% endmacro %}


{% macro _relation_of(node) %}
    {{ return(dedup_merge._relation(node.database, node.schema, node.alias)) }}
{% endmacro %}


{% macro _parents_of(id) %}
    {{ return(graph.nodes[id].depends_on.get('nodes', []) if id in graph.nodes else []) }}
{% endmacro %}


{#- A versioned model answers to `orders`, `orders.v2` and `orders_v2`. -#}
{% macro _is_called(node, typed) %}
    {% set versioned = [node.name ~ '.v' ~ node.version, node.name ~ '_v' ~ node.version] if node.version else [] %}
    {{ return(dedup_merge._folded(typed) in ([node.name] + versioned) | map('lower') | list) }}
{% endmacro %}


{% macro _models_called(typed) %}
    {% set called = [] %}
    {% for node in dedup_merge._models() if dedup_merge._is_called(node, typed) %}
        {% do called.append(node) %}
    {% endfor %}
    {{ return(called) }}
{% endmacro %}


{#- A name that is missing or unknown draws advice from the `likely` models. -#}
{% macro _find_any_model(subject, typed, likely) %}
    {% if not typed %}
        {% set example = "--args '{model: " ~ (likely[0].name if likely else 'orders') ~ "}'" %}
        {% do dedup_merge._fail(subject, 'name the model.', ['For example: ' ~ example]) %}
    {% endif %}
    {% set called = [] %}
    {% for node in dedup_merge._models_called(typed) %}
        {% set is_superseded = node.version and node.version != node.latest_version %}
        {% if not is_superseded or dedup_merge._unquoted(typed) | lower != node.name | lower %}
            {% do called.append(node) %}
        {% endif %}
    {% endfor %}
    {% set called = called | selectattr('name', 'equalto', typed) | list or called %}

    {% if not called %}
        {% set hints = dedup_merge._suggest(typed, dedup_merge._names(likely)) %}
        {% do dedup_merge._fail(subject, "there is no model '" ~ typed ~ "'.", hints) %}
    {% elif called | length > 1 %}
        {% set hint = 'It could be ' ~ (called | map(attribute='unique_id') | join(' or ')) ~ '.' %}
        {% do dedup_merge._fail(subject, "'" ~ typed ~ "' is ambiguous.", [hint]) %}
    {% endif %}
    {{ return(called[0]) }}
{% endmacro %}


{% macro _find_model(subject, typed) %}
    {% set node = dedup_merge._find_any_model(subject, typed, dedup_merge._our_models()) %}
    {% if node.config.materialized != 'dedup_merge' %}
        {% do dedup_merge._fail(subject,
            "'" ~ node.name ~ "' is materialized as " ~ node.config.materialized ~ ', not dedup_merge.') %}
    {% endif %}
    {{ return(node) }}
{% endmacro %}


{% macro _find_source(subject, typed) %}
    {% set parts = modules.re.findall('[^\\s.,\\[\\]"\'`]+', typed | string | lower) %}
    {% set names = [] %}
    {% for node in graph.sources.values() %}
        {% if [node.source_name | lower, node.name | lower] == parts
            or (node.source_name ~ '.' ~ node.name) | lower == dedup_merge._folded(typed) %}
            {{ return(node) }}
        {% endif %}
        {% do names.append(node.source_name ~ '.' ~ node.name) %}
    {% endfor %}
    {% do dedup_merge._fail(subject, "there is no source '" ~ typed ~ "'.", dedup_merge._suggest(typed, names)) %}
{% endmacro %}
