name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  package:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - uses: actions/checkout@v4
      - name: Build, and check that the tag is the program's version
        run: test "$(scripts/run --version)" = "sbatchlint ${GITHUB_REF_NAME#v}"
      - run: cmake --build build --target package
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: |
            build/packages/*.deb
            build/packages/*.tar.gz
          if-no-files-found: error

  publish:
    needs: [test, package]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - run: sha256sum -- *.deb *.tar.gz > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes -- *.deb *.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
