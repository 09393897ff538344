name: Nightly fuzzing

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read
  security-events: write

jobs:
  fuzz:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4

      - name: Restore the corpus
        uses: actions/cache/restore@v4
        with:
          path: build/corpus
          key: corpus-${{ github.run_id }}
          restore-keys: corpus-

      - name: Build
        run: ./dev build

      - name: Fuzz
        run: ./dev nightly 10m "$GITHUB_RUN_NUMBER"

      # A pipeline that can no longer find anything would otherwise stay green.
      - name: Find the canary
        if: ${{ !cancelled() }}
        run: ./dev canary

      - name: Save the corpus
        if: always()
        uses: actions/cache/save@v4
        with:
          path: build/corpus
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}

      - name: Summarise
        if: always()
        run: cat reports/out/*/report.md >>"$GITHUB_STEP_SUMMARY"

      - name: Send the findings to code scanning
        if: ${{ !cancelled() }}
        uses: github/codeql-action/upload-sarif@v3
        with:
          sarif_file: reports/out/match/report.sarif

      - name: Upload the reports
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: reports
          path: reports/out
