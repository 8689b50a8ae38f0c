# What scripts/site needs to write the pages, for machines where you have no root.
name: sbatchlint-site
channels:
  - conda-forge
  - nodefaults
dependencies:
  - nodejs
  - pandoc
  - python >=3.11
