{#- Every `meta` option, less its `dedup_` prefix: default, reader, and the reader's further arguments.
    Returns them, and the names of those that hold SQL, which is rendered and checked before it is used. -#}
{% macro _option_table(features) %}
    {% set plain_options = {
        'recency': [[], dedup_merge._read_names],
        'winner': ['latest', dedup_merge._read_choice, ['latest', 'earliest']],
        'on_tie': ['error', dedup_merge._read_choice, ['warn', 'error']],
        'on_null_key': ['error', dedup_merge._read_choice, ['warn', 'error', 'allow']],
        'ignore_changes_in': [[], dedup_merge._read_names],
        'fill_nulls': [[], dedup_merge._read_names],
        'unsent_values': [{}, dedup_merge._read_placeholders],
        'batch_only_columns': [[], dedup_merge._read_names],
        'changed_at_column': [none, dedup_merge._read_name],
        'on_absence': ['ignore', dedup_merge._read_choice, ['ignore', 'delete', 'tombstone']],
        'absence_scope': [[], dedup_merge._read_names],
        'extracted_at': [none, dedup_merge._read_name],
        'max_absent_fraction': [0.2, dedup_merge._read_number, 0, 1],
        'absent_allowance': [10, dedup_merge._read_number, 0, none, true],
        'remove_as': [none, dedup_merge._read_choice, ['delete', 'tombstone']],
        'deleted_at_column': ['_deleted_at', dedup_merge._read_name],
        'limits': [{}, dedup_merge._read_limits],
        'state_in': ['beside', dedup_merge._read_choice, ['beside', 'own_schema']],
        'chunk_size': [none, dedup_merge._read_number, 1, none, true],
        'rebuild_indexes': [false, dedup_merge._read_boolean]
    } %}
    {% set sql_options = {
        'absence_where': [none, dedup_merge._read_sql],
        'delete_when': [none, dedup_merge._read_sql],
        'expire_when': [none, dedup_merge._read_sql]
    } %}
    {% for feature in features %}
        {% do plain_options.update(feature.options) %}
        {% do sql_options.update(feature.sql_options) %}
    {% endfor %}
    {{ return((dict(plain_options, **sql_options), sql_options | list)) }}
{% endmacro %}


{#- A node's options with their defaults, as settings. Column names are still as typed. -#}
{% macro _read_options(node) %}
    {% set features, meta = dedup_merge._features(), node.config.get('meta') or {} %}
    {% set table, sql_names = dedup_merge._option_table(features) %}
    {% set values = dict(zip(table, table.values() | map(attribute=0))) %}
    {% for key, value in meta.items() %}
        {% set option = key | string | trim | lower | replace('-', '_') %}
        {% set name = option[6:] %}
        {% if not option.startswith('dedup_') %}
            {#- The project's own. -#}
        {% elif name not in table or key != option and option in meta %}
            {% do dedup_merge._reject_meta_key(node, key, option, table) %}
        {% elif value not in [none, '', []] %}
            {% set reader, arguments = table[name][1], table[name][2:] %}
            {% do values.update({name: reader(node.name, option, value, *arguments)}) %}
        {% endif %}
    {% endfor %}
    {% for name in ['unique_key', 'merge_update_columns', 'merge_exclude_columns'] if node.config.get(name) %}
        {% do values.update({name: dedup_merge._read_names(node.name, name, node.config.get(name))}) %}
    {% endfor %}
    {% do values.update(name=node.name, config=node.config, features=features) %}
    {{ return(dedup_merge._with_derived(dedup_merge._new_settings(**values), sql_names)) }}
{% endmacro %}


{#- One that is unknown, or else given in two spellings. -#}
{% macro _reject_meta_key(node, key, option, table) %}
    {% if option[6:] not in table %}
        {% do dedup_merge._fail(node.name, "'" ~ key ~ "' is not an option of dedup_merge.",
            ["Did you mean 'dedup_" ~ dedup_merge._nearest(option[6:], table) ~ "'?"]) %}
    {% endif %}
    {% do dedup_merge._fail(node.name, "meta has both '" ~ key ~ "' and '" ~ option ~ "'.", ['Keep one.']) %}
{% endmacro %}


{#- Defaults that follow other options, and inherited options that do not apply here. -#}
{% macro _with_derived(options, sql_names) %}
    {% set remove_as = options.remove_as or ('tombstone' if options.on_absence == 'tombstone' else 'delete') %}
    {% set removes = options.delete_when or options.expire_when %}
    {% set tombstones = options.on_absence == 'tombstone' or removes and remove_as == 'tombstone' %}
    {% set removes_absent = options.on_absence != 'ignore' %}
    {% set derived = dict(
        options,
        remove_as=remove_as,
        removes_absent=removes_absent,
        deleted_at_column=options.deleted_at_column if tombstones else none,
        absence_where=options.absence_where if removes_absent else none,
        absence_scope=options.absence_scope if removes_absent or options.extracted_at else []
    ) %}
    {% for feature in options.features %}
        {% for name, needed in feature.needs.items() %}
            {% do derived.update({} if derived[needed] else {name: none}) %}
        {% endfor %}
    {% endfor %}
    {{ return(dict(derived, sql_options=derived.items() | selectattr(0, 'in', sql_names) | selectattr(1) | list)) }}
{% endmacro %}


{#- A model's value of an option, or none if the model is not ours. -#}
{% macro _option_of(node, name) %}
    {{ return(dedup_merge._read_options(node).get(name) if node.config.materialized == 'dedup_merge' else none) }}
{% endmacro %}
