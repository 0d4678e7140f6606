{#- Operations, tests and the report meet a model from outside. -#}

{% macro _models() %}
    {{ return(graph.nodes.values() | selectattr('resource_type', 'equalto', 'model') | list) }}
{% endmacro %}


{% macro _models_called(typed) %}
    {% set matches = [] %}
    {% for node in dedup_merge._models() if dedup_merge._is_called(node, typed) %}
        {% do matches.append(node) %}
    {% endfor %}
    {{ return(matches) }}
{% endmacro %}


{% macro _find_model(subject, typed) %}
    {% set ours = dedup_merge._models() | selectattr('config.materialized', 'equalto', 'dedup_merge') | list %}
    {% if not typed %}
        {% do dedup_merge._fail(subject, 'name the model.', ["For example: --args '{model: " ~ (ours[0].name if ours else 'orders') ~ "}'"]) %}
    {% endif %}
    {% set matches = [] %}
    {% for node in dedup_merge._models_called(typed)
        if not node.version or node.version == node.latest_version or dedup_merge._unquoted(typed) | lower != node.name | lower %}
        {% do matches.append(node) %}
    {% endfor %}
    {% set matches = matches | selectattr('name', 'equalto', typed) | list or matches %}

    {% if not matches %}
        {% do dedup_merge._fail(subject, "there is no model '" ~ typed ~ "'.", dedup_merge._suggest(typed, dedup_merge._names(ours))) %}
    {% elif matches | length > 1 %}
        {% do dedup_merge._fail(subject, "'" ~ typed ~ "' is ambiguous.", ['It could be ' ~ (matches | join(' or ', 'unique_id')) ~ '.']) %}
    {% elif matches[0].config.materialized != 'dedup_merge' %}
        {% do dedup_merge._fail(subject, "'" ~ matches[0].name ~ "' is materialized as " ~ matches[0].config.materialized ~ ', not dedup_merge.') %}
    {% endif %}
    {{ return(matches[0]) }}
{% endmacro %}


{% macro _relation_of(node) %}
    {{ return(api.Relation.create(database=node.database, schema=node.schema, identifier=node.alias, quote_policy=adapter.config.quoting)) }}
{% endmacro %}


{#- A run over a built model, with the parts that its columns played when it was last written. -#}
{% macro _open_model(operation, typed, writes) %}
    {% do dedup_merge._reject_dbt_v2('dedup_merge.' ~ operation) %}
    {% set node = dedup_merge._find_model('dedup_merge.' ~ operation, typed) %}
    {% set run = dedup_merge._new_run({'name': node.name, 'config': node.config}, dedup_merge._relation_of(node)) %}
    {% if writes and dedup_merge._wants_plan(node.name) %}
        {% do dedup_merge._fail(node.name, operation ~ ' has no dry run. Nothing was written.', ['Run it without dedup_plan.']) %}
    {% endif %}
    {% do dedup_merge._find_state(run) %}
    {% if run.existing == 'table' and writes %}
        {% do dedup_merge._seam('_check_profile')(run) %}
        {% do dedup_merge._lock(run) %}
        {% do dedup_merge._open_state(run) %}
        {% do dedup_merge._seam('_begin_planning')(run) %}
    {% else %}
        {% do dedup_merge._read_log(run) %}
    {% endif %}
    {% if run.existing != 'table' or not run.shape %}
        {% do dedup_merge._give_up(run, 'dedup_merge has not built ' ~ run.target ~ ' yet.', ['Run the model first, or check --target.']) %}
    {% endif %}

    {% set columns = dedup_merge._describe(run.target | string) %}
    {% do run.update(columns=columns, rows_have_moved=true) %}
    {% for part, names in {'key': run.shape.key, 'recency': run.shape.recency, 'tombstone': [run.shape.deleted_at] | select | list}.items() %}
        {% do run.update({part: dedup_merge._resolve_columns(run.name, 'the run log', names, columns, 'the table')}) %}
    {% endfor %}
    {% do run.update(deleted_at=run.tombstone[0] if run.tombstone else none, null_columns=run.key, table_rows=dedup_merge._table_rows(run)) %}
    {{ return(run) }}
{% endmacro %}


{% macro _give_up(run, problem, details) %}
    {% do dedup_merge._abandon(run) %}
    {% do dedup_merge._fail(run.name, problem, details) %}
{% endmacro %}
