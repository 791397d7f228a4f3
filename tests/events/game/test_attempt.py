import pytest

from knobeln_events import Box, EnterPoints, Hold, Log, NoteJoker, Resign, Roll, Score, TakenBack, new_game
from knobeln_events.game import decide as rulebook
from knobeln_events.game import refusals as no
from knobeln_events.game.decide import attempt
from knobeln_events.log import Recorder
from tests.helpers import given, held, played, random_pad, rolled


def kinds(events):
    return [type(event).__name__ for event in events]


def test_each_move_brings_what_falls_due():
    tried = attempt(given(seed="jul"), Roll(), Hold((6,)), Score(Box.CHANCE), Resign())
    assert kinds(tried.events) == ["Rolled", "Held", "Rolled", "Scored", "Resigned", "GameEnded"]
    assert (tried.game.finished, tried.refusal, tried.refused) == (True, None, None)


def test_without_a_move_it_plays_what_is_due():
    assert kinds(attempt(given(rolled("12356"), held("6"), seed="jul")).events) == ["Rolled"]
    assert attempt(given(seed="jul")).events == []


def test_a_refusal_comes_with_its_move_and_the_game_that_refused_it():
    tried = attempt(given(seed="jul"), Roll(), Hold((4,)), Score(Box.CHANCE))
    assert (tried.refusal, tried.refused) == (no.FaceMissing(4, (1, 2, 3, 5, 6)), Hold((4,)))
    assert (tried.events, tried.game.dice) == ([rolled("12356")], (1, 2, 3, 5, 6))


@pytest.mark.parametrize("on_disk", [False, True])
def test_a_recorder_takes_all_of_a_lines_moves_or_none(on_disk, monkeypatch):
    start, asked, decide = new_game(["Anna", "Bo"], pad=True), [], rulebook.decide
    with Log.create("log", start) as log:
        recorder = log if on_disk else Recorder(played(start))
        assert isinstance(recorder.play(NoteJoker(), EnterPoints(Box.CHANCE, 31)), no.ImpossiblePoints)
        assert (len(recorder.history.lines), recorder.game.card.jokers) == (1, 3)
        monkeypatch.setattr(rulebook, "decide", lambda game, move: asked.append(move) or decide(game, move))
        moves = [NoteJoker(), EnterPoints(Box.CHANCE, 30)]
        assert kinds(recorder.play(*moves)) == ["JokerNoted", "Scored"]
        assert (asked, recorder.game.totals) == (moves, (30, 0))
        assert len(log.path.read_bytes().splitlines()) == (3 if on_disk else 1)


def test_every_event_becomes_the_last_and_points_to_the_game_before_it():
    seen = set()
    for number in range(6):
        for line, before, after in random_pad(number, rules="american", free=True)[0].walk():
            if not isinstance(line.event, TakenBack):
                assert after.last is line.event and after.before is before
                seen.add(type(line.event))
    assert len(seen) == 12
