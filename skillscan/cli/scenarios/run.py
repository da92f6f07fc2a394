import click


@click.command()
def run() -> None:
    raise NotImplementedError
