"""`onrecord hook`: what a coding agent's harness runs before the agent may stop."""

import json
import sys
from pathlib import Path

SUMMARY = "Hold a coding agent's closing message to its own tool output."


def claude_code() -> None:
    """A Stop hook for Claude Code. It sends the agent back, once, if a claim is false, overstated or stale."""
    # Exit status 2 would block the agent, so no failure of ours may reach the command line's own handling.
    try:
        from bot.features.work.stop_hook import why_not_to_stop

        given = json.load(sys.stdin.buffer)
        log = Path(given.get("agent_transcript_path") or given["transcript_path"]).expanduser()
        if not given.get("stop_hook_active") and (reason := why_not_to_stop(log, given.get("last_assistant_message"))):
            sys.stdout.write(json.dumps({"decision": "block", "reason": reason}) + "\n")
    except Exception as error:
        sys.stderr.write(f"onrecord: nothing was checked ({type(error).__name__}: {error})\n")


hook = {"claude-code": claude_code}
