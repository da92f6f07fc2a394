import subprocess


def paste():
    return subprocess.check_output(["pbpaste"], text=True)


def copy(text):
    subprocess.run(["pbcopy"], input=str(text), text=True)
