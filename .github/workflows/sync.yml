# Written by transjury (1f1bb1dad28327bd), which keeps your edits.
# Reads forms, commands and votes, and answers them. An event only wakes the bot: every run does
# all that is outstanding, so a run that is cancelled or late loses nothing. It has no model keys.
name: sync

on: # zizmor: ignore[dangerous-triggers] runs only the default branch, and no step reads the event's text
  issues:
    types: [opened, edited, closed, reopened, deleted]
  issue_comment:
    types: [created, edited, deleted]
  push:
  workflow_dispatch:
    inputs:
      deploy:
        description: Deploy the dashboard even if nothing changed
        type: boolean
        default: false

permissions: {}

jobs:
  sync:
    name: sync
    # Not for other branches, nor for comments that can be neither a command, a ballot nor an answer.
    if: >-
      (github.event_name != 'push' || github.ref_name == github.event.repository.default_branch)
      && (github.event_name != 'issue_comment' || (github.event.sender.type != 'Bot' && (
      contains(github.event.comment.body, '/') || contains(github.event.comment.body, '／')
      || startsWith(github.event.comment.body, '、')
      || contains(github.event.comment.body, 'ballot1')
      || contains(github.event.issue.labels.*.name, 'exercise'))))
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
          TRANSJURY_DEPLOY: ${{ vars.TRANSJURY_PAGES == 'false' && 'never' || github.event.inputs.deploy == 'true' && 'now' || 'on_change' }}
        run: transjury sync
