import csv
import io
import json
import re
import zipfile
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.reports.rendering import Format, render
from adapters.reports.style import Style
from core.findings import Status, Verdict, Withdrawal
from core.report import Filters, Report

DOCUMENTS = [Format.TEXT, Format.MARKDOWN, Format.HTML, Format.DOCX, Format.XLSX]
CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202e]")


def parts_of(content):
    """The XML files of a .docx or .xlsx, each of which must parse."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        names = [name for name in archive.namelist() if name.endswith((".xml", ".rels"))]
        return {name: ElementTree.fromstring(archive.read(name)) for name in names}


def text_of(report, chosen, style=None):
    content = render(report, chosen, style)
    if not chosen.is_binary:
        return content.decode("utf-8-sig")
    parts = parts_of(content)
    links = [link.get("Target", "") for part in parts.values() for link in part if link.get("TargetMode")]
    return " ".join([*parts.get("word/document.xml", parts.get("xl/sharedStrings.xml")).itertext(), *links])


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, dict(attrs)))


@pytest.mark.parametrize("chosen", DOCUMENTS)
def test_every_document_holds_every_part(make_report, chosen):
    text = text_of(make_report(lambda place: f"{place}X"), chosen)

    places = ["speaker", "claim", "explanation", "witness", "quote", "option", "doubt", "meeting", "asked", "task"]
    for expected in [
        *(f"{place}X" for place in [*places, "decision", "owner", "open", "Outage", "file"]),
        "https://chat.example/m/1",
    ]:
        assert expected in text
    assert all(verdict in text.lower() for verdict in Verdict)
    assert "contradicted by the cited evidence" in text


@pytest.mark.parametrize("chosen", Format)
def test_a_transcript_without_dates_shows_none(make_report, chosen):
    assert "1970" not in text_of(make_report(at=0), chosen) + text_of(make_report(at=33_240), chosen)


@pytest.mark.parametrize("chosen", Format)
def test_an_empty_report_renders(chosen):
    assert "claim" in text_of(Report(channels=()), chosen)


@pytest.mark.parametrize("chosen", Format)
@settings(derandomize=True, deadline=None, max_examples=15, database=None)
@given(text=st.text(st.characters(), max_size=12))
def test_no_text_breaks_a_document_or_reaches_the_terminal(make_report, chosen, text):
    report = make_report(lambda place: f"{place}\x1b]0;title\x07\x00\x9b\u202e\ud800\uffff{text}")

    assert not CONTROL.search(text_of(report, chosen))


def test_the_page_has_no_script_and_loads_nothing(make_report):
    hostile = '"><script>alert(1)</script><img src=x onerror=alert(1)>'
    page = text_of(make_report(lambda _: hostile, url="javascript:alert(1)"), Format.HTML)

    tags = Tags(page).found
    assert not {"script", "img", "link"} & {tag for tag, _ in tags}
    targets = {attributes["href"] for _, attributes in tags if "href" in attributes}
    assert "#finding-contradicted0" in targets
    assert targets <= {f"#{attributes['id']}" for _, attributes in tags if "id" in attributes}


def test_markdown_shows_markup_as_typed(make_report):
    text = text_of(make_report(lambda _: "<b> ![x](http://a) |\n# `y`"), Format.MARKDOWN)

    assert r"&lt;b&gt; !\[x\](http://a) \| \# \`y\`" in text
    assert "<" not in text


@pytest.mark.parametrize("words", ["=1+1", "{=A1}", "@SUM(A1)", "\t+1", "<r><b></r>"])
def test_a_spreadsheet_gets_no_formula(make_report, words):
    report = make_report(lambda _: words)

    rows = list(csv.DictReader(io.StringIO(text_of(report, Format.CSV))))
    assert [row["claim"].lstrip("'") for row in rows] == [words.strip()] * 4
    assert not any(cell.startswith(tuple("=+-@\t")) for row in rows for cell in row.values())
    sheets = parts_of(render(report, "xlsx")).values()
    assert not any(element.tag.endswith("}f") for sheet in sheets for element in sheet.iter())
    assert words.strip() in text_of(report, Format.XLSX)


def test_json_has_the_public_fields(make_report):
    result = json.loads(render(make_report(), "json"))

    counts = {"claims": 4, "supported": 1, "contradicted": 1, "disputed": 1, "unverifiable": 1}
    assert (result["schema"], result["summary"]) == (1, {"messages": 9, "people": 2, **counts})
    named = {"id": "contradicted0", "channel": "channel", "message_id": "2", "sender": "speaker", "claim": "claim"}
    judged = {"kind": "vote_count", "status": "done", "verdict": "contradicted", "severity": "error", "claimed": 5}
    assert (
        result["findings"][1].items() >= (named | judged | {"actual": "actual", "explanation": "explanation"}).items()
    )
    assert result["findings"][1]["evidence"][0].keys() >= {"message_id", "sender", "quote", "url"}


def test_withdrawn_and_unjudged_findings_are_no_verdicts(make_report):
    [part] = make_report().channels
    gone = replace(part.findings[1], status=Status.WITHDRAWN, withdrawal=Withdrawal.NOT_RIGHT)
    unjudged = replace(part.findings[0], status=Status.NOT_CHECKED, verdict=None)
    report = Report(channels=(replace(part, findings=(gone, unjudged)),))

    result = json.loads(render(report, "json"))

    assert (result["summary"]["claims"], result["summary"]["contradicted"]) == (1, 0)
    assert [[item["status"] for item in result[name]] for name in ("findings", "withdrawn")] == [
        ["not_checked"],
        ["withdrawn"],
    ]
    assert all("not checked" in text_of(report, chosen).lower() for chosen in DOCUMENTS)


def test_a_ballot_that_fits_no_option_is_still_shown(make_report):
    [part] = make_report().channels
    [vote] = part.summary.votes
    votes = (replace(vote, ballots=(replace(vote.ballots[0], option="unclear"),)),)
    report = Report(channels=(replace(part, summary=replace(part.summary, votes=votes)),))

    assert re.search(r"unclear .* witness \(in doubt", text_of(report, Format.TEXT))


def test_a_verdict_filter_narrows_the_list_but_not_the_totals(make_report):
    report = replace(make_report(), filters=Filters(verdicts=(Verdict.DISPUTED,)))

    assert ([finding.verdict for finding in report.findings], report.totals.claims) == ([Verdict.DISPUTED], 4)
    assert "listing only disputed claims" in text_of(report, Format.TEXT)


def test_the_terminal_leads_with_contradictions_and_says_what_it_cut(make_report):
    text = text_of(make_report(copies=30), Format.TEXT, Style(brief=True, colour=True))

    assert text.index("Contradicted claims (30)") < text.index("Supported claims (30)")
    assert (text.count("\x1b[1;31mCONTRADICTED"), text.count("SUPPORTED")) == (20, 5)
    assert "and 10 more; add --all" in text


def test_times_are_shown_in_the_zone_asked_for(make_report):
    assert "2 Mar 2026, 18:14 (Asia/Tokyo)" in text_of(make_report(), Format.TEXT, Style(zone=ZoneInfo("Asia/Tokyo")))
