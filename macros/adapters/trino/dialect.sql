{#- Staging writes to storage, so a full extract is better read once. -#}
{% macro trino___dialect() %}
    {{ return(dedup_merge._new_dialect(
        name='trino',
        keeps_settings=true,
        renames_in_full=true,
        writable_views=false,
        shortcuts=['stream', 'bounds'],
        double='double',
        timestamp='timestamp(6)',
        timestamptz='timestamp(6) with time zone'
    )) }}
{% endmacro %}


{% macro trino___default_strategy() %}
    {{ return('append') }}
{% endmacro %}
