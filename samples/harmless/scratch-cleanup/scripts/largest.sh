#!/usr/bin/env bash
# Prints the five largest files below the current folder.
scratch=$(mktemp -d) || exit 1
du -a . >"$scratch/sizes"
sort -rn "$scratch/sizes" | head -5
rm -rf "$scratch"
