{#- The part of `inspect` that says what keeps an incremental model from switching. -#}


{#- Each obstacle, with its remedy in lines. -#}
{% macro _remedies() %}
    {{ return({
        'no key': ['Name the columns that identify a row in unique_key. A model that only appends should stay.'],
        'expression': [
            'unique_key must name columns, so those in the expression were counted. List them if it',
            'only joins them. If it changes them, as lower() does, make it a column of the model.'
        ],
        'unfit key': ['unique_key names a column that the table lacks, or that cannot be compared. Correct it.'],
        'partition': [
            'Many rows share each key, and a switch would keep only one of them.',
            'Key on the columns that identify a row, and make the old key the dedup_absence_scope.'
        ],
        'repeats': [
            'Rows of one key differ. If they are versions of one row, dedup_recency says which to keep.',
            'If they belong together, as the lines of an order do, the key must gain a column first.'
        ],
        'twins': [
            'Keys that differ only in letter case or outer spaces load as different rows.',
            'If they are one key, take lower(trim()) of the column in the model.'
        ],
        'append': ['It keeps every row of a key. Stay if it should; dedup_history can also keep the versions.'],
        'predicates': ['Remove incremental_predicates: a stored row that they hide is inserted again.'],
        'microbatch': [
            'dedup_merge reads one batch and does not filter by event_time.',
            'Filter with dedup_merge.new_since(), or stay if you rerun single periods.'
        ],
        'delete hook': [
            'Its deletes would be neither counted nor guarded. Use dedup_on_absence if the SELECT',
            'returns the whole source, and dedup_expire_when if it filters it.'
        ],
        'own merge': ['Its strategy or merge_ settings would be passed over. Put them as options, or stay.']
    }) }}
{% endmacro %}


{% macro _remedy_lines(obstacles) %}
    {% set table = [] %}
    {% for obstacle, remedy in dedup_merge._remedies().items() if obstacle in obstacles %}
        {% for line in remedy %}
            {% do table.append([obstacle if loop.first else '', line]) %}
        {% endfor %}
    {% endfor %}
    {{ return([''] + dedup_merge._aligned(table) if table else []) }}
{% endmacro %}


{% macro _strategy_of(node) %}
    {% set strategy = node.config.get('incremental_strategy') or 'default' %}
    {{ return(dedup_merge._seam('_default_strategy')() if strategy == 'default' else strategy) }}
{% endmacro %}


{% macro _obstacles(node, key_obstacle=none, census=none) %}
    {% set strategy = dedup_merge._strategy_of(node) %}
    {% set is_partition = census and strategy != 'append' and dedup_merge._looks_like_a_partition(census) %}
    {% set obstacles = [key_obstacle] if key_obstacle else [] %}
    {#- Hooks are not rendered, so a macro is known only by its name. -#}
    {% set hooks = dedup_merge._hooks_of(node) %}
    {% set deletes = '(?i)\\bdelete\\s+from\\b|\\bthen\\s+delete\\b|\\btruncate\\s|(delete|truncate)(?!d)\\w*\\s*\\(' %}
    {% set own_settings = [] %}
    {% for name, value in node.config.items()
        if value and name.startswith('merge_') and name not in ['merge_update_columns', 'merge_exclude_columns'] %}
        {% do own_settings.append(name) %}
    {% endfor %}
    {% for obstacle, holds in [
        ['partition', is_partition],
        ['repeats', census and census.differing and not is_partition and strategy != 'append'],
        ['twins', census and census.twins],
        ['append', strategy == 'append' and dedup_merge._typed_key(node)],
        ['predicates', node.config.get('incremental_predicates') or node.config.get('predicates')],
        ['microbatch', strategy == 'microbatch'],
        ['delete hook', modules.re.search(deletes, hooks | join(' '))],
        ['own merge', own_settings or strategy not in ['merge', 'delete+insert', 'append', 'microbatch']]
    ] if holds %}
        {% do obstacles.append(obstacle) %}
    {% endfor %}
    {{ return(obstacles) }}
{% endmacro %}


{% macro _typed_key(node) %}
    {{ return(dedup_merge._read_names(node.name, 'unique_key', node.config.get('unique_key') or none)) }}
{% endmacro %}


{#- Returns those of the `columns` by which the model's rows can be counted, and its key's obstacle or none. -#}
{% macro _incremental_key(run, node, columns) %}
    {% set parts = [] %}
    {% for typed in dedup_merge._typed_key(node) %}
        {% do parts.extend([typed] if dedup_merge._column_named(typed, columns) else dedup_merge._split_names(typed)) %}
    {% endfor %}
    {% set key, obstacles = [], [] if parts else ['no key'] %}
    {% for part in parts %}
        {% set its_columns, obstacle = dedup_merge._key_part(run, part, columns) %}
        {% do key.extend(its_columns) %}
        {% do obstacles.extend([obstacle] if obstacle else []) %}
    {% endfor %}
    {% if 'unfit key' in obstacles %}
        {{ return(([], 'unfit key')) }}
    {% endif %}
    {{ return((key | unique(attribute='slot') | list, obstacles[0] if obstacles else none)) }}
{% endmacro %}


{#- An expression is not evaluated, since one that fails would end the whole list. Its columns stand for it. -#}
{% macro _key_part(run, typed, columns) %}
    {% set column = dedup_merge._column_named(typed, columns) %}
    {% set is_name = column or dedup_merge._fullmatch('"[^"]*"|`[^`]*`|\\w+( \\w+)?', typed | trim) %}
    {% if not is_name %}
        {% set without_texts_and_functions = modules.re.sub("'[^']*'|\\w+\\(", ' ', typed) %}
        {% set mentioned = dedup_merge._mentioned(columns, without_texts_and_functions) %}
        {{ return((mentioned | rejectattr('type', 'in', run.dialect.incomparable) | list, 'expression')) }}
    {% endif %}
    {% set is_fit = column and column.type not in run.dialect.incomparable %}
    {{ return(([column], none) if is_fit else ([], 'unfit key' if columns else none)) }}
{% endmacro %}
