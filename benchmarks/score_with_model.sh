#!/bin/sh
# Run a scoring script with the model reader switched on: score_with_model.sh SCRIPT ARGUMENTS...
# The script runs "$ONRECORD audit FILE" with the key blanked, so this file also stands in for that command.
set -eu
bin="$(cd "$(dirname "$0")/.." && pwd)/.venv/bin"
if [ "${1:-}" = audit ]; then
    ANTHROPIC_API_KEY="$SCORING_KEY" exec "$bin/onrecord" "$@" --read-with-model
fi
SCORING_KEY="${ANTHROPIC_API_KEY:-}" ONRECORD="sh '$0'" exec "$bin/python" "$@"
