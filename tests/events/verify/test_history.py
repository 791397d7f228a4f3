import pytest

from knobeln_events import Box, Roll, Score, Undo, fold, new_game
from knobeln_events.line import Line, receipt
from tests.helpers import live_players, played


@pytest.fixture
def history():
    return played(new_game("AB", seed="jul"), [Roll(), Score(Box.CHANCE), Undo(), Score(Box.ONES)])


def test_lines_count_from_1(history):
    assert [line.number for line in history.lines] == [1, 2, 3, 4, 5]


def test_a_walk_passes_every_later_line_with_the_games_around_it(history):
    games = [fold(line.event for line in history.lines[:count]) for count in range(1, 6)]
    assert list(history.walk()) == list(zip(history.lines[1:], games[:-1], games[1:], strict=True))


def test_until_includes_the_line_and_counts_blank_ones(history):
    history.add(Line(9, history.lines[3].event, "0" * 64))
    assert [len(history.until(number).lines) for number in (1, 3, 8, 9)] == [1, 3, 5, 6]
    assert history.until(3).game.totals == (17, 0)


def test_a_copy_grows_on_its_own(history):
    copy = history.copy()
    assert copy.lines == history.lines
    copy.add(copy.next_line(history.lines[3].event))
    assert (len(history.lines), history.game.totals, copy.game.totals) == (5, (1, 0), (0, 0))


def test_a_receipt_finds_its_line(history):
    assert history.line_with(receipt(history.lines[2].hash)) == history.lines[2]
    assert history.line_with(receipt("0" * 64)) is None


def test_each_players_last_signed_line():
    history = played(new_game(live_players("ABC")), [Roll(), Score(Box.CHANCE), Roll(), Roll()])
    assert history.last_signed() == {"A": 3, "B": 5, "C": 1}
