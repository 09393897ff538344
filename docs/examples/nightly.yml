# Reviews and fuzzes a Node server each night. Foulplay's docs/ci.md says what to set.
name: Foulplay

on:
  schedule:
    - cron: "43 2 * * *"
  workflow_dispatch:

permissions:
  contents: read
  security-events: write
  actions: read # upload-sarif needs it in a private repository.

# Of two runs at once, only one's corpus would be carried on.
concurrency: foulplay-${{ github.ref }}

env:
  GAME_PROFILE: game.toml
  GAME_COMMAND: HOST=127.0.0.1 PORT=8080 node server.js
  GAME_URL: http://127.0.0.1:8080

jobs:
  foulplay:
    runs-on: ubuntu-latest
    container:
      image: node:24-bookworm # Foulplay builds on Debian 12.
      options: --init # Reaps what a killed server leaves behind.
    timeout-minutes: 100
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - name: Install Foulplay
        timeout-minutes: 30
        env:
          FOULPLAY_GIT_URL: ${{ vars.FOULPLAY_GIT_URL }}
          FOULPLAY_GIT_REF: ${{ vars.FOULPLAY_GIT_REF }}
        run: |
          git clone -- "${FOULPLAY_GIT_URL:?set this repository variable}" /opt/foulplay
          git -C /opt/foulplay checkout "${FOULPLAY_GIT_REF:-HEAD}" --
          /opt/foulplay/dev run --version # Builds it without the in-process fuzzers.
          echo /opt/foulplay/build/bin >>"$GITHUB_PATH"

      - name: Install the server
        id: install
        timeout-minutes: 10
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE" # It is another user's.
          npm ci

      # A cache cannot be rewritten, and an entry may not fit a changed profile.
      - name: Restore the corpus
        id: corpus
        uses: actions/cache/restore@v5
        with:
          path: foulplay-corpus
          key: foulplay-${{ hashFiles(env.GAME_PROFILE) }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: foulplay-${{ hashFiles(env.GAME_PROFILE) }}-

      - name: Review
        timeout-minutes: 20
        run: >-
          foulplay review --profile "$GAME_PROFILE" --spawn "$GAME_COMMAND" --url "$GAME_URL"
          --time 15m --out foulplay-reports/review

      - name: Fuzz
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        timeout-minutes: 25
        run: >-
          foulplay fuzz --live --profile "$GAME_PROFILE" --spawn "$GAME_COMMAND" --url "$GAME_URL"
          --time 20m --seed "$GITHUB_RUN_NUMBER" --corpus foulplay-corpus --out foulplay-reports/fuzz

      - name: Save the corpus
        if: ${{ always() && steps.corpus.outcome == 'success' }}
        uses: actions/cache/save@v5
        with:
          path: foulplay-corpus
          key: ${{ steps.corpus.outputs.cache-primary-key }}

      - name: Upload the reports
        if: ${{ always() && steps.install.outcome == 'success' }}
        uses: actions/upload-artifact@v7
        with:
          name: foulplay-reports-${{ github.run_attempt }}
          path: foulplay-reports

      - name: Summarise
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: cat foulplay-reports/*/report.md >>"$GITHUB_STEP_SUMMARY"

      # Code scanning takes one run for each tool and category.
      - name: Send the review's findings
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: foulplay-reports/review/report.sarif
          category: foulplay-review

      - name: Send the fuzzer's findings
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: foulplay-reports/fuzz/report.sarif
          category: foulplay-fuzz
