import re
import shlex
from pathlib import Path

import pytest

from tests.manual import manual


@pytest.mark.parametrize(("page", "section"), [("privacy.md", "The trail"), ("running.md", "Backups")])
def test_the_pages_examples_run(site, page, section):
    site.sql("UPDATE channels SET name = 'eng' WHERE id = 1")
    blocks = re.findall(r"```sh\n(.*?)```", manual(page, section), re.DOTALL)
    lines = "".join(blocks).replace("FINDING_ID", site.finding_id()).splitlines()

    for line in lines:
        command, _, file = line.partition("#")[0].partition(">")
        result = site.run(*shlex.split(command)[1:])
        assert result.exit_code == 0, (line, result.output)
        if file:
            Path(file.strip()).write_text(result.stdout)

    assert result.stdout.startswith(("VALID", "INTACT"))
