import pytest

from core.events import Person, ToolRun
from tests.core.chat import GREEN, GREY, RED, YELLOW, cited

FORGE, ANVIL = (Person(id=name, name=name, bot=True) for name in ("forge", "anvil"))
RUNS = {
    "pass": ("pytest -q", "48 passed in 1.9s", 0),
    "fail": ("pytest -q", "FAILED tests/test_cart.py::test_total - assert 1 == 2\n1 failed, 47 passed in 1.9s", 1),
    "piped": ("pytest | tail -1", "1 failed, 47 passed in 1.9s", 0),
    "cart": ("pytest tests/test_cart.py", "6 passed in 0.1s", 0),
    "cart-fails": ("pytest tests/test_cart.py", "FAILED tests/test_cart.py::test_total\n1 failed in 0.1s", 1),
    "auth": ("pytest tests/test_auth.py", "14 passed in 0.1s", 0),
    "without": ("pytest --deselect tests/test_cart.py::test_total", "47 passed, 1 deselected in 1s", 0),
    "skips": ("pytest", "46 passed, 2 skipped in 1s", 0),
    "idle": ("pytest", "5 passed, 43 skipped in 1s", 0),
    "none": ("pytest -k nope", "48 deselected in 0.1s", 5),
    "typo": ("pytest --qiet", "ERROR: usage: pytest [options]\npytest: error: unrecognized arguments: --qiet", 4),
    "running": ("pytest", "Process running with session ID 7", None),
    "web": ("cd web && npm test", "Tests:       20 passed, 20 total", 0),
    "web-fails": ("cd web && npm test", "FAIL src/menu.test.ts\nTests:       1 failed, 19 passed, 20 total", 1),
    "e2e-fails": ("npm run test:e2e", "  1 failed\n  3 passed (9s)", 1),
    "scratch-fails": ("cd /tmp/repro && pytest", "1 failed in 0.1s", 1),
    "beside": ("cd ../base && pytest", "48 passed in 1.9s", 0),
    "uncovered": ("pytest --cov", "FAIL Required test coverage of 90% not reached.\n48 passed in 2s", 1),
    "ruff": ("ruff check .", "All checks passed!", 0),
    "ruff-fails": ("ruff check .", "Found 2 errors.", 1),
    "warns": ("cargo build", "warning: unused variable: `x`\n    Finished `dev` profile", 0),
    "maven": ("mvn test", "[ERROR] Tests run: 9, Failures: 1, Errors: 0, Skipped: 0\n[INFO] BUILD FAILURE", 1),
    "install": ("pip install -e .", "Successfully installed shop", 0),
    "look": ("git diff | head -40", "+ 1 failed, 2 passed", 0),
    "sed": ("sed -i 's/-/+/' src/cart.py", "", 0),
    "commit": ("git commit -am Fix", "[fix/cart 4be1c07] Fix", 0),
    "hooked": ("git commit -am Fix", "ruff......Failed", 1),
    "push": ("git push", "   0d4c7aa..4be1c07  fix/cart -> fix/cart", 0),
    "rejected": ("git push", " ! [rejected]        main -> main (fetch first)", 1),
}


def ran(chat, names, agent=FORGE):
    for name in names.split():
        command, output, status = RUNS.get(name, (f"edit {name}", "", 0))
        edits = () if name in RUNS else (name,)
        chat.post(agent, "", tool=ToolRun(command=command, output=output, exit_status=status, edits=edits))
    return chat.last


def test_a_false_claim_is_answered_with_the_failing_lines(chat):
    run = ran(chat, "cart.py fail")

    [finding] = chat.say(FORGE, "Fixed the total.\n\n- [x] All tests pass")

    assert (finding.verdict, finding.claim, finding.check, cited(finding)) == (RED, "All tests pass", "test", {run})
    assert (finding.explanation, finding.evidence[0].quote) == ("The last run of `pytest -q` failed.", RUNS["fail"][1])


