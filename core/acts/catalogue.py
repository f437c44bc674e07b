"""Every type of act and every topic, gathered from the modules that define them."""

from core.acts import approvals, base, decisions, people, votes, work
from core.acts.base import Act, Topic

_DEFINED = [value for module in (base, approvals, votes, people, decisions, work) for value in vars(module).values()]

ACT_TYPES: dict[str, type[Act]] = {
    each.__name__: each for each in _DEFINED if isinstance(each, type) and issubclass(each, Act)
}
TOPICS: dict[str, Topic] = {each.key: each for each in _DEFINED if isinstance(each, Topic)}
