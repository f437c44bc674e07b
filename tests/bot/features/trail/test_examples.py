import re
import shlex
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[4] / "docs"


@pytest.mark.parametrize("page", ["trail.md", "backup.md"])
def test_the_pages_examples_run(site, page):
    site.sql("UPDATE channels SET name = 'eng' WHERE id = 1")
    blocks = re.findall(r"```sh\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)
    lines = "".join(blocks).replace("FINDING_ID", site.finding_id()).splitlines()

    for line in lines:
        command, _, file = line.partition("#")[0].partition(">")
        result = site.run(*shlex.split(command)[1:])
        assert result.exit_code == 0, (line, result.output)
        if file:
            Path(file.strip()).write_text(result.stdout)

    assert result.stdout.startswith(("VALID", "INTACT"))
