import pytest

from adapters.files import limits
from adapters.files.reading import read_paths
from core.errors import InputError

PICTURE = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param(lambda: " \n", "the file is empty", id="empty"),
        pytest.param(lambda: PICTURE, "not a text file", id="picture"),
        pytest.param(lambda: b"PK\x03\x04 cut short", "this ZIP is damaged", id="zip"),
        pytest.param(lambda: "[" * 100_000, "nested over the limit of 100", id="very deep"),
        pytest.param(lambda: '[{"a":' + "[" * 101 + "]" * 101 + "}]", "nested over the limit of 100", id="deep"),
        pytest.param(lambda: '["' + "x" * (limits.LONGEST_RECORD + 9), "over the limit of 16 MB", id="record"),
        pytest.param(lambda: "<ana> " + "x" * limits.LONGEST_RECORD, "over the limit of 16 MB", id="line"),
        pytest.param(lambda: "ana: hi " + "x" * (limits.LONGEST_MESSAGE + 1), "1,000,000 characters", id="message"),
    ],
)
def test_refusals(files, content, cause):
    with pytest.raises(InputError, match=cause):
        files.read(content())


def test_a_file_over_the_limit_is_refused_unread(files, monkeypatch):
    monkeypatch.setattr(limits, "LARGEST_INPUT", 4)

    with pytest.raises(InputError, match="export less at once"):
        files.read("ana: hello")


def test_a_zip_that_expands_too_far_is_refused(files):
    with pytest.raises(InputError, match="over the limit of 200"):
        files.open(files.zip({"chat.txt": b" " * (limits.EXPANSION_COUNTS_FROM + 1)}))


def test_a_refusal_is_one_plain_line_whatever_a_file_is_called(files):
    with pytest.raises(InputError, match="cut short") as refusal:
        files.open(files.zip({"a\n\x1b[2J.json": "["}))

    assert str(refusal.value).isprintable()


def test_a_workbook_is_told_apart_from_an_export(files):
    with pytest.raises(InputError, match="save it as CSV"):
        files.open(files.zip({"[Content_Types].xml": "<Types/>"}, "chat.xlsx"))


def test_another_alphabet_needs_its_encoding_named(files):
    content = "Анна: привет всем, начинаем\nБорис: добрый день\n".encode("cp1251")
    with pytest.raises(InputError, match="--encoding"):
        files.read(content)

    assert files.read(content, encoding="cp1251").said[1] == ("Борис", "добрый день")


def test_other_files_in_a_folder_are_counted(files):
    for name, content in {
        "a.txt": "ana: hi",
        "b.png": PICTURE,
        "c.json": {"x": 1},
        "d.yml": "key: value",
        ".git/e": "bo: hi",
    }.items():
        files.write(content, f"logs/{name}")
    files.zip({"more.txt": "cy: hello"}, "logs/more.zip")

    read = files.open(files.folder / "logs")

    assert (read.said, read.skipped) == ([("ana", "hi"), ("cy", "hello")], {"a file that holds no conversation": 3})


def test_a_folder_without_a_conversation_is_refused(files):
    with pytest.raises(InputError, match="no conversation was found"):
        files.open(files.write(PICTURE, "photos/a.png").parent)


def test_progress_climbs_to_the_size_of_the_input(files):
    path = files.write("<ana> hello\n" * 20_000)
    heard = []

    read_paths([path], progress=lambda done, total: heard.append((done, total)))

    assert heard == sorted(heard)
    assert heard[0][0] < heard[-1][0] == heard[-1][1] == path.stat().st_size


@pytest.mark.parametrize("offset", range(4))
def test_an_encoding_is_told_from_a_sample_that_may_end_inside_a_character(files, monkeypatch, offset):
    monkeypatch.setattr("adapters.files.source._SAMPLE_SIZE", 40 + offset)

    assert files.read("Ana: ok 👍👍👍 así é 👍👍👍👍👍👍👍👍").said == [("Ana", "ok 👍👍👍 así é 👍👍👍👍👍👍👍👍")]


def test_an_accent_past_the_sample_is_refused_and_not_guessed(files, monkeypatch):
    monkeypatch.setattr("adapters.files.source._SAMPLE_SIZE", 8)

    with pytest.raises(InputError, match=r"not all of it is .* --encoding"):
        files.read("Ana: hello there\nJosé: hola\n".encode("cp1252"))


@pytest.mark.parametrize("content", ["{\\rtf1\\ansi\nAna: hello\\par\nBo: hi there\\par}", "%PDF-1.4\nTitle: hello\n"])
def test_rtf_and_pdf_are_refused_by_name_and_passed_over_in_a_folder(files, content):
    with pytest.raises(InputError, match="save it as plain text"):
        files.read(content, "notes.txt")
    files.write("ana: hi", "chat.txt")

    assert files.open(files.folder).said == [("ana", "hi")]
