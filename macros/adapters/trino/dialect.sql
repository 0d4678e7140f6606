{#- Staging writes to storage, so a full extract is better read once. -#}
{% macro trino___dialect() %}
    {{ return(dedup_merge._new_dialect(
        name='trino',
        commits_as_one=false,
        has_temporary_tables=false,
        rolls_back_hooks=false,
        writable_views=false,
        accepts_commit=false,
        shortcuts=['stream', 'bounds'],
        double='double',
        timestamp='timestamp(6)',
        timestamptz='timestamp(6) with time zone'
    )) }}
{% endmacro %}


{% macro trino___default_strategy() %}
    {{ return('append') }}
{% endmacro %}
