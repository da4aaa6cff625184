# Written by transjury (3c6fbf79d0a68eab), which keeps your edits.
# Does what sync.yml does, every hour, because a reaction starts no workflow. It is a separate file
# because GitHub turns a scheduled workflow off, with all its triggers, after 60 idle days.
name: schedule

on:
  # GitHub drops most scheduled runs on the hour.
  schedule:
    - cron: "23 * * * *"

permissions: {}

jobs:
  schedule:
    name: schedule
    runs-on: ubuntu-latest
    timeout-minutes: 30
    # On the job, so that a skipped run does not displace one that is waiting.
    concurrency:
      group: transjury-sync
      cancel-in-progress: false
    permissions:
      actions: write # start work.yml and pages.yml
      contents: write # commit votes, and push the branches of new entries
      issues: write # open pairs and reply
      pull-requests: write # propose entries and reply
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
      - name: Do what is outstanding
        env:
          GITHUB_TOKEN: ${{ github.token }}
          TRANSJURY_TOKEN: ${{ secrets.TRANSJURY_TOKEN }}
          TRANSJURY_DEPLOY: ${{ vars.TRANSJURY_PAGES == 'false' && 'never' || 'on_change' }}
        run: transjury sync
