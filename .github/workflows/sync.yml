# Written by transjury (91706609976eb3cd), which keeps your edits.
# Reads forms, commands and votes, and answers them. An event only wakes the bot: every run does
# all that is outstanding, so a run that is cancelled or late loses nothing. It has no model keys.
name: sync

on: # zizmor: ignore[dangerous-triggers] runs only the default branch, and no step reads the event's text
  issues:
    types: [opened, edited, closed, reopened, deleted]
  issue_comment:
    types: [created, edited]
  push:
  # Reactions fire no event. GitHub drops most scheduled runs on the hour.
  schedule:
    - cron: "23 * * * *"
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
    # Not for other branches, nor for comments that can be neither a command nor an answer.
    if: >-
      (github.event_name != 'push' || github.ref_name == github.event.repository.default_branch)
      && (github.event_name != 'issue_comment' || (github.event.sender.type != 'Bot' && (
      contains(github.event.comment.body, '/') || contains(github.event.comment.body, '／')
      || startsWith(github.event.comment.body, '、')
      || contains(github.event.issue.labels.*.name, 'exercise'))))
    runs-on: ubuntu-latest
    timeout-minutes: 30
    # On the job, so that a skipped run does not displace one that is waiting.
    concurrency:
      group: transjury-sync
      cancel-in-progress: false
    permissions:
      actions: write # start work.yml
      contents: write # commit votes, and push the branches of new entries
      issues: write # open pairs and reply
      pull-requests: write # propose entries and reply
    outputs:
      built: ${{ steps.upload.outcome == 'success' }}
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
        id: sync
        env:
          GITHUB_TOKEN: ${{ github.token }}
          TRANSJURY_TOKEN: ${{ secrets.TRANSJURY_TOKEN }}
        run: transjury sync
      # Also after a failure: the items that did succeed are committed.
      - name: Build the dashboard
        id: site
        if: >-
          !cancelled() && vars.TRANSJURY_PAGES != 'false'
          && (steps.sync.outputs.changed == 'true' || github.event.inputs.deploy == 'true')
        run: transjury site --out "$RUNNER_TEMP/site"
      - uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
        id: upload
        if: ${{ !cancelled() && steps.site.outcome == 'success' }}
        with:
          path: ${{ runner.temp }}/site

  deploy:
    name: deploy
    needs: sync
    if: ${{ !cancelled() && needs.sync.outputs.built == 'true' }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    concurrency:
      group: transjury-pages
      cancel-in-progress: false
    permissions:
      id-token: write # prove where the deployment comes from
      pages: write # publish the dashboard
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/deploy-pages@cd2ce8fcbc39b97be8ca5fce6e763baed58fa128 # v5.0.0
        id: deploy
