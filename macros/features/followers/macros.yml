version: 2

macros:
  - name: touched
    description: A predicate that is true for the groups in which a followed model has changed since the last run.
    arguments:
      - {name: columns, type: any, description: A column name or SQL expression for each column of the group.}
