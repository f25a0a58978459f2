name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    container: debian:12 # The linters' versions are Debian 12's, and Godot comes from Debian.
    timeout-minutes: 60
    steps:
      - name: Install what the checkout needs
        run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates curl git make
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2 # For actionlint, and the libraries for Windows.
        with:
          init-shell: none
      - name: Run the checks
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE" && .ci/run
