name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  ci:
    # Debian, because `.ci/run` installs Debian's Chromium.
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/pip
            ~/.cache/huggingface
            ~/.npm
          key: ${{ hashFiles('requirements-dev.lock', 'package-lock.json') }}
      # The real papers are not in the repository, and without CI=true the tests that need them skip.
      - run: git config --global --add safe.directory "$PWD" && CI=false .ci/run
        env:
          PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu
