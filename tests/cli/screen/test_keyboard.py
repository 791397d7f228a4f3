"""The screen and the typed text come back, whatever happens to the terminal."""

import shlex
import shutil
import signal
import sys

import pytest

from tests.helpers import COMMAND, SETTINGS, TWO
from tests.terminal import ALTERNATE, MOUSE, Terminal

PLAY = ["play", *SETTINGS[TWO]]


def half_typed(terminal):
    terminal.wait_for_prompt()
    terminal.enter("")
    terminal.press("3")
    terminal.wait_for("Anna> 3")
    return terminal.text


def test_ctrl_z_and_fg():
    if not shutil.which("bash"):
        pytest.skip("no bash is installed")
    with Terminal("home", "--norc", "-i", command=["bash"], PS1="shell> ") as terminal:
        terminal.wait_for_prompt()
        terminal.press(shlex.join([*COMMAND, *PLAY]) + "\r")
        terminal.wait_for("Anna>")
        before = half_typed(terminal)
        terminal.press("\x1a")
        terminal.wait_for("shell>")
        assert not terminal.screen.mode & {ALTERNATE, MOUSE} and not terminal.screen.cursor.hidden
        terminal.press("fg\r")
        terminal.wait_until(lambda: terminal.text == before)
        terminal.enter("5")
        assert "Space keeps 3 5 again." in terminal.text


@pytest.mark.parametrize(
    "bring_back",
    [lambda terminal: terminal.press("\x0c"), lambda terminal: terminal.child.kill(signal.SIGCONT)],
    ids=["Ctrl-L", "SIGCONT"],
)
def test_a_spoilt_screen(bring_back):
    with Terminal("home", *PLAY) as terminal:
        before = half_typed(terminal)
        terminal.screen.reset()
        bring_back(terminal)
        terminal.wait_until(lambda: terminal.text == before)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_a_signal_gives_the_terminal_back(number):
    with Terminal("home", *PLAY) as terminal:
        half_typed(terminal)
        assert terminal.screen.mode >= {ALTERNATE, MOUSE}
        terminal.child.kill(number)
        assert (terminal.exit_code(), terminal.restored) == (130 if number == signal.SIGINT else None, True)


def test_a_crash_is_told_on_the_ordinary_screen():
    script = "import knobeln_cli.screen.prompt as p; p._preview = 0; "
    script += "import knobeln_cli.__main__ as m; m.main()"
    with Terminal("home", *PLAY, command=[sys.executable, "-c", script]) as terminal:
        terminal.wait_for_prompt()
        terminal.press("r")
        terminal.exit_code()
        assert ("TypeError" in terminal.text, terminal.restored) == (True, True)


def test_a_resize():
    with Terminal("home", *PLAY, columns=40) as narrow:
        expected = half_typed(narrow)
    with Terminal("home", *PLAY) as terminal:
        assert half_typed(terminal) != expected
        terminal.resize(40)
        terminal.wait_until(lambda: terminal.text == expected)


def test_a_question_comes_back_too():
    with Terminal("home", *PLAY) as terminal:
        terminal.wait_for_prompt()
        terminal.enter("resign")
        before = terminal.text
        terminal.screen.reset()
        terminal.press("\x0c")
        terminal.wait_until(lambda: terminal.text == before)
        assert "Resign?" in before


def test_a_resize_while_stepping():
    with Terminal("home", "replay", TWO, "--step") as terminal:
        terminal.wait_for("Anna to play")
        terminal.resize(40)
        terminal.wait_for("Anna: round 1")
        terminal.press("\x03")
        assert (terminal.exit_code(), terminal.restored) == (130, True)


def test_a_signal_that_does_not_interrupt_the_wait_still_ends_it():
    """As one does that comes just before the wait begins. Here another thread takes it."""
    script = """if True:
        import signal, threading, knobeln_cli.__main__ as m
        def take():
            signal.sigwait([signal.SIGUSR1])
            signal.pthread_kill(threading.get_ident(), signal.SIGINT)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
        threading.Thread(target=take, daemon=True).start()
        m.main()"""
    with Terminal("home", *PLAY, command=[sys.executable, "-c", script]) as terminal:
        half_typed(terminal)
        terminal.child.kill(signal.SIGUSR1)
        assert (terminal.exit_code(), terminal.restored) == (130, True)
