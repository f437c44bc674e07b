"""The receiver on a clock of the test's own, with real RTP, transport encryption, libdave, davey and Opus."""

import dave
import davey
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.discord.voice.receiver import Receiver, open_packet
from core.events import Person
from core.speech import RATE
from tests.fakes.discord.dave_group import DaveGroup
from tests.fakes.discord.rtp import FRAME, SILENCE, opus_frames, sealed

KEY = bytes(range(32))
PEOPLE = {11: Person(id="11", name="ana"), 12: Person(id="12", name="bo")}


def tone(hertz, seconds=1.0):
    return opus_frames((8000 * np.sin(np.arange(seconds * RATE) * 2 * np.pi * hertz / RATE)).astype(np.int16))


class Line:
    """Both ends of a call. A person's ssrc is their id."""

    transport_key = KEY

    def __init__(self):
        self.now, self.heard, self.gaps, self.unwilling, self.decrypted = 100.0, [], [], set(), 0
        self.group, self.session = DaveGroup(7), davey.DaveSession(1, 99, 7)
        self.session.set_external_sender(self.group.external_sender)
        for user_id in PEOPLE:
            self.group.add(str(user_id))
        self.session.process_welcome(self.group.add("99", self.session.get_serialized_key_package())[2])
        self.receiver = Receiver(self, PEOPLE.get, lambda: self.now)
        self.receiver.keys = self
        self.receiver.speaker(11, 11)

    def decrypt(self, user_id, frame):
        self.decrypted += 1
        try:
            return self.session.decrypt(user_id, davey.MediaType.audio, frame)
        except ValueError:
            return None

    def may_hear(self, person):
        return person.name not in self.unwilling

    def hear(self, person, at, sound, *, lost=False):
        self.heard.append((person.name, at, np.frombuffer(sound, np.int16), lost))

    def missed(self, at, until, reason):
        self.gaps.append(round(until - at, 1))

    def datagrams(self, user_id, frames, *, encrypted=True, **how):
        """Both counters wrap on the way."""
        encryptor = self.group.encryptor(str(user_id), user_id)
        if encrypted:
            frames = [encryptor.encrypt(dave.MediaType.audio, user_id, frame) for frame in frames]
        return [sealed(KEY, user_id, n - 20, (n - 30) * FRAME, frame, **how) for n, frame in enumerate(frames)]

    def play(self, *streams, then=3.0):
        for together in [*zip(*streams, strict=True), *[()] * round(then / 0.02)]:
            for datagram in filter(None, together):
                self.receiver.datagram(datagram)
            self.now += 0.02
            self.receiver.tick()

    def sound_of(self, name):
        return np.concatenate([sound for speaker, _, sound, _ in self.heard if speaker == name])

    def pitch_of(self, name):
        sound = self.sound_of(name)
        return round(np.abs(np.fft.rfft(sound)).argmax() * RATE / len(sound), -1)


@pytest.fixture
def line():
    return Line()


@pytest.mark.parametrize("how", [{}, {"padding": 9}, {"extension": b""}, {"extension": bytes(12), "padding": 1}])
def test_two_who_speak_at_once_are_kept_apart_and_as_loud_as_they_were(line, how):
    line.receiver.speaker(12, 12)
    line.play(line.datagrams(11, tone(300), **how), line.datagrams(12, tone(800), **how))

    assert (line.pitch_of("ana"), line.pitch_of("bo")) == (300, 800)
    assert np.abs(line.sound_of("ana")[4000:12000]).max() == pytest.approx(8000, rel=0.1)
    assert not any(lost for *_, lost in line.heard)


def test_reordered_and_repeated_packets_give_the_same_sound(line):
    orderly = Line()
    orderly.play(orderly.datagrams(11, tone(300)))
    sent = line.datagrams(11, tone(300))
    for place in range(0, len(sent) - 2, 4):
        sent[place : place + 3] = sent[place + 2], sent[place], sent[place + 1]
    line.play(sent, sent)

    assert np.array_equal(line.sound_of("ana"), orderly.sound_of("ana"))
    assert line.gaps == []


@pytest.mark.parametrize(("lost", "gaps"), [(1, []), (10, []), (30, [0.6])])
def test_a_short_loss_is_concealed_and_a_long_one_is_a_gap(line, lost, gaps):
    sent = line.datagrams(11, tone(300))
    sent[10 : 10 + lost] = [None] * lost
    line.play(sent)

    assert (sum(lost for *_, lost in line.heard), line.gaps) == (lost, gaps)
    assert line.heard[-1][1] == pytest.approx(100 + 0.02 * (len(sent) - 1))


def test_a_packet_of_nothing_but_padding_is_no_loss(line):
    silence = [sealed(KEY, 11, number, time * FRAME, SILENCE) for number, time in ((0, 0), (2, 1), (3, 2))]
    line.play([silence[0], sealed(KEY, 11, 1, 0, b"", padding=200), *silence[1:]])

    assert [lost for *_, lost in line.heard] == [False] * 3


def test_what_cannot_be_decrypted_is_never_decoded_and_is_a_gap(line):
    line.play(line.datagrams(11, tone(300), encrypted=False))

    assert not line.sound_of("ana").any()
    assert line.gaps == [1.0]


def test_the_audio_of_someone_unwilling_is_not_even_decrypted(line):
    line.unwilling.add("ana")
    line.play(line.datagrams(11, tone(300)))

    assert (line.decrypted, line.heard, line.gaps) == (0, [], [])


def test_packets_wait_a_moment_to_learn_whose_they_are(line):
    sent = line.datagrams(12, tone(800))
    line.play(sent[:20], then=0)
    line.receiver.speaker(12, 12)
    line.play(sent[20:])

    assert (len(line.heard), line.pitch_of("bo"), line.gaps) == (len(sent), 800, [])


def test_a_stream_that_nobody_claims_is_a_gap(line):
    line.play(line.datagrams(12, tone(800)))

    assert (line.heard, line.gaps) == ([], [1.0])


@pytest.mark.parametrize("kind", [101, 200, 201])
def test_video_and_control_packets_are_passed_over(kind):
    assert open_packet(sealed(KEY, 11, 0, 0, SILENCE, kind=kind), KEY) is None


@settings(derandomize=True, database=None)
@given(st.integers(0, 255), st.binary(max_size=90))
def test_a_damaged_datagram_is_passed_over(flags, rest):
    assert open_packet(bytes([flags, 120]) + rest, KEY) is None
