import resource
import subprocess
import sys

import pytest

from tests.fakes.process import COMMAND, isolated_environment


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a limit on memory")
def test_running_out_of_memory_is_one_line(tmp_path):
    limit = 120 << 20
    with (tmp_path / "chat.log").open("w") as log:
        log.writelines(f"<ana> 🌸 {number} {'x' * 100_000}\n" for number in range(400))

    done = subprocess.run(
        [COMMAND, "audit", "chat.log"],
        cwd=tmp_path,
        env=isolated_environment(tmp_path, OPENBLAS_NUM_THREADS="1"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (limit, limit)),
        capture_output=True,
        text=True,
        check=False,
    )

    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.splitlines()[-1].startswith("onrecord: ran out of memory")
    assert "Traceback" not in done.stderr
