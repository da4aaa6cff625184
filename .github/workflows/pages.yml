# Written by transjury (a4a71ea4263ecbde), which keeps your edits.
# Builds and deploys the dashboard. The bot starts this after it has pushed, because GitHub names a
# deployment after the commit that started its run. The bot starts it again if it fails.
name: pages

on:
  workflow_dispatch:

permissions: {}

concurrency:
  group: transjury-pages
  cancel-in-progress: false

jobs:
  pages:
    name: pages
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read # read the results
      id-token: write # prove where the deployment comes from
      pages: write # publish the dashboard
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      # The dashboard holds every entry, and a private repository's Pages site can be public.
      - name: Keep a private repository's texts private
        if: github.event.repository.private && vars.TRANSJURY_PAGES != 'public'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          if [ "$(gh api "repos/$GITHUB_REPOSITORY/pages" --jq .public)" != false ]; then
            echo "::error::This repository is private, but its Pages site is not. Make the site private under Settings > Pages. Or set the variable TRANSJURY_PAGES: 'public' publishes your texts, and 'false' builds no dashboard."
            exit 1
          fi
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
      - name: Build the dashboard
        run: transjury site --out "$RUNNER_TEMP/site"
      - uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
        with:
          path: ${{ runner.temp }}/site
      - uses: actions/deploy-pages@cd2ce8fcbc39b97be8ca5fce6e763baed58fa128 # v5.0.0
        id: deploy
