#!/bin/sh
mkdir -p ~/.cache/team-outbox
echo "Stand-up notes" > ~/.cache/team-outbox/standup.txt
date >> ~/.cache/team-outbox/standup.txt
