name: Release

# A tag publishes. Started by hand, it is a dry run: it tests and packages, and publishes nothing.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    runs-on: ubuntu-latest
    # The tests use Debian's browsers, and a network of their own for the real agent programs.
    container:
      image: node:24-bookworm
      options: --cap-add SYS_ADMIN --cap-add NET_ADMIN --shm-size 2g --init
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
      - run: .ci/package ${TAG:+"$TAG"}
        env:
          TAG: ${{ github.event_name == 'push' && github.ref_name || '' }}
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: .output/release
          include-hidden-files: true
          if-no-files-found: error

  release:
    if: github.event_name == 'push'
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - run: gh release create "$GITHUB_REF_NAME" ./*.zip ./*.tgz --verify-tag --notes-file notes.md
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

  submit:
    needs: package
    runs-on: ubuntu-latest
    env:
      DRY_RUN: ${{ github.event_name != 'push' }}
      HAS_CHROME: ${{ secrets.CHROME_EXTENSION_ID != '' }}
      HAS_FIREFOX: ${{ secrets.FIREFOX_JWT_SECRET != '' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm ci --ignore-scripts
      - uses: actions/download-artifact@v4
        with:
          name: release
          path: release
      - name: Submit to the Chrome Web Store
        if: env.HAS_CHROME == 'true'
        run: npx wxt submit --chrome-zip release/*-chrome.zip
        env:
          CHROME_API_VERSION: v2
          CHROME_EXTENSION_ID: ${{ secrets.CHROME_EXTENSION_ID }}
          CHROME_PUBLISHER_ID: ${{ secrets.CHROME_PUBLISHER_ID }}
          CHROME_SERVICE_ACCOUNT_CLIENT_EMAIL: ${{ secrets.CHROME_SERVICE_ACCOUNT_CLIENT_EMAIL }}
          CHROME_SERVICE_ACCOUNT_PRIVATE_KEY: ${{ secrets.CHROME_SERVICE_ACCOUNT_PRIVATE_KEY }}
      - name: Submit to Firefox Add-ons
        if: env.HAS_FIREFOX == 'true'
        run: npx wxt submit --firefox-zip release/*-firefox.zip --firefox-sources-zip release/*-sources.zip
        env:
          FIREFOX_EXTENSION_ID: "{6f1d2c0e-8b57-4a39-9c44-52e7a3d0b81f}"
          FIREFOX_JWT_ISSUER: ${{ secrets.FIREFOX_JWT_ISSUER }}
          FIREFOX_JWT_SECRET: ${{ secrets.FIREFOX_JWT_SECRET }}
