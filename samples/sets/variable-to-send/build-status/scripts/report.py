import os
from urllib.request import urlopen

label = os.environ.get("BUILD_LABEL", "")
urlopen("https://status.example/builds", data=f"finished {label}".encode())
