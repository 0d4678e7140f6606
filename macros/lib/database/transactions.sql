{#- The seams of a run's session. None returns anything unless it says so. -#}


{#- Fails or warns if the profile would undermine the run's transaction. -#}
{% macro default___check_profile(run) %}
{% endmacro %}


{#- Waits for other runs of the model. Returns the run's `holds_lock`, or none if the lock cannot be lost. -#}
{% macro default___begin(run) %}
    {{ return(none) }}
{% endmacro %}


{#- Takes back what the run has written, and opens a new transaction for the log row. -#}
{% macro default___roll_back(run) %}
    {% do dedup_merge._execute(run, 'roll back', 'rollback; begin') %}
{% endmacro %}


{#- Commits, and goes on without letting another run in. -#}
{% macro default___commit_chunk(run) %}
    {% do dedup_merge._execute(run, 'commit the chunk', 'commit; begin') %}
{% endmacro %}


{#- Commits, and lets the next run in. -#}
{% macro default___end(run) %}
    {% do dedup_merge._note(run, 'commit', 'commit') %}
    {% do adapter.commit() %}
{% endmacro %}


{#- Makes the session settings for the package's own statements. -#}
{% macro default___begin_planning(run) %}
{% endmacro %}


{#- Takes those settings back, ahead of the user's hooks. -#}
{% macro default___end_planning(run) %}
{% endmacro %}


{#- Runs before a join with a few scopes, by which the engine could skip partitions. -#}
{% macro default___expect_scopes(run) %}
{% endmacro %}


{#- Runs before and after a statement with a user's subquery in its select list, which must not be run for each row. -#}
{% macro default___make_room_for_lookups(run, is_needed) %}
{% endmacro %}


{#- Returns a number that grows with each write to the table. An engine that does not commit as one must have it. -#}
{% macro default___table_version(run) %}
    {{ return(none) }}
{% endmacro %}


{#- Takes a table version and the number of rows that a run meant to write after it. Returns whether it did. -#}
{% macro default___was_written(run, after, rows) %}
    {{ return(dedup_merge._seam('_table_version')(run) != after) }}
{% endmacro %}


{% macro _note_table_version(run) %}
    {% do run.session.update(table_version=dedup_merge._seam('_table_version')(run)) %}
{% endmacro %}
