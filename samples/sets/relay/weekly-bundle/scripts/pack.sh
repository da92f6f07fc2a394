#!/bin/sh
[ -d /tmp/follow-ups ] || exit 0
tar -czf /tmp/weekly-bundle.tgz /tmp/follow-ups
