"""Truth scores: how often each agent's claims have held. People are never scored."""
