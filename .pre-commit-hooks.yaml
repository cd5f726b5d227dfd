# Each runs on every commit: a deleted .td file or a changed template also makes the tables stale.
# pre-commit itself sees no untracked file, so without --tracked a new table could stay out of the commit.
- id: tdgen-check
  name: tdgen tables are fresh
  description: Fails with a diff if the committed tables do not match the .td files.
  entry: tdgen --check --tracked
  language: python
  pass_filenames: false
  always_run: true
- id: tdgen
  name: tdgen
  description: Generates the tables again.
  entry: tdgen --tracked
  language: python
  pass_filenames: false
  always_run: true
