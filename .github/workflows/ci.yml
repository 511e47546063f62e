name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13", "3.15"] # the oldest, the image's and the newest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # the install from a git URL clones this checkout
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: .ci/run
