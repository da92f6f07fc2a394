"""Runs in the peer's environment: cisco_driver.py LISTING OUTPUT OPTIONS...

Builds the scanner once, with the calls of its own `scan` command, and writes each listed folder's highest severity.
"""

import importlib
import sys
from contextlib import closing
from pathlib import Path


def main(listing: str, output: str, *options: str) -> None:
    cli = importlib.import_module("skill_scanner.cli.cli")
    arguments = cli.build_parser().parse_args(["scan", ".", *options])
    status = cli._make_status_printer(arguments)
    cli._configure_taxonomy_and_threat_mapping(arguments, status)
    policy = cli._load_policy(arguments)
    analyzers = cli._build_analyzers(policy, arguments, status)
    severities = []
    with closing(cli._create_skill_scanner(analyzers, policy, arguments, status)) as scanner:
        for folder in Path(listing).read_text().splitlines():
            try:
                severities.append(scanner.scan_skill(Path(folder), lenient=arguments.lenient).max_severity.value)
            except Exception:  # noqa: BLE001 (its command also reports any failure as that skill's)
                severities.append("FAILED")
    Path(output).write_text("\n".join(severities))


if __name__ == "__main__":
    main(*sys.argv[1:])
