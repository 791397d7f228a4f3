import knobeln_events
from knobeln_events import (
    Box,
    Correct,
    Corrected,
    DiceNoted,
    End,
    EnterDice,
    EnterPoints,
    GameEnded,
    JokerNoted,
    Log,
    NoteJoker,
    Rename,
    Renamed,
    Resign,
    Resigned,
    Roll,
    Score,
    Scored,
    TakenBack,
    Undo,
    audit,
    fold,
    new_game,
)


def test_the_public_names_stay(snapshot):
    assert (
        "".join(f"{name}\n" for name in knobeln_events.__all__ if getattr(knobeln_events, name)) == snapshot
    )


def test_they_are_enough_to_make_and_read_a_pad():
    story = [
        (EnterDice((6, 5, 2, 2, 2)), DiceNoted("Anna", (2, 2, 2, 5, 6))),
        (NoteJoker(), JokerNoted("Anna")),
        (Score(Box.TWOS), Scored("Anna", Box.TWOS, 6)),
        (EnterPoints(Box.CHANCE, 22), Scored("Bo", Box.CHANCE, 22)),
        (Correct("Anna", Box.TWOS, 17, to=Box.CHANCE), Corrected("Anna", Box.TWOS, 17, Box.CHANCE)),
        (Rename("Bo", "Bø"), Renamed("Bo", "Bø")),
        (Resign(), Resigned(2, "Anna")),
        (Undo(), TakenBack("Anna")),
        (Resign(), Resigned(2, "Anna")),
        (End(), GameEnded((17, 22), ("Bø",))),
    ]
    Log.create("pad.jsonl", new_game(["Anna", "Bo"], pad=True)).close()
    for move, event in story:
        with Log.open("pad.jsonl") as log:
            assert log.play(move) == [event]
    found = audit("pad.jsonl")
    events = [line.event for line in found.history.lines]
    assert (found.fault, events[1:]) == (None, [event for _, event in story])
    assert (fold(events).names, fold(events).ranks) == (("Anna", "Bø"), [2, 1])


def test_a_saved_game_of_format_1_can_be_resigned_and_keeps_its_lines(tmp_path):
    path = tmp_path / "game.jsonl"
    with Log.create(path, new_game(["Anna", "Bo"], seed="jul")) as log:
        log.play(Roll())
    saved = path.read_bytes()
    with Log.open(path) as log:
        assert log.play(Resign()) == [Resigned(2, "Anna"), GameEnded((0, 0), ("Bo",))]
    assert b'"format":1' in saved
    assert path.read_bytes().startswith(saved + b'{"type":"resigned","format":2,')
    assert audit(path).history.game.finished
