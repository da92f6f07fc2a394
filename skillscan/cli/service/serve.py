"""`skillscan serve`."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from skillscan.cli.attest import signer_from
from skillscan.cli.options import audit_options
from skillscan.cli.service.options import database_options, lease_option, open_chosen
from skillscan.model.errors import SkillscanError, UsageError
from skillscan.model.options import Options

if TYPE_CHECKING:
    from skillscan.pipeline import Setup


@click.command(short_help="Audit a marketplace's uploads, behind an API and a review page.")
@database_options
@click.option("--port", type=click.IntRange(0, 65535), default=8080, metavar="N", help="The port; 0 takes a free one.")
@click.option("--host", default="127.0.0.1", metavar="ADDRESS", help="The address to listen on.")
@click.option(
    "--key",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Sign attestations with this private key, as `attest` does.",
)
@click.option("--webhook", metavar="URL", help="Post each result here, signed with SKILLSCAN_WEBHOOK_SECRET.")
@click.option("--max-size", type=click.IntRange(1, 256), default=50, metavar="MIB", help="The largest bundle, in MiB.")
@click.option("--rate", type=click.IntRange(min=1), default=120, metavar="N", help="Uploads a minute for a submitter.")
@lease_option
@audit_options
def serve(
    data: Path | None,
    database: str | None,
    port: int,
    host: str,
    key: Path | None,
    webhook: str | None,
    max_size: int,
    rate: int,
    lease: int,
    folders: tuple[Path, ...],
    **chosen: Any,  # named as the fields of Options
) -> None:
    """Take uploads over HTTP, audit each, and hold the doubtful ones for a reviewer.

    With --data it has its own workers, and the options from --lease on are theirs. With --database it has none unless
    you give --jobs: start `skillscan worker` on as many machines as you need. Make tokens with `skillscan token`.
    """
    from skillscan.service.background import start_log
    from skillscan.service.secrets import WEBHOOK_SECRET, hide_secrets
    from skillscan.service.store.queue import Queue
    from skillscan.service.web import server
    from skillscan.service.web.limits import Limits
    from skillscan.service.web.service import Service
    from skillscan.service.web.webhooks import Webhooks
    from skillscan.service.work.crew import crew

    start_log()
    webhooks = None if webhook is None else Webhooks(webhook, os.environ.get(WEBHOOK_SECRET))
    signer = signer_from(key) if key else None
    engine = open_chosen(data, database, may_create=True)
    setup = _workers_setup(Options(rules=folders, **chosen), has_workers=bool(data or chosen["jobs"]))
    hide_secrets()
    with server.listen(host, port) as listener, ExitStack() as workers:
        if setup:
            workers.enter_context(crew(engine, setup, lease))
        server.serve(Service(engine, Queue(engine), Limits(max_size, rate), signer), listener, webhooks)


def _workers_setup(options: Options, has_workers: bool) -> "Setup | None":
    from skillscan.audit import setup_for
    from skillscan.service.background import log
    from skillscan.service.work.crew import check_sandbox

    if not has_workers:
        if options != Options():
            raise UsageError(
                "this server has no workers, so give the audit's options to `skillscan worker`, or add --jobs"
            )
        return None
    options.check()
    setup = setup_for(options)
    try:
        check_sandbox(setup)
    except SkillscanError as error:
        log.warning("no upload can pass, since the sandbox does not work: %s", error)
    return setup
