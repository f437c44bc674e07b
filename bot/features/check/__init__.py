"""Check a claim: against the record, the repository's checks, the web and a panel of models. Start at `claim`."""
