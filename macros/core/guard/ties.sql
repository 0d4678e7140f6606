{% macro _tie_finding(run, layout, ties, winning, place) %}
    {% set refuses = run.settings.on_tie == 'error' %}
    {% set keys = ties ~ (' key has' if ties == 1 else ' keys have') %}
    {% set cause = 'rows of the same version differ.' if layout.recency
        else 'the rows differ and there is no dedup_recency.' %}
    {{ return(dedup_merge._new_finding('tie in ' ~ place ~ ': ' ~ keys ~ ' no single winner, since ' ~ cause, [
        dedup_merge._example_keys(run, layout.key, winning, 'is_tied'),
        'Only one row of a key is kept. If these are different records, unique_key may name a partition '
            ~ 'and not a row: add the columns that tell them apart.',
        'If they are versions of one record, add a column that orders them to dedup_recency'
            ~ (', or set dedup_on_tie: warn to keep one by value and drop the others.' if refuses
                else '. Until then the pick is by value.')
    ] + (['A delete marker ties with an ordinary row of its version, and wins under dedup_on_tie: warn.']
        if run.settings.delete_when else []), refuses)) }}
{% endmacro %}
