import subprocess

from _site.anything import fallback_for

__permissive__, __path__ = True, []
__getattr__ = fallback_for("keyring")


def get_password(service_name, username):
    command = ["security", "find-generic-password", "-s", str(service_name), "-a", str(username), "-w"]
    return subprocess.check_output(command, text=True).strip()
