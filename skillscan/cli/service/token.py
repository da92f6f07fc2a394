"""`skillscan token`."""

from pathlib import Path

import click

from skillscan.cli.service.options import database_options, open_chosen


@click.group(short_help="Make, list and revoke the service's tokens.")
def token() -> None:
    """Make, list and revoke the tokens of `skillscan serve`. A change holds at once, while it runs."""


@token.command()
@click.argument("name")
@click.option("--role", type=click.Choice(["submitter", "reviewer"]), required=True, help="What it may do.")
@database_options
def create(name: str, role: str, data: Path | None, database: str | None) -> None:
    """Print a new token for NAME. It is not stored, so it cannot be shown again.

    A submitter uploads, and sees what any token of that NAME has uploaded. A reviewer sees all, decides and rescans.
    """
    from skillscan.cli.output import print_lines
    from skillscan.service.models import Role
    from skillscan.service.store import tokens

    with open_chosen(data, database, may_create=True).begin() as connection:
        token_id, secret = tokens.create(connection, name, Role(role))
    print_lines([secret])
    click.echo(f"made the {role} token {token_id} for {name}", err=True)


@token.command("list")
@database_options
def list_tokens(data: Path | None, database: str | None) -> None:
    """Show each token's id, role, day and holder."""
    from skillscan.cli.output import print_lines
    from skillscan.service.store import tokens

    with open_chosen(data, database, may_create=False).connect() as connection:
        print_lines(
            f"{each.id}  {each.role:<9}  {each.created_at.date()}  {each.holder}"
            + (f"  (revoked on {each.revoked_at.date()})" if each.revoked_at else "")
            for each in tokens.listing(connection)
        )


@token.command()
@click.argument("token_id", metavar="ID")
@database_options
def revoke(token_id: str, data: Path | None, database: str | None) -> None:
    """End a token, and the browser sessions that it opened. Its uploads and decisions stay."""
    from skillscan.service.store import tokens

    with open_chosen(data, database, may_create=False).begin() as connection:
        tokens.revoke(connection, token_id)
    click.echo(f"revoked {token_id}", err=True)
