{#- Times over a day ahead, which would outrank all that is sent until then. -#}


{% macro _future_extract_finding(run, layout, extracts) %}
    {% set dated = layout.extracted_at %}
    {{ return(dedup_merge._new_finding(
        'an extract is dated over a day ahead.',
        [
            dedup_merge._example_keys(run, (layout.scope + [dated]) | unique(attribute='slot') | list, extracts),
            'Correct its ' ~ dated.name ~ ', or leave it out in the model.'
        ],
        guard='future',
        effect='That applies it as the newest extract. Its date does not make later ones stale.'
    )) }}
{% endmacro %}


{% macro _future_version_finding(run, layout, changes) %}
    {% set keys = dedup_merge._counted(changes.thaws, 'key') %}
    {{ return(dedup_merge._new_finding(
        'the batch would be stale in ' ~ keys ~ ' only because the stored version lies over a day ahead.',
        [
            dedup_merge._example_keys(run, layout.key + layout.recency, changes.rows, 'thaws'),
            'If the stored version is right, leave these older rows out in the model.'
        ],
        guard='future',
        effect="That writes the batch's rows in their place."
    )) }}
{% endmacro %}
