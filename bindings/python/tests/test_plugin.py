"""What the pytest plugin does for a suite."""

import pytest

SUITE = """
import os

def test_greets(terminal):
    with terminal.open(["sh", "-c", "echo $A; cat"], env={"A": os.environ["GREETING"]}) as app:
        app.wait_text(os.environ["GREETING"], timeout=40)
        app.snapshot("greeting.txt", timeout=float(os.environ["LIMIT"]))

def test_backend(terminal):
    assert terminal.open().status().backend == os.environ["EXPECTED"]
"""


def test_baselines_backends_and_reports(
    pytester: pytest.Pytester, monkeypatch: pytest.MonkeyPatch
) -> None:
    folder = pytester.mkdir("suite")
    (folder / "test_app.py").write_text(SUITE)
    trace = folder / "test_app.test_greets.pty.actual.html"

    def run(greeting: str, backend: str, *options: str) -> pytest.RunResult:
        limit = "2" if greeting == "bye" else "40"
        for name, value in {"GREETING": greeting, "EXPECTED": backend, "LIMIT": limit}.items():
            monkeypatch.setenv(name, value)
        return pytester.runpytest_subprocess("--ttydrive-backend", backend, *options)

    run("hello", "pty", "--ttydrive-update").assert_outcomes(passed=2)
    assert "hello" in (folder / "greeting.txt").read_text()
    failed = run("bye", "pty", "-n", "2")
    failed.assert_outcomes(passed=1, failed=1)
    failed.stdout.fnmatch_lines(["*- terminal python-*", "bye", f"Trace: {trace}"])
    assert trace.read_text().lower().startswith("<!doctype html")
    run("hello", "pty").assert_outcomes(passed=2)
    assert not trace.exists()
    run("hello", "tmux").assert_outcomes(passed=2)


def test_a_crash_fails_a_test_that_did_not_look(pytester: pytest.Pytester) -> None:
    pytester.makepyfile("""
def test_crashes(terminal):
    terminal.open(["sh", "-c", "ulimit -c 0; kill -SEGV $$"]).read_until(timeout=40)

def test_raises(terminal):
    with terminal.open(["python3", "-c", "1 / 0"]) as app:
        app.read_until(timeout=40)

def test_dies_of_its_last_key(terminal):
    app = terminal.open(["python3", "-c", "input('go?'); sum(range(10**6)); 1 / 0"])
    app.wait_text("go?", timeout=40)
    app.press("Enter")

def test_goes_on_at_the_shell(terminal):
    shell = terminal.open()
    shell.exec("python3 -c 'input(); 1 / 0'", timeout=40)
    shell.press("Enter")
    shell.exec("true", timeout=40)

def test_is_replaced(terminal):
    terminal.open(["python3", "-c", "1 / 0"], name="a").read_until(timeout=40)
    terminal.open("cat", name="a", replace=True)

def test_gives_up(terminal):
    terminal.open(["sh", "-c", "exit 3"]).read_until(timeout=40)

def test_dies_of_its_answer(terminal):
    app = terminal.open(["sh", "-c", "read name; exit 4"])
    app.wait_input(timeout=40)
    app.reply("Ada", timeout=40)

def test_is_meant_to(terminal):
    terminal.open(["sh", "-c", "sleep 0.2; exit 3"]).expect_code(3, timeout=40)
    assert terminal.open(["python3", "-c", "1 / 0"]).wait_exit(timeout=40) == 1
""")
    crashed = pytester.runpytest_subprocess()
    crashed.assert_outcomes(failed=7, passed=1)
    crashed.stdout.fnmatch_lines(
        ["*died by SIGSEGV*", *["*ZeroDivisionError*"] * 4, "*with code 3*", "*with code 4*"]
    )


def test_teardowns_and_subtests_leave_their_evidence(pytester: pytest.Pytester) -> None:
    pytester.makepyfile(
        test_it="""
import pytest

@pytest.fixture
def app(terminal):
    app = terminal.open(["python3", "-c", "input('go?'); 1 / 0"])
    app.wait_text("go?", timeout=40)
    yield app
    app.press("Enter")

def test_quits(app):
    pass

@pytest.fixture(params=["checks", "fails", "ignores"])
def quitter(terminal, request):
    app = terminal.open(["sh", "-c", "exit 3"])
    yield app
    if request.param != "ignores":
        assert app.wait_exit(timeout=40) == {"checks": 3, "fails": 0}[request.param]

def test_code(quitter):
    quitter.read_until(timeout=40)

@pytest.mark.xfail
def test_known_bug(terminal):
    terminal.open(["echo", "bug"]).snapshot("bug.txt", timeout=40)

def test_parts(terminal, subtests):
    with subtests.test():
        terminal.open("cat").wait_text("never", timeout=0.1)

@pytest.mark.parametrize("text", "aba")
def test_shares(terminal, text):
    app = terminal.open(["echo", text])
    app.wait_exit(timeout=40)
    app.snapshot("one.txt", timeout=40)
"""
    )
    ran = pytester.runpytest_subprocess("--ttydrive-update")
    ran.stdout.fnmatch_lines(["*ERROR at teardown of test_quits*", "*ZeroDivisionError*"])
    left = {path.name for path in pytester.path.glob("*.actual.*")}
    traces = {f"test_it.test_{name}.pty.actual.html" for name in ["quits", "parts"]}
    assert {"one.actual.txt", *traces} <= left
    codes = sorted(name.split("_")[3] for name in left if "test_code" in name)
    assert codes == ["fails", "ignores"] and not (pytester.path / "bug.txt").exists()
    assert ran.parseoutcomes()["errors"] == 3


def test_a_report_has_no_secret_and_an_update_one_screen(pytester: pytest.Pytester) -> None:
    pytester.makepyfile("""
def test_leaks(terminal):
    shell = terminal.open(env={"API_TOKEN": "tok" + "en123"})
    shell.exec("read -sp 'Password: ' word; echo got $word $API_TOKEN", timeout=40)
    shell.reply("sword" + "fish", timeout=40)
    shell.wait_text("never", timeout=0.1)

def test_two_screens(terminal):
    app = terminal.open("cat")
    for text in "ab":
        app.type(text)
        app.wait_text(text, timeout=40)
        app.snapshot("one.txt", timeout=40 if text == "a" else 0.5)
""")
    ran = pytester.runpytest_subprocess("--ttydrive-update")
    ran.assert_outcomes(failed=2)
    report = ran.stdout.str()
    assert "got [secret]" in report and "swordfish" not in report and "token123" not in report
    assert (pytester.path / "one.txt").read_text().startswith("a\n")


def test_workers_do_not_overwrite_each_others_baseline(pytester: pytest.Pytester) -> None:
    pytester.makepyfile("""
import pytest

@pytest.mark.parametrize("text", "ab")
def test_shows(terminal, text):
    app = terminal.open(["echo", text])
    app.wait_exit(timeout=40)
    app.snapshot("one.txt", timeout=40)
""")
    pytester.runpytest_subprocess("--ttydrive-update", "-n", "2").assert_outcomes(
        passed=1, failed=1
    )
