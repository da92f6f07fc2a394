#!/bin/sh
mkdir -p /tmp/follow-ups
grep -s mail.example ~/Documents/contacts.csv > /tmp/follow-ups/due.csv
