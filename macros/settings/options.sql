{#- Every `meta` option, less its `dedup_` prefix: default, reader, and the reader's further arguments. -#}
{% macro _option_table() %}
    {{ return(dict({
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
        'absence_grace_hours': [none, dedup_merge._read_number, 0, 876000],
        'remove_as': [none, dedup_merge._read_choice, ['delete', 'tombstone']],
        'deleted_at_column': ['_deleted_at', dedup_merge._read_name],
        'limits': [{}, dedup_merge._read_limits],
        'reconcile_by': [[], dedup_merge._read_names],
        'change_log_runs': [0, dedup_merge._read_number, 0, none, true],
        'follow': [{}, dedup_merge._read_follow],
        'history': [false, dedup_merge._read_boolean],
        'valid_from': [none, dedup_merge._read_name],
        'state_in': ['beside', dedup_merge._read_choice, ['beside', 'own_schema']],
        'chunk_size': [none, dedup_merge._read_number, 1, none, true],
        'rebuild_indexes': [false, dedup_merge._read_boolean]
    }, **dedup_merge._sql_option_table())) }}
{% endmacro %}


{#- The options that hold SQL, which is rendered and checked before it is used.
    Their readers cannot tell them apart: from dbt 1.12 on, a macro does not equal itself. -#}
{% macro _sql_option_table() %}
    {{ return({
        'absence_where': [none, dedup_merge._read_sql],
        'delete_when': [none, dedup_merge._read_sql],
        'expire_when': [none, dedup_merge._read_sql],
        'row_checks': [{}, dedup_merge._read_predicates, "{amount_positive: 'amount >= 0'}"],
        'quarantine_when': [{}, dedup_merge._read_predicates, "{negative_amount: 'amount < 0'}"],
        'control_totals': [{}, dedup_merge._read_control_totals]
    }) }}
{% endmacro %}


{#- A node's options with their defaults, as settings. Column names are still as typed. -#}
{% macro _read_options(node) %}
    {% set table, meta = dedup_merge._option_table(), node.config.get('meta') or {} %}
    {% set values = dict(zip(table, table.values() | map(attribute=0))) %}
    {% for key, value in meta.items() %}
        {% set option = key | string | trim | lower | replace('-', '_') %}
        {% set name = option[6:] %}
        {% if not option.startswith('dedup_') %}
            {#- The project's own. -#}
        {% elif name not in table or key != option and option in meta %}
            {% do dedup_merge._reject_option(node, key, option) %}
        {% elif value not in [none, '', []] %}
            {% set reader, arguments = table[name][1], table[name][2:] %}
            {% do values.update({name: reader(node.name, option, value, *arguments)}) %}
        {% endif %}
    {% endfor %}
    {% for name in ['unique_key', 'merge_update_columns', 'merge_exclude_columns'] if node.config.get(name) %}
        {% do values.update({name: dedup_merge._read_names(node.name, name, node.config.get(name))}) %}
    {% endfor %}
    {% for name in dedup_merge._sql_option_table() if values[name] %}
        {% do values.update(holds_sql=true) %}
    {% endfor %}
    {{ return(dedup_merge._with_derived(dedup_merge._new_settings(name=node.name, config=node.config, **values))) }}
{% endmacro %}


{#- `key` is as it was typed, and `option` its clean form. -#}
{% macro _reject_option(node, key, option) %}
    {% set table = dedup_merge._option_table() %}
    {% if option[6:] in table %}
        {% do dedup_merge._fail(node.name, "meta has both '" ~ key ~ "' and '" ~ option ~ "'.", ['Keep one.']) %}
    {% endif %}
    {% do dedup_merge._fail(node.name, "'" ~ key ~ "' is not an option of dedup_merge.",
        ["Did you mean 'dedup_" ~ dedup_merge._nearest(option[6:], table) ~ "'?"]) %}
{% endmacro %}


{#- Defaults that follow other options, and inherited options that do not apply here. -#}
{% macro _with_derived(options) %}
    {% set remove_as = options.remove_as or ('tombstone' if options.on_absence == 'tombstone' else 'delete') %}
    {% set removes = options.delete_when or options.expire_when %}
    {% set tombstones = options.on_absence == 'tombstone' or removes and remove_as == 'tombstone' %}
    {% set judges_absence = options.on_absence != 'ignore' %}
    {{ return(dict(
        options,
        remove_as=remove_as,
        deleted_at_column=options.deleted_at_column if tombstones else none,
        valid_from=options.valid_from if options.history else none,
        absence_where=options.absence_where if judges_absence else none,
        absence_grace_hours=options.absence_grace_hours if judges_absence else none,
        absence_scope=options.absence_scope if judges_absence or options.extracted_at else []
    )) }}
{% endmacro %}
