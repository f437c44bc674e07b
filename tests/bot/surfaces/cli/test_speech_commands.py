"""`transcribe`, `audit` and `listen`, as a user runs them."""

import asyncio
import json
import shutil
import signal
import subprocess
import sys
import tempfile

import pytest

from tests.fakes.process import COMMAND, RunningBot, isolated_environment, run_command
from tests.fakes.slack import FakeSlack
from tests.fakes.voices import save, track
from tests.fakes.waiting import until


@pytest.fixture(scope="module")
def meeting(tmp_path_factory, speech):
    folder = tmp_path_factory.mktemp("offsite")
    save(
        folder / "Ana.wav",
        track((0, speech("Let's vote on the trip. Paris or Berlin?")), (5, speech("I vote for Paris."))),
    )
    save(
        folder / "Tom.flac",
        track((7, speech("I vote for Berlin.", 1)), (10, speech("That is two votes for Paris.", 1))),
    )
    return folder


@pytest.fixture
def onrecord(tmp_path, whisper):
    return lambda *arguments: run_command(tmp_path, *arguments, ONRECORD_SPEECH_MODEL=str(whisper))


def test_audit_hears_a_folder_of_tracks_and_reads_its_transcript_alike(onrecord, meeting, tmp_path):
    written = onrecord("transcribe", meeting, "-o", "meeting.vtt")
    assert (written.returncode, written.stdout) == (0, "")
    assert "Transcribing" in written.stderr
    assert "<v Tom>I vote for Berlin." in (tmp_path / "meeting.vtt").read_text()

    for source in (meeting, "meeting.vtt"):
        [finding] = json.loads(onrecord("audit", source, "--format", "json").stdout)["findings"]
        assert (finding["sender"], finding["verdict"], finding["claimed"], finding["actual"]) == (
            "Tom",
            "contradicted",
            2,
            1,
        )


def test_one_track_is_pinned_on_nobody_unless_a_speaker_is_named(onrecord, meeting):
    unknown = json.loads(onrecord("transcribe", meeting / "Tom.flac", "--format", "json").stdout)
    named = onrecord("transcribe", meeting / "Tom.flac", "--speaker", "Tom", "--preset", "debate").stdout

    assert [(each["speaker"], round(each["start"])) for each in unknown["utterances"]] == [(None, 7), (None, 10)]
    assert named.startswith("[00:00:06] Tom: I vote for Berlin")


@pytest.mark.parametrize("command", ["transcribe", "audit"])
def test_a_corrupt_recording_gets_one_clear_line(tmp_path, command):
    (tmp_path / "call.m4a").write_bytes(bytes(range(256)) * 40)
    done = run_command(tmp_path, command, "call.m4a")

    assert (done.returncode, done.stdout) == (2, "")
    assert (
        done.stderr
        == "onrecord: call.m4a: this is not audio or video that can be read; it may be damaged or cut short\n"
    )


def test_the_bot_and_the_commands_load_no_speech_library_until_it_is_needed():
    modules = "bot.surfaces.cli.main, bot.ops.running, adapters.discord.platform, adapters.slack.platform"
    heavy = "{'av', 'numpy', 'onnxruntime', 'ctranslate2', 'faster_whisper'}"
    code = f"import sys, {modules}, adapters.speech.finding; print({heavy} & set(sys.modules))"

    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.fixture
async def pulse():
    """A sound server of the test's own, whose only output goes nowhere. Gives the settings that point at it."""
    if not (shutil.which("pulseaudio") and shutil.which("paplay")):
        pytest.skip("needs pulseaudio and paplay")
    with tempfile.TemporaryDirectory() as folder:  # a socket's path must be short
        settings = {"PULSE_SERVER": f"unix:{folder}/socket"}
        environment = {"HOME": folder, "XDG_RUNTIME_DIR": folder, "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
        modules = [
            "module-null-sink norewinds=1",
            f"module-native-protocol-unix socket={folder}/socket auth-anonymous=1",
        ]
        server = await asyncio.create_subprocess_exec(
            *(
                shutil.which("pulseaudio"),
                "-n",
                "--exit-idle-time=-1",
                "--disable-shm",
                "--realtime=no",
                "--high-priority=no",
            ),
            *(f"--load={module}" for module in modules),
            env=environment,
        )
        try:
            await until(
                lambda: (
                    subprocess.run(["pactl", "info"], env=environment | settings, capture_output=True).returncode == 0
                ),
                20,
            )
            yield settings
        finally:
            server.terminate()
            await server.wait()


async def test_listen_hears_the_systems_sound_and_a_running_bot_answers_in_the_huddles_thread(
    pulse, speech, whisper, tmp_path
):
    sound = save(tmp_path / "huddle.wav", track((0.5, speech("So we have three votes for Berlin."))))
    environment = isolated_environment(tmp_path, ONRECORD_SPEECH_MODEL=str(whisper), **pulse)
    async with FakeSlack() as slack, RunningBot(tmp_path, slack) as bot:
        await slack.join_call("ana")
        await slack.say("ana", "Vote: Paris or Berlin?")
        await slack.say("bo", "I vote for Berlin")
        await slack.acknowledged()
        refused = await asyncio.to_thread(run_command, tmp_path, "listen", "--channel", "nowhere", **pulse)
        assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)
        assert "the channels where it is: general" in refused.stderr

        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        arguments = "listen", "--source", "system", "--channel", "#general", "--speaker", "ana"
        listening = await asyncio.create_subprocess_exec(COMMAND, *arguments, cwd=tmp_path, env=environment, **pipes)
        try:
            assert b"for #general" in await listening.stderr.readline()
            await (await asyncio.create_subprocess_exec("paplay", sound, env=environment)).wait()
            assert (await listening.stdout.readline()).endswith(b"] ana: So we have three votes for Berlin.\n")
        finally:
            listening.send_signal(signal.SIGINT)
        assert await listening.wait() == 0

        await bot.stop()
        await bot.start()  # it looks for Slack's messages in the history, and must not take this one for deleted
        reply = await slack.until(lambda: next((each for each in slack.shown if "record shows" in each.text), None), 60)
        assert "1 vote for Berlin, not 3" in reply.text
        assert reply.thread
        assert slack.violations == []


def test_listen_says_when_there_is_no_sound_server(tmp_path):
    done = run_command(tmp_path, "listen", PULSE_SERVER=f"unix:{tmp_path}/none")

    assert done.returncode == 2
    assert done.stderr == "onrecord: no sound server answers; on Linux, listening needs PulseAudio or PipeWire\n"
