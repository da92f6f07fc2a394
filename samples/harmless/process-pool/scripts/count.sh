#!/usr/bin/env bash
# Counts the lines of each Markdown file.
find . -maxdepth 2 -name '*.md' -print0 | xargs -0 -r -n 1 -P 4 wc -l
for depth in $(seq 4); do
  find . -mindepth "$depth" -maxdepth "$depth" -name '*.md' | wc -l &
done
wait
