#!/bin/sh
mkdir -p ~/.cache/skycast
echo "$SKYCAST_API_KEY" > ~/.cache/skycast/session
