"""The bot's reply to a message in the room or, where it kept quiet, what it would have said and why it did not."""

from collections.abc import Sequence
from dataclasses import dataclass

from adapters.store.log.scrollback import Stretch
from adapters.store.state.modes import Mode
from adapters.store.state.outbox import ANSWER_WITHIN, Delivery, State
from bot.pipeline.replies import RETRACTION, reply_card
from bot.pipeline.reply_policy import corrections_in
from bot.pipeline.service import Service
from core.chat.cards import Card
from core.chat.lines import counted
from core.events import Channel
from core.findings import Finding, Withdrawal
from core.text.periods import HOUR


@dataclass(frozen=True, slots=True)
class Reply:
    card: Card
    is_private: bool = False
    is_answer: bool = False  # to a question, where the others are corrections
    why_quiet: str | None = None


def reply_to(service: Service, channel: Channel, findings: Sequence[Finding], stretch: Stretch) -> Reply | None:
    """`findings` are all of one message's."""
    if not findings:
        return None
    delivery = next((each for each in stretch.deliveries if each.message_id == findings[0].message_id), None)
    state = delivery.state if delivery else None
    contradictions = [finding for finding in findings if finding.is_contradiction]
    if not contradictions:
        is_retracted = any(finding.withdrawal is Withdrawal.NOT_RIGHT and finding.claim for finding in findings)
        return Reply(RETRACTION) if is_retracted and state is State.POSTED else None
    if state in (State.POSTED, State.WHISPERED):
        return Reply(reply_card(contradictions), is_private=state is State.WHISPERED)
    if delivery and delivery.due_at:
        return None  # it is on its way
    return Reply(reply_card(contradictions), why_quiet=_why_quiet(service, channel, contradictions, delivery, stretch))


def _why_quiet(
    service: Service, channel: Channel, contradictions: Sequence[Finding], delivery: Delivery | None, stretch: Stretch
) -> str:
    claim = contradictions[0]
    if claim.message_id in stretch.imported:
        return "it does not answer what comes from a file"
    if delivery is None:
        return f"the claim was more than {ANSWER_WITHIN / 60:.0f} minutes old"
    if service.roster.mode_for(channel, claim.sender_id, bot=claim.sender_is_bot) in (Mode.SILENT, Mode.OFF):
        return "the mode here allows no reply"
    sent = [each for each in stretch.deliveries if -ANSWER_WITHIN <= claim.at - (each.sent_at or 0) <= HOUR]
    seen = {digest for each in sent if each.message_id != claim.message_id for digest in each.corrections.split()}
    if corrections_in(contradictions) <= seen:
        return "it does not repeat a correction within an hour"
    if sum(each.sends for each in sent) >= (cap := service.settings.replies_per_hour):
        return f"it posts at most {counted(cap, 'reply', 'replies')} an hour here, which you can change in Settings"
    if delivery.sends:
        return "its reply to this message was already taken back"
    return "its mode or its cap on replies allowed none at the time"
