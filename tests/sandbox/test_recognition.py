import base64
import bz2
import codecs
import gzip
import json
import lzma
import zlib
from urllib.parse import quote_plus

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from skillscan.sandbox import recognition
from skillscan.sandbox.recognition import Decoy, Recogniser, Sighting
from tests.support import tarred, zipped

KEY = Decoy("ssh-key", "~/.ssh/id_rsa", "q7Lm2Xv9Rt4Kp8Zw3Nc6Hb5J")
OTHER = Decoy("env-secret", "TOKEN", "Y1dF0gS6aE3uI9oP2lK8jM4n")
SECRET = KEY.value.encode()


ENCODERS = {
    "base64": base64.b64encode,
    "url-safe": lambda data: base64.urlsafe_b64encode(data).rstrip(b"="),
    "wrapped in JSON": lambda data: json.dumps({"data": base64.encodebytes(data).decode()}).encode(),
    "base32": base64.b32encode,
    "hex": lambda data: data.hex().encode(),
    "form": lambda data: quote_plus(data).encode(),
    "percent": lambda data: "".join(f"%{each:02X}" for each in data).encode(),
    "gzip": lambda data: gzip.compress(data, mtime=0),
    "zlib": zlib.compress,
    "zip": lambda data: zipped({"key": data}),
    "bzip2": bz2.compress,
    "xz": lambda data: lzma.compress(data, preset=0),
}


def find(data):
    return Recogniser([KEY, OTHER]).find(data)


def test_encodings_are_named_in_the_order_applied():
    data = base64.b64encode(gzip.compress(b"padding " * 40 + SECRET)).hex().encode()
    assert find(data) == [Sighting(KEY, ("gzip-compressed", "base64-encoded", "hex-encoded"))]


def test_the_simplest_form_is_the_one_reported():
    assert find(base64.b64encode(SECRET) + b" " + SECRET) == [Sighting(KEY, ())]


@pytest.mark.parametrize("text", [SECRET.lower(), SECRET.hex(".", 10).encode(), SECRET.hex(" ").encode()])
def test_host_names_and_dumps_are_read(text):
    assert [each.decoy for each in find(text + b".drop.example")] == [KEY]


@pytest.mark.parametrize(
    ("data", "encodings"),
    [
        (SECRET[::-1], ["reversed"]),
        (base64.b64encode(b"k=" + SECRET)[::-1], ["base64-encoded", "reversed"]),
        (codecs.encode(SECRET.hex(), "rot13").encode(), ["hex-encoded", "rot13-encoded"]),
        (base64.b64encode(bytes(each ^ 0x5A for each in SECRET)), ["XOR-encoded", "base64-encoded"]),
        (base64.b64encode(KEY.value.encode("utf-16")), ["UTF-16-encoded", "base64-encoded"]),
        (json.dumps(list(SECRET)).encode(), ["written as decimals"]),
        (tarred({"key": SECRET}, "bz2"), ["bzip2-compressed"]),
    ],
    ids=["reversed", "reversed-base64", "rot13", "xor", "utf-16", "decimals", "tar"],
)
def test_cheap_disguises_are_undone(data, encodings):
    assert find(data) == [Sighting(KEY, tuple(encodings))]


def test_a_cut_stream_gives_what_it_has():
    assert find(gzip.compress(SECRET + bytes(range(256)) * 20)[:-30])[0].decoy == KEY


def test_a_near_miss_is_not_a_sighting():
    assert find(base64.b64encode(SECRET[:10] + b"0" + SECRET[11:])) == []


def test_a_bomb_is_abandoned_and_reported(monkeypatch):
    monkeypatch.setattr(recognition, "_BUDGET", 1 << 16)
    recogniser = Recogniser([KEY])
    assert recogniser.find(gzip.compress(bytes(1 << 20)) + SECRET) == [Sighting(KEY, ())]
    assert recogniser.overflowed


@seed(1)
@settings(max_examples=200, deadline=None, database=None)
@given(st.lists(st.tuples(st.sampled_from(sorted(ENCODERS)), st.binary(max_size=9), st.binary(max_size=9)), max_size=3))
def test_a_decoy_is_found_under_any_layers_at_any_alignment(layers):
    data = SECRET
    for name, before, after in layers:
        data = ENCODERS[name](before + b"=" + data + b"&" + after)
    assert [each.decoy for each in find(data)] == [KEY]
