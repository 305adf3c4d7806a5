# Publishes a release when a tag such as v1.2.0 is pushed, and a pre-release for one such as v1.2.0-rc1.
# CONTRIBUTING.md says what the repository needs for it.
name: Release

on:
  push:
    tags: ["v*"]

permissions: {}

env:
  IS_PRERELEASE: ${{ contains(github.ref_name, '-') }}

jobs:
  archives:
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # Go reads the version from the tags.
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: make dist
      - name: Publish the archives
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes --prerelease="$IS_PRERELEASE"

  image:
    needs: archives
    runs-on: ubuntu-latest
    permissions:
      contents: read
      packages: write
    env:
      IMAGE: ${{ vars.IMAGE }}
    steps:
      - uses: actions/checkout@v4
      - uses: docker/setup-qemu-action@v3
      - uses: docker/setup-buildx-action@v3
      - name: Sign in to the registry
        env:
          REGISTRY_USER: ${{ vars.REGISTRY_USER || github.actor }}
          REGISTRY_PASSWORD: ${{ secrets.REGISTRY_PASSWORD || github.token }}
        run: |
          : "${IMAGE:?Set the repository variable IMAGE to REGISTRY/OWNER/kith.}"
          docker login "${IMAGE%%/*}" --username "$REGISTRY_USER" --password-stdin <<<"$REGISTRY_PASSWORD"
      - name: Publish the image
        run: |
          tags=(--tag "$IMAGE:$GITHUB_REF_NAME")
          [[ $IS_PRERELEASE == true ]] || tags+=(--tag "$IMAGE:latest")
          docker buildx build --push --platform linux/amd64,linux/arm64 --build-arg "VERSION=$GITHUB_REF_NAME" "${tags[@]}" .
