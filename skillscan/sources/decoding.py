"""Bytes to text. Whatever the encoding is taken to be, no ASCII that a shell would see is lost."""

import codecs
import re

_WIDE_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CODE_PAGES = ["cp1252", "cp1251", "cp1253", "cp1255", "cp1256", "cp874", "gb18030", "big5", "cp932", "cp949"]
_SAMPLE_BYTES = 16 * 1024
_HIGH_RUN = re.compile(r"[\x80-\xff]+")
_HIGH_WORD = re.compile(rb"[\x80-\xff]{3}")
_ASCII_RUN = re.compile(rb"(?:[\t\n\r -~]{2,}+\0*+)++")  # in wide text, ASCII characters are never neighbours
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1a\x1c-\x1f\ufffd\ue000-\uf8ff]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def decode(content: bytes, *, cr_ends_line: bool = True) -> str:
    """Text with no BOM, NUL or lone surrogate, in which every line ends in a line feed."""
    encoding = wide_encoding(content)
    text = _decode_wide(content, encoding) if encoding else _decode_narrow(content)
    # Shells drop NULs, so one in the middle of a word must not hide it.
    text = text.replace("\0", "").lstrip("\ufeff")
    if "\r" in text:
        text = text.replace("\r\n", "\n")
        text = text.replace("\r", "\n" if cr_ends_line or "\n" not in text else "\ufffd")
    return text if not text or text.endswith("\n") else text + "\n"


def wide_encoding(content: bytes) -> str | None:
    """The codec, if this is text in UTF-16 or UTF-32."""
    sample = content[:4096]
    encoding = next((name for mark, name in _WIDE_MARKS if sample.startswith(mark)), None)
    if b"\0" not in sample:
        # Wide text without a space or a line end is rare; a false mark before a plain script is the likelier.
        if encoding is None or _plain_runs(sample):
            return None
    elif encoding is None:
        little, big = sample[1::2].count(0), sample[0::2].count(0)
        if max(little, big) < max(2, 4 * min(little, big), len(sample) // 50) or len(sample) < 2 * _plain_size(sample):
            return None
        encoding = "utf-16-le" if little > big else "utf-16-be"
        if not any(gap in sample.decode(encoding, "replace") for gap in " \n"):
            return None
    text = sample.decode(encoding, "replace")
    return encoding if len(_CONTROL.findall(text)) + text.count("\0") <= 1 + len(text) // 50 else None


def without_surrogates(text: str) -> str:
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _decode_wide(content: bytes, encoding: str) -> str:
    # Plain ASCII among wide text would decode to ideographs, yet a shell would run it.
    return "\n".join([content.decode(encoding, "replace"), *_plain_runs(content)])


def _plain_runs(content: bytes) -> list[str]:
    runs = (match[0].replace(b"\0", b"") for match in _ASCII_RUN.finditer(content))
    return [run.decode() for run in runs if len(run) >= 16 and (b" " in run or b"/" in run)]


def _plain_size(content: bytes) -> int:
    return sum(map(len, _plain_runs(content)))


def _decode_narrow(content: bytes) -> str:
    try:
        return content.decode()
    except UnicodeDecodeError:
        content = content.removeprefix(codecs.BOM_UTF8)
    text = content.decode(errors="replace")
    invalid = text.count("\ufffd")
    valid = len(text) - len(text.encode("ascii", "ignore")) - invalid
    if valid >= invalid:
        return text
    code_page = _guess_code_page(content)
    if code_page == "cp1252":
        return content.decode(code_page, "replace")

    def decode_run(run: re.Match[str]) -> str:
        # A double-byte character may end in an ASCII byte. It is borrowed here, and also stays where it is.
        decoded = content[run.start() : run.end() + 1].decode(code_page, "replace")
        return "".join(character for character in decoded if not character.isascii())

    return _HIGH_RUN.sub(decode_run, content.decode("latin-1"))


def _guess_code_page(content: bytes) -> str:
    first = _HIGH_WORD.search(content)
    if first is None:
        return "cp1252"  # scattered accents or a stray byte
    from charset_normalizer import from_bytes

    start = content.rfind(b"\n", 0, first.start()) + 1
    lines = content[start : start + _SAMPLE_BYTES].splitlines()
    sample = b"\n".join(line for line in lines[:-1] or lines if not line.isascii())
    best = from_bytes(sample, cp_isolation=_CODE_PAGES, preemptive_behaviour=False).best()
    return best.encoding if best else "cp1252"
