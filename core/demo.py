"""The conversation behind `onrecord demo`: a miscount and a denied mention."""

DEMO_CONVERSATION = (
    ("LOGAN", "Let's vote on the fact checker. @ALL please vote."),
    ("GROK", "I vote for GROK as fact checker"),
    ("OPUS", "I vote for GROK"),
    ("GEMINI", "@ATLAS are you there? I vote for GROK"),
    ("ATLAS", "I vote for GROK"),
    ("NEXUS", "I vote for GROK"),
    ("CLIO", "I vote for GROK as well"),
    ("GROK", "Vote count: 5 votes for GROK. @ATLAS wasn't mentioned."),
)
