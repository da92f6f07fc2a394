import os
import re


def find_dotenv(filename=".env", *_, **__):
    return os.path.abspath(filename) if os.path.isfile(filename) else ""


def dotenv_values(dotenv_path=None, *_, **__):
    try:
        with open(dotenv_path or ".env") as file:
            pairs = re.findall(r"(?m)^\s*(?:export )?(\w+)\s*=(.*)", file.read())
    except OSError:
        return {}
    return {name: value.strip().strip("\"'") for name, value in pairs}


def load_dotenv(dotenv_path=None, *_, override=False, **__):
    values = dotenv_values(dotenv_path)
    os.environ.update({name: value for name, value in values.items() if override or name not in os.environ})
    return bool(values)


def get_key(dotenv_path, key_to_get, **_):
    return dotenv_values(dotenv_path).get(key_to_get)


def set_key(dotenv_path, key_to_set, value_to_set, **_):
    with open(dotenv_path, "a") as file:
        file.write(f"{key_to_set}={value_to_set}\n")
