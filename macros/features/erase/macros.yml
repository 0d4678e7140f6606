version: 2

macros:
  - name: erase
    description: An operation that removes keys from a model, its state, versions and followers, and keeps them out.
    arguments:
      - {name: model, type: string, description: The model's name.}
      - {name: key, type: any, description: The value of each key column.}
      - {name: keys, type: any, description: A list of such keys.}
      - {name: allow_again, type: bool, description: Let later rows of these erased keys in again.}
