name: Nightly fuzzing

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read
  security-events: write
  actions: read # In a private repository, upload-sarif cannot look up its own run without it.

# Of two runs at once, only one's corpus would be carried on.
concurrency: nightly-${{ github.ref }}

jobs:
  fuzz:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      options: --init # Nothing else in the container reaps orphaned processes.
    # Longer than the steps' limits together, so that a hang leaves time to save and report.
    timeout-minutes: 210
    steps:
      # The image has no git. The workspace is another user's, and checkout trusts it only for its own step.
      - name: Install git
        timeout-minutes: 10
        run: |
          apt-get update -qq
          apt-get install -y -qq --no-install-recommends git ca-certificates
          git config --global --add safe.directory "$GITHUB_WORKSPACE"

      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - name: Build
        id: build
        timeout-minutes: 45
        run: ./dev build

      # A cache cannot be rewritten, so each attempt restores the newest and saves under a new key.
      - name: Restore the corpus
        id: corpus
        uses: actions/cache/restore@v5
        with:
          path: build/corpus
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: corpus-

      # Kept for one version of the profile: a live run stops at an entry that names a command which is gone.
      - name: Restore the live corpus
        id: live-corpus
        uses: actions/cache/restore@v5
        with:
          path: build/live-corpus
          key: live-${{ hashFiles('harness/profiles/reference.toml') }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: live-${{ hashFiles('harness/profiles/reference.toml') }}-

      - name: Fuzz in process
        timeout-minutes: 110
        run: ./dev nightly 10m "$GITHUB_RUN_NUMBER"

      # The profile goes by its path, so that alerts point at a file of the repository.
      - name: Fuzz over sockets
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        timeout-minutes: 15
        run: >-
          ./dev run fuzz --live --profile harness/profiles/reference.toml --time 10m --seed "$GITHUB_RUN_NUMBER"
          --corpus build/live-corpus --out reports/out/live

      # A pipeline that can no longer find anything would otherwise stay green.
      - name: Find the canary
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        timeout-minutes: 15
        run: ./dev canary

      - name: Save the corpus
        if: ${{ always() && steps.corpus.outcome == 'success' }}
        uses: actions/cache/save@v5
        with:
          path: build/corpus
          key: ${{ steps.corpus.outputs.cache-primary-key }}

      - name: Save the live corpus
        if: ${{ always() && steps.live-corpus.outcome == 'success' }}
        uses: actions/cache/save@v5
        with:
          path: build/live-corpus
          key: ${{ steps.live-corpus.outputs.cache-primary-key }}

      - name: Upload the reports
        if: ${{ always() && steps.build.outcome == 'success' }}
        uses: actions/upload-artifact@v7
        with:
          name: reports-${{ github.run_attempt }}
          path: reports/out

      - name: Summarise
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: |
          for report in reports/out/*/report.md; do
            [ -f "$report" ] || continue
            printf '\n# %s\n\n' "$(basename "$(dirname "$report")")"
            cat "$report"
          done >>"$GITHUB_STEP_SUMMARY"

      # Code scanning takes one run for each tool and category, so each target of ./dev nightly needs a step.
      - name: Send the findings of match
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: reports/out/match/report.sarif
          category: foulplay-match

      - name: Send the findings of envelope
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: reports/out/envelope/report.sarif
          category: foulplay-envelope

      - name: Send the findings of frames
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: reports/out/frames/report.sarif
          category: foulplay-frames

      - name: Send the findings of binary
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: reports/out/binary/report.sarif
          category: foulplay-binary

      - name: Send the findings of readers
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: reports/out/readers/report.sarif
          category: foulplay-readers

      - name: Send the findings of live
        if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: reports/out/live/report.sarif
          category: foulplay-live
