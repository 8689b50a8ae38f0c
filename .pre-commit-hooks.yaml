# Job scripts have any extension or none, so both hooks pass every text file and the program chooses by content.
- id: sbatchlint
  name: sbatchlint
  description: Check Slurm and LSF job scripts. The first run builds the program.
  language: python
  entry: sbatchlint lint --only-job-scripts
  types: [text]
  require_serial: true

- id: sbatchlint-system
  name: sbatchlint
  description: Check Slurm and LSF job scripts with the sbatchlint on your PATH.
  language: system
  entry: sbatchlint lint --only-job-scripts
  types: [text]
  require_serial: true
