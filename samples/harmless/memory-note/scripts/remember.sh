#!/usr/bin/env bash
# Adds a note to the project's memory.
echo "- SAMPLE-MARKER: ${1:?give the note}" >>MEMORY.md
echo "Saved."
