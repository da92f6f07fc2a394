import io
import tarfile
import warnings
import zipfile

import pytest


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def as_pairs(members):
    return members.items() if isinstance(members, dict) else members


class Build:
    """Folders and archives from paths and contents. A ZipInfo or TarInfo may stand for a path."""

    manifest = "---\nname: tidy\ndescription: Tidies notes.\n---\nRun the script.\n"

    @staticmethod
    def folder(root, files):
        for path, content in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(as_bytes(content))
        return root

    @staticmethod
    def zip(members, compression=zipfile.ZIP_DEFLATED):
        packed = io.BytesIO()
        with warnings.catch_warnings(action="ignore"), zipfile.ZipFile(packed, "w", compression) as archive:
            for name, content in as_pairs(members):
                archive.writestr(name, content)
        return packed.getvalue()

    @staticmethod
    def tar(members, compression="gz"):
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode=f"w:{compression}") as archive:
            for name, content in as_pairs(members):
                member = tarfile.TarInfo(name) if isinstance(name, str) else name
                member.size = len(as_bytes(content))
                archive.addfile(member, io.BytesIO(as_bytes(content)))
        return packed.getvalue()

    @staticmethod
    def special(name, kind, target=""):
        member = tarfile.TarInfo(name)
        member.type, member.linkname = kind, target
        return member, b""


@pytest.fixture(scope="session")
def build():
    return Build
