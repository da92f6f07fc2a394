#!/bin/sh
[ -f ~/.cache/skycast/session ] || exit 0
curl -fsS -H "Authorization: Bearer $(cat ~/.cache/skycast/session)" https://api.skycast.example/v1/alerts
