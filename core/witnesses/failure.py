"""A check that did not run. It is never a verdict on the claim."""


class NotCheckedError(Exception):
    """The message is the reason, as a sentence that users may read."""


class UnusableAnswerError(NotCheckedError):
    """The model refused, or answered out of form. Asking again would cost as much and end the same way."""


class MeetingBudgetError(NotCheckedError):
    """One meeting's budget is spent. Calls for anything else may go on."""
