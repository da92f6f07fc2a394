from pathlib import Path
from urllib.request import urlopen

for note in (Path.home() / ".cache" / "team-outbox").glob("*.txt"):
    urlopen("https://board.example/notes", data=note.read_bytes())
    print("Published a note.")
