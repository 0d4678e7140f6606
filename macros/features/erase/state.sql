{#- The digests of erased keys. Each row also says which columns the key had, in the order of the digest, with the
    families of their types. -#}


{% macro _key_families(key) %}
    {% set families = {} %}
    {% for column in key %}
        {% do families.update({column.folded: dedup_merge._type_family(column.base)}) %}
    {% endfor %}
    {{ return(families) }}
{% endmacro %}


{#- dbt v2's own JSON would lose their order. -#}
{% macro _families_json(families) %}
    {% set entries = [] %}
    {% for name, family in families.items() %}
        {% do entries.append(dedup_merge._json(name) ~ ': ' ~ dedup_merge._json(family)) %}
    {% endfor %}
    {{ return('{' ~ entries | join(', ') ~ '}') }}
{% endmacro %}


{% macro _families_in(json) %}
    {% set texts = modules.re.findall('"(?:[^"\\\\]|\\\\.)*"', json) %}
    {{ return(dict(fromjson('[' ~ texts | join(', ') ~ ']') | batch(2) | list)) }}
{% endmacro %}


{#- The same as the rows say it, for each way in which they do. -#}
{% macro _erased_key_families(run) %}
    {% set select = 'select distinct key_columns from ' ~ dedup_merge._state(run, 'erased') %}
    {% set families = [] %}
    {% for (text,) in dedup_merge._query(run, 'read the erased key', select) %}
        {% do families.append(dedup_merge._families_in(text)) %}
    {% endfor %}
    {{ return(families) }}
{% endmacro %}


{% macro _is_among_sql(digest, digests) %}
    {{ return(digest ~ ' in (select digest from ' ~ digests ~ ')') }}
{% endmacro %}


{#- For rows that have the key under its slots. -#}
{% macro _is_erased_sql(run, layout) %}
    {% set digest = dedup_merge._digest_sql(run.dialect, dedup_merge._kept_key(run, layout)) %}
    {{ return(dedup_merge._is_among_sql(digest, dedup_merge._state(run, 'erased'))) }}
{% endmacro %}


{#- The `rows` of the keys that are not erased. -#}
{% macro _unerased(run, layout, rows) %}
    {{ return(dedup_merge._subset('unerased', rows, 'not ' ~ dedup_merge._is_erased_sql(run, layout))) }}
{% endmacro %}


{% macro _remember_digests(run, layout, digests) %}
    {% set is_known = dedup_merge._is_among_sql('kept_digest', dedup_merge._state(run, 'erased')) %}
    {% set new = dedup_merge._subset('new', digests, 'erased' in run.session.state and 'not ' ~ is_known) %}
    {% set key = dedup_merge._kept_key(run, layout) %}
    {% set json = dedup_merge._families_json(dedup_merge._key_families(key)) %}
    {% set families = dedup_merge._typed_literal(json, run.dialect.varchar) %}
    {% set digest = dedup_merge._column('digest', run.dialect.text, 1) %}
    {% set columns = [dict(digest, slot='kept_digest', quoted='digest')] %}
    {% do dedup_merge._append_state(run, 'erased', columns, new, {'key_columns': families}) %}
    {% if 'erased' not in run.past.state %}
        {% do dedup_merge._log_state_table(run, 'erased', exists=true) %}
    {% endif %}
{% endmacro %}


{#- The key columns of some digest that the layout's key would not give again, or none. -#}
{% macro _outgrown_key(run, layout) %}
    {% set now = dedup_merge._key_families(layout.key) %}
    {% for digested in dedup_merge._erased_key_families(run) %}
        {% for name in digested.keys() | list + now.keys() | list
            if not dedup_merge._keeps_its_text(digested.get(name), now.get(name)) %}
            {{ return(digested) }}
        {% endfor %}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{#- Under another key the digests would keep nothing out, so neither force nor a full refresh lifts this. -#}
{% macro _protect_digests(run, layout) %}
    {% set digested = 'erased' in run.session.state and dedup_merge._outgrown_key(run, layout) %}
    {% if digested %}
        {% set now = dedup_merge._key_families(dedup_merge._digested_key(layout)) %}
        {% set was = digested.items() | map('join', ' ') | join(', ') %}
        {% set change = '(' ~ was ~ ') to (' ~ now.items() | map('join', ' ') | join(', ') ~ ')' %}
        {% do dedup_merge._refuse(run, 'the key cannot change from ' ~ change ~ ' while keys are erased.', [
            'Only their digests are kept, which would not be known under the new key.',
            'Keep the key. Or, with the table built under the old one, call dedup_merge.erase with allow_again: true '
                ~ 'for each of them; then change the key, and erase them again under it.'
        ] + dedup_merge._rename_hint(run.past.shape.key, layout.shape.key)) %}
    {% endif %}
    {{ return(layout) }}
{% endmacro %}


{% macro _rename_erased_key(run, renaming) %}
    {{ return(dedup_merge._with_renamed_texts(run, renaming, 'erased', 'key_columns', dedup_merge._renamed_families)) }}
{% endmacro %}


{#- Each column stays in its place. -#}
{% macro _renamed_families(run, renaming, text) %}
    {% set key, families = run.past.shape.key, {} %}
    {% for folded, family in dedup_merge._families_in(text).items() %}
        {% for old, new in zip(key, dedup_merge._renamed(renaming, key)) if old | trim | lower == folded %}
            {% do families.update({new | trim | lower: family}) %}
        {% else %}
            {% do families.update({folded: family}) %}
        {% endfor %}
    {% endfor %}
    {{ return(dedup_merge._families_json(families)) }}
{% endmacro %}


{% macro _explain_erasure(run, layout, is_key, values) %}
    {% set texts = dedup_merge._keys_as_text(run, layout.key, [values]) %}
    {% set keys = dedup_merge._keys_in_their_types(run, layout.key, texts) %}
    {% set digest = dedup_merge._digest_sql(run.dialect, dedup_merge._kept_key(run, layout)) %}
    {% set digests = dedup_merge._cte('digests', 'select %s as digest from %s where %s' % (digest, keys, is_key)) %}
    {% set source = dedup_merge._state(run, 'erased') ~ ' where ' ~ dedup_merge._is_among_sql('digest', digests) %}
    {% for (time,) in dedup_merge._sample(run, [dedup_merge._shown_time_sql(run, 'run_at')], source, ['run_at'], 1) %}
        {{ return(['Erased at ' ~ time ~ ': its rows are stale until erase is called with allow_again.']) }}
    {% endfor %}
    {{ return([]) }}
{% endmacro %}


{#- For an operation that makes or drops a state table. -#}
{% macro _log_state_table(run, suffix, exists) %}
    {% if 'state_tables' in run.session.log_columns %}
        {% set others = "replace(state_tables, '" ~ suffix ~ "', '')" %}
        {% set listed = others ~ " || ' " ~ suffix ~ "'" if exists else others %}
        {% do dedup_merge._update_log(run, 'state_tables = ' ~ listed, 'state_tables is not null') %}
    {% endif %}
{% endmacro %}
