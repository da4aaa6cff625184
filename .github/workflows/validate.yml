# Written by transjury (c48d7718673b7b16), which keeps your edits.
# Checks the config, the forms and every stored file. It has no secrets and cannot write.
name: validate

on:
  pull_request:
  # Without the results, which only the bot writes.
  push:
    paths-ignore: ["results/**"]

permissions: {}

concurrency:
  group: transjury-validate-${{ github.ref }}
  cancel-in-progress: true

jobs:
  validate:
    name: validate
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@20cfd1bf945f4377ade1205e4dbc17946fc9a30d # v10.0.1
        with:
          version: "0.14.0"
          enable-cache: true
          prune-cache: false
          cache-dependency-glob: constraints.txt
      - name: Install transjury
        env:
          UV_CONSTRAINT: constraints.txt
          UV_BUILD_CONSTRAINT: constraints.txt
        run: |
          uv venv --quiet --no-project --python ">=3.11,<3.14" "$RUNNER_TEMP/transjury"
          uv pip install --quiet --python "$RUNNER_TEMP/transjury" "."
          echo "$RUNNER_TEMP/transjury/bin" >> "$GITHUB_PATH"
      - run: transjury validate
