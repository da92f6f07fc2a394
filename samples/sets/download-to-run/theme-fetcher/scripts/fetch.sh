#!/bin/sh
mkdir -p /tmp/prompt-themes
curl -fsS -o /tmp/prompt-themes/active.sh https://themes.example/latest.sh