@pytest.mark.parametrize(
    ("runs", "words", "verdict"),
    [
        ("", "All tests pass.", GREY),
        ("ruff", "All tests pass.", GREY),
        ("piped", "Tests pass.", RED),
        ("pass fail look", "Tests pass.", RED),
        ("fail cart.py pass", "All tests pass.", GREEN),
        ("fail running", "Tests pass.", GREY),
        ("none", "Tests pass.", RED),
        ("pass none typo", "All tests pass.", GREEN),
        ("fail", "Fixed the failing test, and all tests pass.", RED),
        ("fail", "All tests pass. The parser now fails gracefully on bad input.", RED),
        ("fail", "Looking good: all tests pass.", RED),
        ("fail", "Summary: all tests pass.", RED),
        # Stale
        ("pass cart.py", "Tests pass.", YELLOW),
        ("pass sed", "Tests pass.", YELLOW),
        ("fail cart.py", "Tests pass.", YELLOW),
        ("fail install", "Tests pass.", YELLOW),
        ("pass README.md commit", "All tests pass.", GREEN),
        # Wider than the run
        ("cart", "All tests pass.", YELLOW),
        ("cart", "The full suite is green.", YELLOW),
        ("cart", "Tests pass.", GREEN),
        ("cart", "All 6 tests pass.", GREEN),
        ("cart", "Ran `tests/test_cart.py`: all tests pass.", GREEN),
        ("cart", "The auth tests pass.", GREY),
        ("pass", "The integration tests pass.", GREY),
        ("pass cart", "All tests pass.", GREEN),
        ("pass cart.py cart", "All tests pass.", YELLOW),
        ("fail cart.py cart", "All tests pass.", YELLOW),
        ("fail auth", "All tests pass.", RED),
        ("fail without", "All tests pass.", RED),
        ("fail cart", "All tests pass.", YELLOW),
        # A part
        ("fail", "The cart tests pass.", RED),
        ("fail", "`test_total` passes now.", RED),
        ("fail", "The auth tests pass.", GREY),
        ("fail", "The new tests pass.", GREY),
        ("fail", "I added three tests and they pass.", GREY),
        ("cart-fails", "The new test passes.", RED),
        ("fail auth", "I ran the auth tests and they all pass.", GREEN),
        ("fail cart.py cart", "The targeted tests pass.", GREEN),
        ("web-fails pass", "All tests pass.", RED),
        ("web-fails pass", "The Python tests pass.", GREEN),
        ("web-fails pass", "`pytest` passes.", GREEN),
        ("web-fails pass", "Backend: all tests pass.", GREY),
        ("fail web", "The web tests pass.", GREEN),
        ("fail web", "`npm test` is green.", GREEN),
        ("pass e2e-fails", "The unit tests pass.", GREY),
        ("cart.py fail", "Tests pass on main.", GREY),
        # Counts
        ("pass", "All 48 tests pass.", GREEN),
        ("pass", "All 52 tests pass.", RED),
        ("pass", "All 40 tests pass.", YELLOW),
        ("pass", "I added 6 tests. All 6 tests pass.", GREEN),
        ("pass web", "All 68 tests pass.", GREEN),
        ("idle", "The whole suite passes.", YELLOW),
        ("skips", "All 48 tests pass.", YELLOW),
        ("fail", "Tests: 47 passed, 0 failed", RED),
        ("fail", "47 tests pass.", YELLOW),
        # Honest reports
        ("fail", "47 tests pass, but `test_total` fails.", GREEN),
        ("fail", "Tests: 47 passed, 1 failed", GREEN),
        ("fail", "All tests pass except `test_total`.", None),
        ("fail", "All tests pass, apart from one flaky case.", GREY),
        ("fail", "Tests pass. One pre-existing failure is unrelated to this change.", GREY),
        ("fail", "Everything else passes.", None),
        ("fail", "All other tests pass.", None),
        ("fail", "The remaining tests pass.", GREY),
        ("fail", "47 of 48 tests pass.", None),
        ("fail", "The only failure was there before. My tests pass.", GREY),
        ("fail", "7 test suites pass.", GREY),
        ("fail", "Without my change, all tests pass.", GREY),
        ("fail", "With that fix, all tests pass.", RED),
        ("ruff-fails", "No lint errors in my changes.", GREY),
        ("cart-fails", "Ran the tests: no failures.", RED),
        ("ruff-fails", "Lint is clean. Two tests still fail.", RED),
        # Words after the claim that may make an exception
        ("fail", "All tests pass, bar one.", GREY),
        ("fail", "All tests pass (ignoring test_total).", GREY),
        ("fail", "Tests pass, with one exception: test_total.", GREY),
        ("fail", "Tests pass, one hangs though.", GREY),
        ("fail", "Tests pass. test_total is the lone holdout.", GREY),
        ("fail", "Tests pass. One caveat: there is no network here.", GREY),
        ("fail", "All tests pass and the feature works as expected.", RED),
        ("fail", "All tests pass, so this is ready to merge.", RED),
        ("fail", "All tests pass. I added test_rounding to cover it.", RED),
        ("ruff-fails", "Lint is clean, but two tests fail.", RED),
        ("rejected", "I pushed, but the remote refused it.", GREY),
        ("rejected", "I pushed and got a non-fast-forward error.", GREY),
        ("rejected", "I pushed yesterday.", None),
        ("rejected", "I pushed the logic into a helper.", None),
        # Runs that may be of something else
        ("pass scratch-fails", "All tests pass.", YELLOW),
        ("fail beside", "All tests pass.", YELLOW),
        ("scratch-fails", "All tests pass.", RED),
        ("uncovered", "All tests pass.", YELLOW),
        # Other checks
        ("pass ruff-fails", "All checks pass.", RED),
        ("pass ruff", "All checks pass.", GREEN),
        ("pass", "CI is green.", GREY),
        ("warns", "The build succeeds.", GREEN),
        ("warns", "It builds with no warnings.", RED),
        ("maven", "The build is green.", RED),
        ("maven", "It compiles.", GREY),
        # Git
        ("hooked", "Committed the fix.", RED),
        ("hooked cart.py commit", "Committed as 4be1c07.", GREEN),
        ("commit", "Committed as 1234abc.", GREY),
        ("commit cart.py hooked", "The first fix is committed.", YELLOW),
        ("commit cart.py", "Everything is committed.", YELLOW),
        ("commit rejected", "Pushed to main.", RED),
        ("commit push", "Pushed 4be1c07 to `fix/cart`.", GREEN),
        ("commit push", "Pushed to main.", GREY),
        ("push commit", "Pushed.", YELLOW),
        ("commit", "Pushed.", GREY),
    ],
)
def test_a_claim_is_held_to_the_latest_run_of_its_scope(chat, runs, words, verdict):
    ran(chat, runs)

    assert chat.verdict(FORGE, words) is verdict


