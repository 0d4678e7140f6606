{#- The digests of erased keys. Each row also says which columns the key had, with the families of their types. -#}

{% macro _key_families(layout) %}
    {% set families = {} %}
    {% for column in dedup_merge._digested_key(layout) %}
        {% do families.update({column.folded: dedup_merge._type_family(column.base)}) %}
    {% endfor %}
    {{ return(families) }}
{% endmacro %}


{#- Whoever can read a digest can test a guess against it. -#}
{% macro _digests_are_secret(run) %}
    {{ return(true) }}
{% endmacro %}


{% macro _is_among_sql(digest, digests) %}
    {{ return(digest ~ ' in (select digest from ' ~ digests ~ ')') }}
{% endmacro %}


{#- For rows that have the key under its slots. -#}
{% macro _is_erased_sql(run, layout) %}
    {% set digest = dedup_merge._digest_sql(run.dialect, dedup_merge._digested_key(layout)) %}
    {{ return(dedup_merge._is_among_sql(digest, dedup_merge._state(run, 'erased'))) }}
{% endmacro %}


{#- The `rows` of the keys that are not erased. -#}
{% macro _unerased(run, layout, rows) %}
    {% set is_allowed = 'erased' in run.session.state and 'not ' ~ dedup_merge._is_erased_sql(run, layout) %}
    {{ return(dedup_merge._subset('unerased', rows, is_allowed)) }}
{% endmacro %}


{% macro _remember_digests(run, layout, digests) %}
    {% set is_known = dedup_merge._is_among_sql('digest', dedup_merge._state(run, 'erased')) %}
    {% set new = dedup_merge._subset('new', digests, 'erased' in run.session.state and 'not ' ~ is_known) %}
    {% set families = dedup_merge._typed_literal(tojson(dedup_merge._key_families(layout)), run.dialect.varchar) %}
    {% set digest = dedup_merge._column('digest', run.dialect.text, 1) %}
    {% set columns = [dict(digest, slot='digest', quoted='digest')] %}
    {% do dedup_merge._append_state(run, 'erased', columns, new, {'key_columns': families}) %}
    {% if 'erased' not in run.past.state %}
        {% do dedup_merge._log_state_table(run, 'erased', exists=true) %}
    {% endif %}
{% endmacro %}


{#- The table goes with its last digest, so that runs no longer look for erased keys. -#}
{% macro _forget_digests(run, digests) %}
    {% set table = dedup_merge._state(run, 'erased') %}
    {% do dedup_merge._delete_rows(run, 'forget erased', table, dedup_merge._is_among_sql('digest', digests)) %}
    {% if 'erased' not in run.found.not_owned and not dedup_merge._has_rows(run, 'look for a digest', table) %}
        {% do dedup_merge._log_state_table(run, 'erased', exists=false) %}
        {% do dedup_merge._drop_state(run, 'erased') %}
    {% endif %}
{% endmacro %}


{#- The key columns of some digest that the layout's key would not give again, or none. -#}
{% macro _outgrown_key(run, layout) %}
    {% set now = dedup_merge._key_families(layout) %}
    {% set select = 'select distinct key_columns from ' ~ dedup_merge._state(run, 'erased') %}
    {% for (text,) in dedup_merge._query(run, 'read the erased key', select) %}
        {% set digested = fromjson(text) %}
        {% for name in digested.keys() | list + now.keys() | list
            if not dedup_merge._keeps_its_text(digested.get(name), now.get(name)) %}
            {{ return(digested) }}
        {% endfor %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}
