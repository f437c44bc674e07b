"""The hashes that make a log tamper-evident. They are stored and signed, so none of this may ever change."""
