"""The app's manifest, and the link that hands it to Slack."""

from pathlib import Path
from urllib.parse import quote

# A wheel carries a copy of the checkout's file.
_PLACES = (Path(__file__).with_name("manifest.yaml"), Path(__file__).parents[2] / "deploy" / "slack-manifest.yaml")


def manifest() -> str:
    lines = next(filter(Path.is_file, _PLACES)).read_text("utf-8").splitlines()
    return "\n".join(line for line in lines if not line.startswith("#"))


def creation_link() -> str:
    """It opens "Create New App" with the manifest filled in."""
    return f"https://api.slack.com/apps?new_app=1&manifest_yaml={quote(manifest(), safe='')}"
