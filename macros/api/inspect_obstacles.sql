{#- The part of `inspect` that says what keeps an incremental model from switching. -#}

{#- Each obstacle, with its remedy in lines. -#}
{% macro _remedies() %}
    {{ return({
        'no key': ['Name the columns that identify a row in unique_key. A model that only appends should stay.'],
        'expression': [
            'unique_key must name columns. List those of the expression; they are what was counted.',
            'If the expression changes them, as lower() does, make it a column of the model.'
        ],
        'unfit key': ['unique_key names a column that the table lacks, or that cannot be compared. Correct it.'],
        'partition': [
            'Many rows share each key, and a switch would keep only one of them.',
            'Key on the columns that identify a row, and make the old key the dedup_absence_scope.'
        ],
        'repeats': ['Rows of one key differ. Name the newest in dedup_recency, and the first run keeps that one.'],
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
    {% for obstacle, holds in [
        ['partition', is_partition],
        ['repeats', census and census.differing and not is_partition and strategy != 'append'],
        ['append', strategy == 'append' and dedup_merge._typed_key(node)],
        ['predicates', node.config.get('incremental_predicates') or node.config.get('predicates')],
        ['microbatch', strategy == 'microbatch'],
        ['delete hook', dedup_merge._has_delete_hook(node)],
        ['own merge', dedup_merge._has_own_merge(node, strategy)]
    ] if holds %}
        {% do obstacles.append(obstacle) %}
    {% endfor %}
    {{ return(obstacles) }}
{% endmacro %}


{#- Hooks are not rendered, so a macro is known only by its name. -#}
{% macro _has_delete_hook(node) %}
    {% set hooks = (node.config.get('pre-hook') or []) + (node.config.get('post-hook') or []) %}
    {% set deletes = '(?i)\\bdelete\\s+from\\b|\\bthen\\s+delete\\b|\\btruncate\\s|(delete|truncate)(?!d)\\w*\\s*\\(' %}
    {{ return(modules.re.search(deletes, hooks | join(' ', 'sql')) is not none) }}
{% endmacro %}


{% macro _has_own_merge(node, strategy) %}
    {% for name, value in node.config.items()
        if value and name.startswith('merge_') and name not in ['merge_update_columns', 'merge_exclude_columns'] %}
        {{ return(true) }}
    {% endfor %}
    {{ return(strategy not in ['merge', 'delete+insert', 'append', 'microbatch']) }}
{% endmacro %}


{% macro _typed_key(node) %}
    {{ return(dedup_merge._read_names(node.name, 'unique_key', node.config.get('unique_key') or none)) }}
{% endmacro %}


{#- Returns those of the `columns` by which the model's rows can be counted, and its key's obstacle or none.
    An expression is not evaluated, since one that fails would end the whole list. -#}
{% macro _incremental_key(run, node, columns) %}
    {% set key, obstacles = [], [] %}
    {% for typed in dedup_merge._typed_key(node) %}
        {% for name in ([typed] if dedup_merge._column_named(typed, columns) else dedup_merge._split_names(typed)) %}
            {% set column = dedup_merge._column_named(name, columns) %}
            {% if column %}
                {% do key.append(column) %}
            {% elif not modules.re.fullmatch('"[^"]*"|`[^`]*`|\\w+( \\w+)?', name | trim) %}
                {% do key.extend(dedup_merge._mentioned(columns, modules.re.sub("'[^']*'|\\w+\\(", ' ', name))) %}
                {% do obstacles.append('expression') %}
            {% elif columns %}
                {{ return(([], 'unfit key')) }}
            {% endif %}
        {% endfor %}
    {% else %}
        {{ return(([], 'no key')) }}
    {% endfor %}
    {% if key | selectattr('type', 'in', run.dialect.incomparable) | list %}
        {{ return(([], obstacles[0] if obstacles else 'unfit key')) }}
    {% endif %}
    {{ return((key | unique(attribute='slot') | list, obstacles[0] if obstacles else none)) }}
{% endmacro %}
