# Written by transjury (23a496384d10cf9c), which keeps your edits.
# Carries out the /benchmark and /eval commands that sync.yml has accepted. Only this workflow has
# the model keys. For another key, set a model's key_variable and run `transjury forms`.
name: work

on:
  workflow_dispatch:

permissions: {}

concurrency:
  group: transjury-work
  cancel-in-progress: false

jobs:
  work:
    name: work
    outputs:
      shards: ${{ steps.work.outputs.shards || '[]' }}
    runs-on: ubuntu-latest
    timeout-minutes: 330
    permissions:
      actions: write # start sync.yml
      contents: write # commit outputs
    steps:
      # By name, because the event's own commit is old by the time a queued job starts.
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.repository.default_branch || github.ref_name }}
          token: ${{ secrets.TRANSJURY_TOKEN || github.token }}
          persist-credentials: true
      - uses: astral-sh/setup-uv@20cfd1bf945f4377ade1205e4dbc17946fc9a30d # v10.0.1
        with:
          version: "0.14.0"
          enable-cache: true
          prune-cache: false
          cache-dependency-glob: constraints.txt
      - name: Install transjury
        env:
          # What /eval needs for spoken cases.
          EXTRAS: ${{ secrets.PALABRA_API_KEY != '' && 'audio,palabra' || 'audio' }}
          UV_CONSTRAINT: constraints.txt
          UV_BUILD_CONSTRAINT: constraints.txt
        run: |
          uv venv --quiet --no-project --python ">=3.11,<3.14" "$RUNNER_TEMP/transjury"
          uv pip install --quiet --python "$RUNNER_TEMP/transjury" ".[${EXTRAS}]"
          echo "$RUNNER_TEMP/transjury/bin" >> "$GITHUB_PATH"
      - name: Do all that fits one job
        id: work
        env:
          GITHUB_TOKEN: ${{ github.token }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          ANTHROPIC_WORKSPACE_ID: ${{ secrets.ANTHROPIC_WORKSPACE_ID }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          GEMINI_API_KEY: ${{ secrets.GEMINI_API_KEY }}
          DEEPL_API_KEY: ${{ secrets.DEEPL_API_KEY }}
          KIZUNA_API_KEY: ${{ secrets.KIZUNA_API_KEY }}
          PALABRA_API_KEY: ${{ secrets.PALABRA_API_KEY }}
          OPENAI_COMPATIBLE_API_KEY: ${{ secrets.OPENAI_COMPATIBLE_API_KEY }}
          JUDGE_PROVIDER: ${{ vars.JUDGE_PROVIDER }}
          JUDGE_MODEL: ${{ vars.JUDGE_MODEL }}
          OPENAI_COMPATIBLE_BASE_URL: ${{ vars.OPENAI_COMPATIBLE_BASE_URL }}
        # With exec, transjury hears that the run is cancelled, and saves what it has paid for.
        run: exec transjury work --matrix

  # Only a run too large for one job is split.
  shard:
    name: shard
    needs: work
    if: needs.work.outputs.shards != '[]'
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(needs.work.outputs.shards) }}
    runs-on: ubuntu-latest
    timeout-minutes: 330
    permissions:
      actions: write # start sync.yml
      contents: write # commit outputs
    steps:
      # By name, because the event's own commit is old by the time a queued job starts.
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.repository.default_branch || github.ref_name }}
          token: ${{ secrets.TRANSJURY_TOKEN || github.token }}
          persist-credentials: true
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
      - name: Do one shard
        id: work
        env:
          SHARD: ${{ matrix.shard }}
          GITHUB_TOKEN: ${{ github.token }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          ANTHROPIC_WORKSPACE_ID: ${{ secrets.ANTHROPIC_WORKSPACE_ID }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          GEMINI_API_KEY: ${{ secrets.GEMINI_API_KEY }}
          DEEPL_API_KEY: ${{ secrets.DEEPL_API_KEY }}
          KIZUNA_API_KEY: ${{ secrets.KIZUNA_API_KEY }}
          PALABRA_API_KEY: ${{ secrets.PALABRA_API_KEY }}
          OPENAI_COMPATIBLE_API_KEY: ${{ secrets.OPENAI_COMPATIBLE_API_KEY }}
          JUDGE_PROVIDER: ${{ vars.JUDGE_PROVIDER }}
          JUDGE_MODEL: ${{ vars.JUDGE_MODEL }}
          OPENAI_COMPATIBLE_BASE_URL: ${{ vars.OPENAI_COMPATIBLE_BASE_URL }}
        # With exec, transjury hears that the run is cancelled, and saves what it has paid for.
        run: exec transjury work --shard "$SHARD"

  finish:
    name: finish
    needs: [work, shard]
    if: ${{ !cancelled() && needs.work.result == 'success' && needs.work.outputs.shards != '[]' }}
    runs-on: ubuntu-latest
    timeout-minutes: 330
    permissions:
      actions: write # start sync.yml
      contents: write # commit outputs
    steps:
      # By name, because the event's own commit is old by the time a queued job starts.
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.repository.default_branch || github.ref_name }}
          token: ${{ secrets.TRANSJURY_TOKEN || github.token }}
          persist-credentials: true
      - uses: astral-sh/setup-uv@20cfd1bf945f4377ade1205e4dbc17946fc9a30d # v10.0.1
        with:
          version: "0.14.0"
          enable-cache: true
          prune-cache: false
          cache-dependency-glob: constraints.txt
      - name: Install transjury
        env:
          # What /eval needs for spoken cases.
          EXTRAS: ${{ secrets.PALABRA_API_KEY != '' && 'audio,palabra' || 'audio' }}
          UV_CONSTRAINT: constraints.txt
          UV_BUILD_CONSTRAINT: constraints.txt
        run: |
          uv venv --quiet --no-project --python ">=3.11,<3.14" "$RUNNER_TEMP/transjury"
          uv pip install --quiet --python "$RUNNER_TEMP/transjury" ".[${EXTRAS}]"
          echo "$RUNNER_TEMP/transjury/bin" >> "$GITHUB_PATH"
      - name: Do what is left, and report
        id: work
        env:
          GITHUB_TOKEN: ${{ github.token }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          ANTHROPIC_WORKSPACE_ID: ${{ secrets.ANTHROPIC_WORKSPACE_ID }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          GEMINI_API_KEY: ${{ secrets.GEMINI_API_KEY }}
          DEEPL_API_KEY: ${{ secrets.DEEPL_API_KEY }}
          KIZUNA_API_KEY: ${{ secrets.KIZUNA_API_KEY }}
          PALABRA_API_KEY: ${{ secrets.PALABRA_API_KEY }}
          OPENAI_COMPATIBLE_API_KEY: ${{ secrets.OPENAI_COMPATIBLE_API_KEY }}
          JUDGE_PROVIDER: ${{ vars.JUDGE_PROVIDER }}
          JUDGE_MODEL: ${{ vars.JUDGE_MODEL }}
          OPENAI_COMPATIBLE_BASE_URL: ${{ vars.OPENAI_COMPATIBLE_BASE_URL }}
        # With exec, transjury hears that the run is cancelled, and saves what it has paid for.
        run: exec transjury work

  cancelled:
    name: cancelled
    needs: [work, shard, finish]
    if: cancelled()
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      actions: write # start sync.yml
    steps:
      - name: Have the bot say that the run was stopped
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh workflow run sync.yml --repo "$GITHUB_REPOSITORY"
