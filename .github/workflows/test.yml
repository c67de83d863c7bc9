name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: Linux GCC, os: ubuntu-24.04, options: -DCMAKE_CXX_COMPILER=g++ }
          - { name: Linux Clang, os: ubuntu-24.04, options: -DCMAKE_CXX_COMPILER=clang++ }
          - { name: macOS Apple Clang, os: macos-15, options: "" }
          - { name: Windows MSVC, os: windows-2022, options: -A x64 }
    steps:
      - uses: actions/checkout@v4
      # Release, because MSVC's debug runtime answers the tests that abort with a dialog.
      - name: Configure
        run: cmake --preset test -DCMAKE_BUILD_TYPE=Release ${{ matrix.options }}
      - name: Build
        run: cmake --build build/test --config Release --parallel 3
      - name: Test
        run: ctest --test-dir build/test --build-config Release --parallel 3 --output-on-failure --no-tests=error

  # These stages name their tools by version, so they run on the Debian that .ci/run is written for.
  check:
    name: ${{ matrix.stage }}
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        stage: [format, tidy, sanitizers]
    steps:
      - name: Install Git, without which the checkout is no repository
        run: apt-get update -qq && apt-get install -y -qq --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
          post-cleanup: none
      # With CI set, .ci/run insists on the conformance cases, which are kept outside the repository.
      - name: Check
        run: git config --global --add safe.directory "$PWD" && env -u CI .ci/run ${{ matrix.stage }}
