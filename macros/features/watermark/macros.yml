version: 2

macros:
  - name: new_since
    description: A predicate that is true at or after a column's watermark, less a lookback.
    arguments:
      - {name: column, type: string, description: "A column of the batch and of the table, with or without an alias."}
      - {name: lookback, type: any, description: "How far to look back: 3 days on a time, required on a number."}
      - {name: datepart, type: string, description: The unit of the lookback on a date or a time.}
      - {name: whole_scopes, type: bool, description: Vouches that the filter never splits a scope of absence.}
