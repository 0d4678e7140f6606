{#- The package opens the transaction itself: after an outside hook dbt would leave each statement to commit alone.
    At READ COMMITTED, a run that waited for the lock sees what the run before it wrote. -#}
{% macro _postgres_restart(run, ending) %}
    {% set lock = dedup_merge._postgres_lock_id(run) %}
    {% set restart = ending ~ '; begin isolation level read committed; select pg_try_advisory_xact_lock(' ~ lock ~ ')' %}
    {% if not dedup_merge._query(restart)[0][0] %}
        {% do dedup_merge._say(run.name, 'waiting for another run of this model, which holds the advisory lock ' ~ lock ~ '.') %}
        {% do dedup_merge._execute('select pg_advisory_xact_lock(' ~ lock ~ ')') %}
    {% endif %}
{% endmacro %}


{% macro _postgres_lock_id(run) %}
    {{ return(local_md5('dedup_merge ' ~ run.target.schema | lower ~ '.' ~ run.target.identifier | lower)[:15] | int(base=16)) }}
{% endmacro %}


{#- A role that a hook has set may end with the transaction. This statement takes it up again in the next one. -#}
{% macro _postgres_same_role_sql() %}
    {% set user, role = dedup_merge._query("select cast(session_user as text), current_setting('role')")[0] %}
    {{ return("select set_config('session_authorization', " ~ dedup_merge._literal(user) ~ ', true); '
        ~ "select set_config('role', " ~ dedup_merge._literal(role) ~ ', true)') }}
{% endmacro %}


{% macro postgres___check_profile(run) %}
    {% if target.get('autocommit') %}
        {% do dedup_merge._warn(run.name, 'the profile has autocommit on, but dedup_merge opens a transaction for its run all the same.',
            ['Mark a hook that cannot run in one with transaction: false.']) %}
    {% endif %}
{% endmacro %}


{% macro postgres___begin(run) %}
    {% do dedup_merge._postgres_restart(run, 'commit') %}
{% endmacro %}


{% macro postgres___roll_back(run) %}
    {% set same_role = dedup_merge._postgres_same_role_sql() %}
    {% do dedup_merge._postgres_restart(run, 'rollback') %}
    {% do dedup_merge._execute(same_role) %}
{% endmacro %}


{#- A session lock bridges the commit. Behind a pooler it would outlive a failed run, so it is taken and let go
    in one message, after the deferred constraints that could make the commit fail. -#}
{% macro postgres___commit_chunk(run) %}
    {% set lock = dedup_merge._postgres_lock_id(run) %}
    {% do dedup_merge._execute(([
        'set constraints all immediate',
        'select pg_advisory_lock(' ~ lock ~ ')',
        'commit',
        'begin isolation level read committed',
        'select pg_advisory_xact_lock(' ~ lock ~ ')',
        'select pg_advisory_unlock(' ~ lock ~ ')',
        dedup_merge._postgres_same_role_sql()
    ] + run.dialect.before_planning) | join('; ')) %}
{% endmacro %}


{% macro postgres___end(run) %}
    {% if target.get('autocommit') %}
        {% do dedup_merge._execute('commit') %}
    {% endif %}
    {% do adapter.commit() %}
{% endmacro %}
