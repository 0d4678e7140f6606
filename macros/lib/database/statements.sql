{#- Every statement goes through here. It gets a label with the model, the step and its purpose, and is written to
    target/run before it is sent, so that the last one there is the one that failed. -#}


{% macro _enter(run, step, activity=none) %}
    {% do run.session.update(step=step) %}
    {% if activity %}
        {% do dedup_merge._announce(run, activity) %}
    {% endif %}
{% endmacro %}


{#- Returns the message to send: any waiting statements and this one, each with its label.
    The file is rewritten each time, so of a long run only both ends are kept. -#}
{% macro _outgoing(run, purpose, statement) %}
    {% set labelled = [] %}
    {% for its_purpose, text in run.session.waiting + [(purpose, statement)] %}
        {% set label = run.name ~ ', ' ~ run.session.step ~ ': ' ~ its_purpose %}
        {% do labelled.append('/* dedup_merge: ' ~ label.replace('/', '_') ~ ' */\n' ~ text.strip()) %}
    {% endfor %}
    {% do run.session.waiting.clear() %}
    {% set message = labelled | join(';\n\n') %}

    {% set noted = run.session.statements %}
    {% if noted is not none %}
        {% set ends_in_comment = '--' in message.rpartition('\n')[2] %}
        {% do noted.append(message ~ ('\n;\n' if ends_in_comment else ';\n' if statement else '')) %}
        {% if noted | length > 200 %}
            {% do noted.pop(100) %}
            {% do noted.pop(100) %}
            {% do noted.insert(100, '-- Some statements are left out here. dbt.log has them all.\n') %}
        {% endif %}
        {% do write(noted | join('\n')) %}
    {% endif %}
    {{ return(message) }}
{% endmacro %}


{#- Sends a statement, or each of a list, as it is. -#}
{% macro _execute(run, purpose, statements) %}
    {% for statement in ([statements] if statements is string else statements) %}
        {% do adapter.execute(dedup_merge._outgoing(run, purpose, statement), auto_begin=true) %}
    {% endfor %}
{% endmacro %}


{#- Spares a round trip. It is for a statement that no data can make fail. -#}
{% macro _send_with_next(run, purpose, statement) %}
    {% do run.session.waiting.append((purpose, statement)) %}
{% endmacro %}


{#- Announces in target/run what dbt is about to send. Ours that are waiting go out first. -#}
{% macro _note(run, purpose, statement='') %}
    {% if run.session.waiting %}
        {% do dedup_merge._execute(run, *run.session.waiting.pop()) %}
    {% endif %}
    {% do dedup_merge._outgoing(run, purpose, statement) %}
{% endmacro %}


{#- Sends a query as it is, and returns its table. Some engines answer with names in upper case.
    While a node compiles, a transaction opened here would take in a model's outside hooks. -#}
{% macro _fetch(run, purpose, statement) %}
    {% set message = dedup_merge._outgoing(run, purpose, statement) %}
    {% set is_compiling = run.session.step in ['compile', 'test'] %}
    {% set table = adapter.execute(message, auto_begin=not is_compiling, fetch=true)[1] %}
    {% set names = table.column_names | map('lower') | list %}
    {{ return(table if names == table.column_names | list else table.rename(names)) }}
{% endmacro %}


{% macro _query(run, purpose, select) %}
    {{ return(dedup_merge._fetch(run, purpose, dedup_merge._readable(select)).rows) }}
{% endmacro %}


{#- The figures of a query that returns one row of whole numbers, by name. -#}
{% macro _figures(run, purpose, select) %}
    {% set row = dedup_merge._query(run, purpose, select)[0] %}
    {{ return(dict(zip(row.keys(), row | map('int')))) }}
{% endmacro %}


{% macro _count(run, purpose, rows, condition=none) %}
    {% set select = 'select count(*) from ' ~ rows ~ ' ' ~ dedup_merge._where(condition) %}
    {{ return(dedup_merge._query(run, 'count ' ~ purpose, select)[0][0] | int) }}
{% endmacro %}


{% macro _finds_rows(run, purpose, table, condition=none) %}
    {% set select = 'select 1 as found from ' ~ table ~ ' ' ~ dedup_merge._where(condition) ~ ' limit 1' %}
    {{ return(dedup_merge._query(run, purpose, select) | length > 0) }}
{% endmacro %}


{% macro _utc_now() %}
    {{ return(modules.datetime.datetime.now(modules.pytz.utc)) }}
{% endmacro %}


{% macro _seconds_running(run) %}
    {{ return(dedup_merge._utc_now().timestamp() - run.started.timestamp()) }}
{% endmacro %}


{#- A run that is slow, or was last time, says where it is. -#}
{% macro _announce(run, activity) %}
    {% set seconds = dedup_merge._seconds_running(run) %}
    {% if [seconds, run.past.last.seconds] | max >= run.thresholds.slow_seconds %}
        {% do dedup_merge._say(run.name, activity ~ ' (' ~ (seconds | int) ~ ' s in)') %}
    {% endif %}
{% endmacro %}
