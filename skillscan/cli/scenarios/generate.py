import click


@click.command()
def generate() -> None:
    raise NotImplementedError