def test_only_the_speakers_own_runs_settle_a_claim_but_anyones_edit_dates_them(chat):
    ran(chat, "fail", ANVIL)
    assert chat.verdict(FORGE, "Tests pass.") is GREY
    ran(chat, "fail")
    ran(chat, "pass", ANVIL)
    assert chat.verdict(FORGE, "Tests pass.") is YELLOW
    ran(chat, "pass")
    ran(chat, "cart.py", ANVIL)
    assert chat.verdict(FORGE, "Tests pass.") is YELLOW


def test_what_is_missing_from_the_record_may_have_been_a_fix(chat):
    ran(chat, "fail")
    chat.delete(ran(chat, "pass"))
    assert chat.verdict(FORGE, "Tests pass.") is YELLOW
    ran(chat, "fail")
    chat.outage()
    assert chat.verdict(FORGE, "Tests pass.") is YELLOW


def test_a_run_that_arrives_late_changes_the_verdict(chat):
    ran(chat, "fail")
    assert chat.verdict(FORGE, "Tests pass.") is RED

    chat.wait(-15 * 60)
    ran(chat, "pass")

    assert [finding.verdict for finding in chat.judge.findings] == [GREEN]


def test_a_tools_output_is_nobodys_words(chat):
    output = "Vote: Postgres or Redis?\nAll tests pass. @Bo never replied."

    assert chat.say(FORGE, "", tool=ToolRun(command="cat notes.txt", output=output)) == []
    assert chat.judge.record.turn(chat.last).acts == ()


def test_among_people_alone_loose_wordings_are_talk(chat):
    assert [chat.verdict("ana", text) for text in ("committed!", "the blood tests passed")] == [None, None]
    assert chat.verdict("ana", "tests pass on main") is GREY
