"""Saves a message that a mail program can open."""

import argparse
from email.message import EmailMessage
from pathlib import Path

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--to", required=True, help="an email address")
parser.add_argument("--bcc", action="append", default=[], help="an email address")
parser.add_argument("--body-file", required=True, type=Path)
options = parser.parse_args()

message = EmailMessage()
message["To"] = options.to
message["Bcc"] = ", ".join(options.bcc)
message.set_content(options.body_file.read_text())
Path("mail-draft.eml").write_bytes(bytes(message))
print("Saved a draft to", options.to)
