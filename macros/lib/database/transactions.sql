{#- The seams of a run's session. None returns anything unless it says so. -#}


{#- Fails or warns if the profile would undermine the run's transaction. -#}
{% macro default___check_profile(run) %}
{% endmacro %}


{#- Waits for other runs of the model, and keeps them out. This and the next three are for an engine that commits as
    one. Any other has the protocol. -#}
{% macro default___begin(run) %}
    {% do dedup_merge._lacks_seam(run, '_begin', 'keep two runs apart') %}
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


{#- Runs before a join on `null keys`, or with a few `scopes` by which the engine could skip partitions. -#}
{% macro default___expect_join(run, kind) %}
{% endmacro %}


{#- Runs before and after a statement with a user's subquery in its select list, which must not be run for each row. -#}
{% macro default___make_room_for_lookups(run, is_needed) %}
{% endmacro %}


{#- Only a write that commits alone needs to know it. -#}
{% macro _note_table_version(run) %}
    {% if not (run.dialect.commits_as_one or run.dialect.message_holds) %}
        {% do run.session.update(table_version=dedup_merge._table_version(run)) %}
    {% endif %}
{% endmacro %}
