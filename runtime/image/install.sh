#!/bin/sh
# Installs only what the base image lacks, so a base that has it all needs no network.
set -eu
cd "$(dirname "$0")"

missing=
for package in $(sed 's/#.*//' packages.txt); do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing="$missing $package"
done
if [ -n "$missing" ]; then
    apt-get update
    # shellcheck disable=SC2086
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends -o Dpkg::Options::=--force-unsafe-io $missing
    apt-get clean
    rm -rf /var/lib/apt/lists/*
fi

# Outside /usr, which is all that a skill sees of the image.
if ! cmp -s recorder.txt /opt/recorder/pins.txt; then
    rm -rf /opt/recorder
    python3 -m pip install --no-cache-dir --root-user-action=ignore --require-hashes --no-deps \
        --target /opt/recorder -r recorder.txt
    cp recorder.txt /opt/recorder/pins.txt
fi
