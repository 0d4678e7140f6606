{#- What a row of a change set can do.
    write    the statement that it comes to
    phase    when that is made: removals first, so that a unique value is free before it is taken
    count    the figure of the result line that it adds to
    undo     the action that takes it back
    `advanced` stores only a newer version. -#}
{% macro _action_table() %}
    {{ return({
        'inserted':   {'write': 'insert', 'phase': 4, 'count': 'inserted',  'undo': 'deleted'},
        'updated':    {'write': 'update', 'phase': 3, 'count': 'updated',   'undo': 'updated'},
        'restored':   {'write': 'update', 'phase': 3, 'count': 'restored',  'undo': 'updated'},
        'advanced':   {'write': 'update', 'phase': 3, 'count': 'unchanged', 'undo': 'updated'},
        'tombstoned': {'write': 'update', 'phase': 2, 'count': 'deleted',   'undo': 'updated'},
        'deleted':    {'write': 'delete', 'phase': 1, 'count': 'deleted',   'undo': 'inserted'},
        'unchanged':  {'write': none,     'phase': 0, 'count': 'unchanged', 'undo': none},
        'stale':      {'write': none,     'phase': 0, 'count': 'stale',     'undo': none}
    }) }}
{% endmacro %}


{#- The actions that have one of these values in a field of the table. By default, all that write. -#}
{% macro _actions(field='write', values=['insert', 'update', 'delete']) %}
    {{ return(dedup_merge._action_table().items() | selectattr('1.' ~ field, 'in', values) | map('first') | list) }}
{% endmacro %}


{% macro _is_action_sql(actions, alias=none) %}
    {% set listed = "'" ~ (actions | join("', '")) ~ "'" %}
    {{ return((alias ~ '.' if alias else '') ~ 'action ' ~ ('in (' ~ listed ~ ')' if actions[1:] else '= ' ~ listed)) }}
{% endmacro %}


{#- The condition that a row of a change set comes to one of these writes. -#}
{% macro _leads_to_sql(writes=['insert', 'update', 'delete']) %}
    {{ return(dedup_merge._is_action_sql(dedup_merge._actions('write', writes))) }}
{% endmacro %}


{#- `numbers` counts a change set's rows by action. -#}
{% macro _rows_of(actions, numbers) %}
    {{ return(numbers.items() | selectattr(0, 'in', actions) | map(attribute=1) | sum) }}
{% endmacro %}


{% macro _rows_to(numbers, writes=['insert', 'update', 'delete']) %}
    {{ return(dedup_merge._rows_of(dedup_merge._actions('write', writes), numbers)) }}
{% endmacro %}
