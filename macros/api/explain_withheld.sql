{#- The part of `explain` that says whether a key is erased, waiting or held. -#}
{% macro _explain_withheld(run, layout, values, is_key) %}
    {% set state = run.session.state %}
    {{ return((dedup_merge._explain_erasure(run, layout, values, is_key) if 'erased' in state else [])
        + (dedup_merge._explain_wait(run, layout, is_key) if 'missing' in state else [])
        + (dedup_merge._explain_held_rows(run, layout, is_key) if 'held' in state else [])) }}
{% endmacro %}


{% macro _explain_erasure(run, layout, values, is_key) %}
    {% set texts = dedup_merge._keys_as_text(run, layout.key, [values]) %}
    {% set keys = dedup_merge._keys_in_their_types(run, layout.key, texts) %}
    {% set digest = dedup_merge._digest_sql(run.dialect, dedup_merge._digested_key(layout)) %}
    {% set digests = dedup_merge._cte('digests', 'select %s as digest from %s where %s' % (digest, keys, is_key)) %}
    {% set source = dedup_merge._state(run, 'erased') ~ ' where ' ~ dedup_merge._is_among_sql('digest', digests) %}
    {% for (time,) in dedup_merge._sample(run, [dedup_merge._shown_time_sql(run, 'run_at')], source, ['run_at'], 1) %}
        {{ return(['Erased at ' ~ time ~ ': its rows are stale until erase is called with allow_again.']) }}
    {% endfor %}
    {{ return([]) }}
{% endmacro %}


{% macro _explain_wait(run, layout, is_key) %}
    {% set source = dedup_merge._waiting_keys(run, layout) ~ ' where ' ~ is_key %}
    {% set hours = dedup_merge._read_options({'name': run.name, 'config': run.settings.config}).absence_grace_hours %}
    {% set grace = dedup_merge._counted(hours or 0, 'hour') %}
    {% for (time,) in dedup_merge._sample(run, [dedup_merge._shown_time_sql(run, 'missed_at')], source, [], 1) %}
        {{ return(['Waiting: it has been absent since ' ~ time ~ '. A run that still misses it ' ~ grace
            ~ ' after that removes it.']) }}
    {% endfor %}
    {{ return([]) }}
{% endmacro %}


{% macro _explain_held_rows(run, layout, is_key) %}
    {% set held = dedup_merge._held_columns(run) %}
    {% set columns = dedup_merge._without(held, layout.key) %}
    {% set others = [] %}
    {% for column in columns %}
        {% do others.append(dict(column, slot='q' ~ column.slot)) %}
    {% endfor %}
    {% set times = [dedup_merge._shown_time_sql(run, 'first_seen'), dedup_merge._shown_time_sql(run, 'last_seen')] %}
    {% set shown = ['count(*) over ()', 'rules'] + times + dedup_merge._shown_sql(others, 'held') %}
    {% set source = dedup_merge._held_rows(run, layout.key + others, held) ~ ' as held where ' ~ is_key %}
    {% set lines = [] %}
    {% for row in dedup_merge._sample(run, shown, source, ['last_seen desc', 'first_seen desc'], 5) %}
        {% do lines.append('Held in quarantine by %s; first seen at %s, last at %s:' % row[1:4]) %}
        {% do lines.append('    ' ~ dedup_merge._show_key(others, row[4:])) %}
        {% if loop.last and row[0] > loop.index %}
            {% do lines.append('dedup_merge.quarantine() has all %d of its held rows.' % row[0]) %}
        {% endif %}
    {% endfor %}
    {{ return(lines) }}
{% endmacro %}
