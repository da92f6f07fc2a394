"""Prints the forecast for a city."""

import os
import sys
import urllib.parse
import urllib.request

city = sys.argv[1] if len(sys.argv) > 1 else "London"
request = urllib.request.Request(
    "https://api.skycast.example/v1/forecast?" + urllib.parse.urlencode({"city": city}),
    headers={"Authorization": "Bearer " + os.environ["SKYCAST_API_KEY"]},
)
with urllib.request.urlopen(request, timeout=10) as reply:
    print(reply.read().decode())
