import click


@click.command()
def flows() -> None:
    raise NotImplementedError
