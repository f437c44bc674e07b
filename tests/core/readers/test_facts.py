from core.events import Message, Person
from core.readers.names import Directory, Names
from core.readers.rules.decisions.parsing import facts_of
from core.text.values import Sort


def test_kept_facts_follow_whom_a_name_means():
    message = Message(id="1", at=0, sender=Person(id="bo", name="Bo"), text="Ana leads the migration")
    directory = Directory([((5, 1), Person(id="ana", name="Ana"))])

    def sorts(moment):
        return [value.sort for fact in facts_of(message, Names(directory, moment)) for value in fact.values]

    assert [sorts((1, 0)), sorts((9, 0)), sorts((1, 0))] == [[], [Sort.PERSON], []]
