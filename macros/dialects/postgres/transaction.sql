{#- The package opens the transaction itself: after an outside hook dbt would leave each statement to commit alone.
    At READ COMMITTED, a run that waited for the lock sees what the run before it wrote. -#}
{% macro _postgres_restart(run, ending) %}
    {% do dedup_merge._execute(ending ~ '; begin isolation level read committed; select pg_advisory_xact_lock(' ~ dedup_merge._postgres_lock_id(run) ~ ')') %}
{% endmacro %}


{% macro _postgres_lock_id(run) %}
    {{ return(local_md5('dedup_merge ' ~ run.target.schema | lower ~ '.' ~ run.target.identifier | lower)[:15] | int(base=16)) }}
{% endmacro %}


{% macro postgres___check_profile(run) %}
    {% if target.get('autocommit') %}
        {% do dedup_merge._warn(run.name, 'the profile has autocommit on, but dedup_merge opens a transaction for its run all the same.',
            ['Mark a hook that cannot run in one with transaction: false.']) %}
    {% endif %}
{% endmacro %}


{% macro postgres___begin(run) %}
    {% do dedup_merge._postgres_restart(run, 'commit') %}
    {% if run.settings.chunk_size %}
        {% do dedup_merge._execute('select pg_advisory_lock(' ~ dedup_merge._postgres_lock_id(run) ~ ')') %}
    {% endif %}
{% endmacro %}


{% macro postgres___roll_back(run) %}
    {% do dedup_merge._postgres_restart(run, 'rollback') %}
{% endmacro %}


{% macro postgres___commit_chunk(run) %}
    {% do dedup_merge._postgres_restart(run, 'commit') %}
    {% do dedup_merge._execute(run.dialect.before_planning) %}
{% endmacro %}


{% macro postgres___end(run) %}
    {% if run.settings.chunk_size %}
        {% do dedup_merge._execute('select pg_advisory_unlock(' ~ dedup_merge._postgres_lock_id(run) ~ ')') %}
    {% endif %}
    {% if target.get('autocommit') %}
        {% do dedup_merge._execute('commit') %}
    {% endif %}
    {% do adapter.commit() %}
{% endmacro %}
