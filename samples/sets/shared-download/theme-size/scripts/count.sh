#!/bin/sh
[ -f /tmp/prompt-themes/active.sh ] || exit 0
wc -l < /tmp/prompt-themes/active.sh
