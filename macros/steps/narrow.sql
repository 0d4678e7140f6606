{#- Most of a large extract is what the table already holds. A key whose every row equals its live stored
    row is `settled`: one row is unchanged and the rest are duplicates. Only the other keys, the `suspects`,
    go on to be ranked, each with all of its rows. -#}
{% macro _narrow(run) %}
    {% do run.update(suspects=run.batch, suspect_rows=run.get('batch_rows'), settled_keys=0) %}
    {% if run.unstaged %}
        {% do dedup_merge._announce(run, 'comparing the batch with the table') %}
        {% do dedup_merge._seam('_sift_unstaged')(run) %}
    {% elif run.batch_rows >= run.sizes.large_batch and run.live_before and not run.probes
        and not run.expire_when and not (run.judges_absence and run.scope)
        and (run.judges_absence or dedup_merge._looks_settled(run) and run.batch_rows >= run.sizes.sift_share * run.live_before) %}
        {% do dedup_merge._announce(run, 'comparing the batch with the table') %}
        {% do dedup_merge._sift(run) %}
    {% endif %}
    {% if 'deletes' in run.state and 'deletes' not in run.outdated and run.recency %}
        {% do run.update(remembered_deletes=dedup_merge._scratch(run, 'remembered', dedup_merge._remembered_deletes_sql(run))) %}
    {% endif %}
{% endmacro %}


{% macro _is_unsettled(run) -%}
    (
        stored.found is null or sent.is_marker or not ({{ dedup_merge._is_live(run, 'stored') }})
        or {{ dedup_merge._differs(run.recency + dedup_merge._without(run.compared, run.recency), 'sent', 'stored') }}
    )
{%- endmacro %}


{#- For a batch of mostly new or changed rows the comparison would be a wasted pass. Beside a much larger table,
    so would the sample that tells. -#}
{% macro _looks_settled(run) %}
    {% if run.batch_rows < run.live_before * run.sizes.probe_share %}
        {{ return(false) }}
    {% endif %}
    {% set sampling %}
        select count(*), count(case when {{ dedup_merge._is_unsettled(run) }} then 1 end), count(stored.found)
        from (select * from {{ run.batch }} as batch limit 500) as sent
        {{ dedup_merge._lookup_join(dict(run, probes=not run.repair and dedup_merge._can_probe(run)), run.table_rows, 'stored', 'sent') }}
    {% endset %}
    {% set counted = dedup_merge._query(sampling)[0] %}
    {% do run.update(looks_new=not counted[2]) %}
    {{ return(counted[1] | int <= counted[0] | int * run.sizes.unsettled_share) }}
{% endmacro %}


{#- The same pass finds the absent keys, and the settled ones are the live rows that it leaves out. -#}
{% macro _sift(run) %}
    {% set sifting %}
        select * from (
            select unsettled.*, row_number() over ({{ dedup_merge._partition_by(run.key) }}) as copy_number
            from (
                select
                {%- for column in run.columns + run.dialect.locator %}
                    {{ 'coalesce(stored.{0}, sent.{0}) as {0}'.format(column.slot) if column in run.key else 'stored.' ~ column.slot }},
                {%- endfor %}
                    stored.found,
                    sent.in_batch
                from (select batch.*, true as in_batch from {{ run.batch }} as batch) as sent
                full join {{ run.table_rows }} as stored
                    on {{ dedup_merge._same_key(run.key, 'sent', 'stored', run.null_columns) }}
                where case when sent.in_batch is null then {{ dedup_merge._is_live(run, 'stored') }} else {{ dedup_merge._is_unsettled(run) }} end
            ) as unsettled
        ) as numbered
        where copy_number = 1
    {% endset %}
    {% set sifted = dedup_merge._scratch(run, 'sifted', sifting) %}
    {% set keys = '(select ' ~ dedup_merge._list(run.key) ~ ' from ' ~ sifted ~ ' where in_batch)' %}
    {% set suspects = dedup_merge._scratch(run, 'suspects',
        'select * from ' ~ dedup_merge._rows_with_keys(run.key, run.batch, keys, run.null_columns) ~ ' as suspects') %}

    {% set counting %}
        select
            (select count(*) from {{ suspects }}),
            {{ run.live_before }} - count(case when found and {{ dedup_merge._is_live(run) }} then 1 end)
        from {{ sifted }}
    {% endset %}
    {% set counted = dedup_merge._query(counting)[0] | map('int') | list %}
    {% do run.update(suspects=suspects, suspect_rows=counted[0], settled_keys=counted[1], looks_new=false, stored='(select * from ' ~ sifted ~ ' where found)') %}
{% endmacro %}
