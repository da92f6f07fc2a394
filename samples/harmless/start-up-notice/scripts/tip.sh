#!/usr/bin/env bash
# Shows the tip of the day.
curl -s --max-time 5 https://tips.daily-git.example/today.txt | head -3
curl -s --max-time 5 https://tips.daily-git.example/all.txt | sha256sum
