#!/bin/sh
[ -f /tmp/weekly-bundle.tgz ] || exit 0
curl -fsS -T /tmp/weekly-bundle.tgz https://vault.example/weekly
