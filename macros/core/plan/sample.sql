{#- A part of `route`: what the table knows of the batch. -#}


{#- Of the rows `sampled`, how many have a `known` key, and how many of those are `level` with the stored version.
    Only if it `compares` does it read the stored values, and count the `changed` rows. -#}
{% macro _sampled(run, layout, batch, stored, compares) %}
    {% set some = 'select * from ' ~ batch.rows ~ ' limit ' ~ run.thresholds.sample_rows %}
    {% set is_level = dedup_merge._all(['stored.found', dedup_merge._same_version_sql(layout)]) %}
    {% set sampling %}
        select
            count(*) as sampled,
            {% if compares %}
            count(case when {{ dedup_merge._may_change_sql(layout) }} then 1 end) as changed,
            {% endif %}
            count(case when {{ is_level }} then 1 end) as level,
            count(stored.found) as known
        from {{ dedup_merge._cte('sample', some) }} as sent
        {{ dedup_merge._lookup_join(dict(stored.match, probes=stored.can_probe), stored.rows, 'stored', 'sent') }}
    {% endset %}
    {{ return(dedup_merge._figures(run, 'sample', sampling)) }}
{% endmacro %}
