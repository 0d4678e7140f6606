{#- Every `meta` option, less its `dedup_` prefix: default, reader, and the reader's further arguments. -#}
{% macro _option_table() %}
    {{ return({
        'recency': [[], '_read_names'],
        'winner': ['latest', '_read_choice', ['latest', 'earliest']],
        'on_tie': [none, '_read_choice', ['warn', 'error']],
        'on_null_key': ['warn', '_read_choice', ['warn', 'error', 'allow']],
        'ignore_changes_in': [[], '_read_names'],
        'fill_nulls': [[], '_read_names'],
        'unsent_values': [{}, '_read_placeholders'],
        'batch_only_columns': [[], '_read_names'],
        'changed_at_column': [none, '_read_name'],
        'on_absence': ['ignore', '_read_choice', ['ignore', 'delete', 'tombstone']],
        'absence_scope': [[], '_read_names'],
        'absence_where': [none, '_read_sql'],
        'extracted_at': [none, '_read_name'],
        'max_absent_fraction': [0.2, '_read_number', 0, 1],
        'absent_allowance': [10, '_read_number', 0, none, true],
        'delete_when': [none, '_read_sql'],
        'expire_when': [none, '_read_sql'],
        'remove_as': [none, '_read_choice', ['delete', 'tombstone']],
        'deleted_at_column': ['_deleted_at', '_read_name'],
        'row_checks': [{}, '_read_row_checks'],
        'limits': [{}, '_read_limits'],
        'reconcile_by': [[], '_read_names'],
        'control_totals': [{}, '_read_control_totals'],
        'change_log_runs': [0, '_read_number', 0, none, true],
        'chunk_size': [none, '_read_number', 1, none, true],
        'rebuild_indexes': [false, '_read_boolean']
    }) }}
{% endmacro %}


{#- A node's options with their defaults. Column names are still as typed. -#}
{% macro _read_options(node) %}
    {% set table = dedup_merge._option_table() %}
    {% set options = {'name': node.name} %}
    {% for name, entry in table.items() %}
        {% do options.update({name: entry[0]}) %}
    {% endfor %}

    {% for key, value in (node.config.get('meta') or {}).items() %}
        {% set option = key | string | trim | lower | replace('-', '_') %}
        {% if option.startswith('dedup_') and option[6:] not in table %}
            {% do dedup_merge._fail(node.name, "'" ~ key ~ "' is not an option of dedup_merge.",
                ["Did you mean 'dedup_" ~ dedup_merge._nearest(option[6:], table) ~ "'?"]) %}
        {% elif option.startswith('dedup_') %}
            {% if key != option and option in node.config.meta %}
                {% do dedup_merge._fail(node.name, "meta has both '" ~ key ~ "' and '" ~ option ~ "'.", ['Keep one.']) %}
            {% elif value not in [none, '', []] %}
                {% set entry = table[option[6:]] %}
                {% do options.update({option[6:]: dedup_merge[entry[1]](node.name, option, value, *entry[2:])}) %}
            {% endif %}
        {% endif %}
    {% endfor %}

    {% for name in ['unique_key', 'merge_update_columns', 'merge_exclude_columns'] %}
        {% do options.update({name: dedup_merge._read_names(node.name, name, node.config.get(name) or none)}) %}
    {% endfor %}
    {% do dedup_merge._derive_options(options) %}
    {{ return(options) }}
{% endmacro %}


{#- Defaults that follow other options, and inherited options that do not apply here. -#}
{% macro _derive_options(options) %}
    {% set remove_as = options.remove_as or ('tombstone' if options.on_absence == 'tombstone' else 'delete') %}
    {% set tombstones = options.on_absence == 'tombstone' or remove_as == 'tombstone' and (options.delete_when or options.expire_when) %}
    {% do options.update(
        on_tie=options.on_tie or ('warn' if options.recency else 'error'),
        remove_as=remove_as,
        deleted_at_column=options.deleted_at_column if tombstones else none
    ) %}
    {% if options.on_absence == 'ignore' %}
        {% do options.update(absence_where=none, absence_scope=options.absence_scope if options.extracted_at else []) %}
    {% endif %}
{% endmacro %}
