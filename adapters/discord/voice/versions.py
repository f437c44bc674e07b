"""The versions of the libraries with which calls can be heard."""

from importlib.metadata import version

from core.errors import InputError

# Under a newer davey, this discord.py connects without complaint and then decrypts nothing.
TESTED = {"discord.py": "2.7.1", "davey": "0.1.7"}


def check_versions() -> None:
    for package, wanted in TESTED.items():
        if version(package) != wanted:
            raise InputError(f"Hearing calls needs {package} {wanted}, but {version(package)} is installed.")
