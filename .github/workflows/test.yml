name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.15"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: Install the oldest dependencies
        if: matrix.python == '3.11'
        run: |
          python tools/oldest.py > "$RUNNER_TEMP/oldest.txt"
          python -m pip install --constraint "$RUNNER_TEMP/oldest.txt" --editable '.[dev]'
      - name: Install the newest dependencies
        if: matrix.python != '3.11'
        run: python -m pip install --editable '.[dev]'
      - name: Lint
        if: matrix.os == 'ubuntu-latest' && matrix.python != '3.11'
        run: ruff check . && ruff format --check . && mypy && lint-imports
      # Other people's games and pictures are not in this repository. With CI set, their tests would fail and not skip.
      - name: Test
        run: env -u CI python -m pytest -n auto --dist loadfile -q
