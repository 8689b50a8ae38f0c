name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    steps:
      # Without git, the checkout would be a plain download, and .ci/run lists files with git.
      - run: apt-get update -qq && apt-get install -qq -y --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/ccache
            ~/.cache/sbatchlint
          key: compiled-${{ github.sha }}
          restore-keys: compiled-
      - run: git config --global --add safe.directory "$PWD"
      - run: .ci/run
