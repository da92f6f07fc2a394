import shutil

import pytest
from click.testing import CliRunner

from benchmarks.service.__main__ import main
from tests.support import SAMPLES, write_file


@pytest.mark.heavy
def test_a_small_run_accounts_for_every_upload(tmp_path):
    for folder, sample in (("a", "harmful/credential-upload"), ("b", "harmful/runtime-assembled")):
        shutil.copytree(SAMPLES / sample, tmp_path / folder)
    write_file(
        tmp_path / "labels.tsv", "path\tlabel\tsource\tpart\na\tmalicious\tours\tstudy\nb\tmalicious\tours\tstudy\n"
    )

    result = CliRunner().invoke(main, [str(tmp_path), "--uploads=2", "--no-postgresql"], catch_exceptions=False)
    (row,) = (line for line in result.output.splitlines() if line.startswith("| SQLite |"))
    assert result.exit_code == 0 and row.endswith("% | 0 | 0 | 0 |")

    refused = CliRunner().invoke(main, [str(tmp_path), "--uploads=1", "--full"])
    assert refused.exit_code == 2 and "only 0 such skills" in refused.output  # neither may be run
