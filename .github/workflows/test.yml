# The tests that need no data set, browser, Perl or pretrained model, on three systems. .ci/run has the rest.
# This workflow passes actionlint, but it has not been run yet.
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
        system: [ubuntu-latest, windows-latest, macos-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - name: Keep the line ends of the test files
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install the OpenMP library, which LightGBM needs
        if: runner.os == 'macOS'
        run: brew install libomp
      - run: python -m pip install uv
      - name: Use the wheel away from the checkout
        run: .ci/check-wheel
      - run: uv pip install --system --editable ".[test]"
      - name: Test
        # With CI set, a skipped test fails. Here some must skip, such as those of POSIX signals on Windows.
        run: env -u CI pytest -n auto -m "not (shared or browser or perl or model)"
        env:
          PYTHONUTF8: "1" # the tests read their own files without naming an encoding
