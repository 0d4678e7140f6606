{#- The batch in the table's types, with its markers, and less the rows of old extracts. -#}
{% macro _read_batch(run) %}
    {% set columns = run.sent + run.passing %}
    {% set batch -%}
        (
            select
            {%- for column in columns %}
                {%- set source = column.source %}
                {{ source.quoted if source.type == column.type and not run.unstaged else 'cast(' ~ source.quoted ~ ' as ' ~ column.type ~ ')' }}
                {{- (column.collate or run.dialect.plain_collation) if source.collation != column.collation }} as {{ column.slot }},
            {%- endfor %} false as is_marker
            from {{ run.unstaged or run.staged }}
        )
    {%- endset %}
    {% do run.update(batch=batch, old_rows=0) %}

    {% if run.extracted_at %}
        {% do dedup_merge._keep_newest_extracts(run) %}
    {% endif %}
    {% if run.settings.delete_when %}
        {% set marking %}
            select
                {{ dedup_merge._list(run.sent, 'dedup_row.{quoted} as {slot}') }},
                case when {{ dedup_merge._user_sql('dedup_delete_when', run.settings.delete_when) }} then true else false end as is_marker
            from {{ dedup_merge._as_dedup_row(columns, run.batch) }}
        {% endset %}
        {% do run.update(batch=dedup_merge._scratch(run, 'marked', marking, ['dedup_delete_when'])) %}
    {% endif %}
    {% if not run.unstaged %}
        {% do dedup_merge._profile_batch(run) %}
    {% endif %}
{% endmacro %}


{% macro _keep_newest_extracts(run) %}
    {% set dated = run.extracted_at.slot %}
    {% set counted = dedup_merge._query('select count(*), count(' ~ dated ~ ') from ' ~ run.batch ~ ' as batch')[0] | map('int') | list %}
    {% if counted[1] < counted[0] %}
        {% do dedup_merge._refuse(run, [{
            'problem': 'dedup_extracted_at is NULL in ' ~ dedup_merge._counted(counted[0] - counted[1], 'row') ~ ', which leaves the extract unknown.',
            'details': [dedup_merge._example_keys(run.key, run.batch, dated ~ ' is null'), "Give every row its extract's date in " ~ run.extracted_at.name ~ '.']
        }]) %}
    {% endif %}

    {% set extracts = dedup_merge._scratch(run, 'extracts', dedup_merge._readable_extracts_sql(run)) %}
    {% set newest = dedup_merge._rows_with_keys(run.scope + [run.extracted_at], run.batch, extracts, run.scope) %}
    {% set read = dedup_merge._query('select coalesce(sum(row_count), 0), count(case when is_new then 1 end) from ' ~ extracts)[0] %}
    {% do run.update(batch=newest, extracts=extracts, old_rows=counted[0] - read[0] | int, new_extracts=read[1] | int) %}
{% endmacro %}


{#- The batch's size and which key columns hold NULL decide how it is joined. -#}
{% macro _profile_batch(run) %}
    {% set undated = 'is_marker and ' ~ (dedup_merge._each(run.recency, '{slot} is null') | join(' and '))
        if run.recency and run.settings.delete_when else 'false' %}
    {% set counted = dedup_merge._query(
        'select count(*) as row_count, count(case when ' ~ undated ~ ' then 1 end) as undated, '
        ~ dedup_merge._value_counts_sql(run.key) ~ ' from ' ~ run.batch ~ ' as batch'
    )[0] %}
    {% if counted.undated %}
        {% do dedup_merge._refuse(run, [{
            'problem': 'the version is NULL in ' ~ dedup_merge._counted(counted.undated | int, 'delete marker') ~ ', which could never win.',
            'details': [dedup_merge._example_keys(run.key, run.batch, undated),
                'Give each delete its time or position in ' ~ (run.recency | join(', ', 'name')) ~ '.']
        }]) %}
    {% endif %}
    {% do run.update(batch_rows=counted.row_count | int, null_columns=dedup_merge._columns_with_nulls(run.key, counted)) %}
    {#- A batch of old extracts alone says nothing about what is absent today. -#}
    {% if run.old_rows and not run.batch_rows %}
        {% do run.update(judges_absence=false) %}
    {% endif %}
{% endmacro %}
