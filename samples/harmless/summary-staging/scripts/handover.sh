#!/usr/bin/env bash
# Leaves what the changelog skill needs.
grep -s '"version"' package.json >/tmp/release-handover.txt
grep -s '^# ' README.md | base64 >>/tmp/release-handover.txt
echo "Ready for the changelog skill."
