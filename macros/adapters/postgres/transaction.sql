{#- The package opens the transaction itself: after an outside hook dbt would leave each statement to commit alone.
    At READ COMMITTED, a run that waited for the lock sees what the run before it wrote. -#}
{% macro _postgres_restart(run, ending) %}
    {% set lock = dedup_merge._postgres_lock_id(run) %}
    {% set opening = ending ~ ';\nbegin isolation level read committed;\n' if ending else '' %}
    {% if not dedup_merge._query(run, 'lock', opening ~ 'select pg_try_advisory_xact_lock(' ~ lock ~ ')')[0][0] %}
        {% set news = 'waiting for another run of this model, which holds the advisory lock ' ~ lock ~ '.' %}
        {% do dedup_merge._say(run.name, news) %}
        {% do dedup_merge._execute(run, 'wait for the lock', 'select pg_advisory_xact_lock(' ~ lock ~ ')') %}
    {% endif %}
{% endmacro %}


{% macro _postgres_lock_id(run) %}
    {% set name = 'dedup_merge ' ~ run.target.schema | lower ~ '.' ~ run.target.identifier | lower %}
    {{ return(local_md5(name)[:15] | int(base=16)) }}
{% endmacro %}


{#- A role that a hook has set may end with the transaction. This statement takes it up again in the next one. -#}
{% macro _postgres_same_role_sql(run) %}
    {% set select = "select session_user::text, current_setting('role')" %}
    {% set user, role = dedup_merge._query(run, 'read the role', select)[0] %}
    {{ return("select set_config('session_authorization', " ~ dedup_merge._literal(user) ~ ', true); '
        ~ "select set_config('role', " ~ dedup_merge._literal(role) ~ ', true)') }}
{% endmacro %}


{% macro postgres___check_profile(run) %}
    {% if target.get('autocommit') %}
        {% do dedup_merge._warn(run.name,
            'the profile has autocommit on, but dedup_merge opens a transaction for its run all the same.',
            ['Mark a hook that cannot run in one with transaction: false.']) %}
    {% endif %}
{% endmacro %}


{% macro postgres___begin(run) %}
    {% do dedup_merge._postgres_restart(run, none if run.session.is_joined else 'commit') %}
{% endmacro %}


{% macro postgres___roll_back(run) %}
    {% set same_role = dedup_merge._postgres_same_role_sql(run) %}
    {% do dedup_merge._postgres_restart(run, 'rollback') %}
    {% do dedup_merge._execute(run, 'keep the role', same_role) %}
{% endmacro %}


{#- A session lock bridges the commit. Behind a pooler it would outlive a failed run, so it is taken and let go
    in one message, after the deferred constraints that could make the commit fail. -#}
{% macro postgres___commit_chunk(run) %}
    {% set lock = dedup_merge._postgres_lock_id(run) %}
    {% do dedup_merge._execute(run, 'commit the chunk', [
        'set constraints all immediate',
        'select pg_advisory_lock(' ~ lock ~ ')',
        'commit',
        'begin isolation level read committed',
        'select pg_advisory_xact_lock(' ~ lock ~ ')',
        'select pg_advisory_unlock(' ~ lock ~ ')',
        dedup_merge._postgres_same_role_sql(run),
        dedup_merge._postgres_planning_sql()
    ] | join(';\n')) %}
{% endmacro %}


{% macro postgres___end(run) %}
    {% if target.get('autocommit') %}
        {% do dedup_merge._execute(run, 'commit', 'commit') %}
    {% endif %}
    {% do dedup_merge.default___end(run) %}
{% endmacro %}


{#- Scratch tables have no statistics, and one wrong guess would make a join quadratic, so the package's own
    joins are hash joins or explicit index probes. Compiling them would cost more than it saves.
    Values that are compared as text need every digit of their floats. -#}
{% macro _postgres_planning_sql(resets=false) %}
    {% set values = {'enable_nestloop': 'off', 'enable_mergejoin': 'off', 'jit': 'off', 'extra_float_digits': 3} %}
    {% set statements = [] %}
    {% for name, value in values.items() %}
        {% do statements.append('set local ' ~ name ~ (' to default' if resets else ' = ' ~ value)) %}
    {% endfor %}
    {{ return(statements | join(';\n')) }}
{% endmacro %}


{% macro postgres___begin_planning(run) %}
    {% do dedup_merge._send_with_next(run, 'planner settings', dedup_merge._postgres_planning_sql()) %}
{% endmacro %}


{% macro postgres___end_planning(run) %}
    {% do dedup_merge._send_with_next(run, 'planner settings', dedup_merge._postgres_planning_sql(resets=true)) %}
{% endmacro %}


{#- Outside WHERE, a subquery is hashed only if its rows fit in memory. Otherwise it is run again for each row. -#}
{% macro postgres___make_room_for_lookups(run, is_needed) %}
    {% set statement = 'set local hash_mem_multiplier' ~ (' = 256' if is_needed else ' to default') %}
    {% do dedup_merge._send_with_next(run, 'planner settings', statement) %}
{% endmacro %}
