# Each runs on every commit: a deleted .td file or a changed template also makes the tables stale.
- id: tdgen-check
  name: tdgen tables are fresh
  description: Fails with a diff if the committed tables do not match the .td files.
  entry: tdgen --check
  language: python
  pass_filenames: false
  always_run: true
- id: tdgen
  name: tdgen
  description: Generates the tables again.
  entry: tdgen
  language: python
  pass_filenames: false
  always_run: true
