"""Logs made straight from moves, for the tests of verdicts and stats."""

from pathlib import Path

from msgspec.structs import replace

from knobeln_events import Box, End, EnterPoints, Player, Refusal, Roll, decide, due, new_game
from knobeln_events.format.signing import Key, line_text, signers
from knobeln_events.game.rules import possible_points
from knobeln_events.game.shares import chain_from
from knobeln_events.game.state import begin
from knobeln_events.storage.log import encode
from knobeln_events.verify.history import History, first_line


def played(file, names, moves, **settings):
    history = History(first_line(new_game(names, **settings)))
    for move in moves:
        while move:
            event = decide(history.game, move)
            assert not isinstance(event, Refusal), event
            history.add(history.next_line(event))
            move = due(history.game)
    Path(file).write_bytes(encode(history.lines))
    return history


def pad_moves(*chances):
    """A full pad on which each seat scores the least that it can, and these points in Chance."""
    return [
        EnterPoints(box, chance if box is Box.CHANCE else possible_points(box)[0])
        for box in Box
        for chance in chances
    ]


def whole_pad(file, jokers=3, **chances):
    return played(file, chances, [*pad_moves(*chances.values()), End()], pad=True, jokers=jokers)


def played_live(file, names, moves):
    keys = {name: Key(f"{seat:064x}") for seat, name in enumerate(names)}
    chains = {name: chain_from(f"{seat:064x}") for seat, name in enumerate(names)}

    def sealed(game, line):
        signatures = {name: keys[name].sign(line_text(line.hash)) for name in signers(game, line.event)}
        return replace(line, signatures=signatures or None)

    start = new_game([Player(name, key=keys[name].public, anchor=chains[name][0]) for name in names])
    history, link = History(sealed(begin(start), first_line(start))), 0
    for move in moves:
        game = history.game
        if move == Roll():
            link += 1 + game.skipped_links
            move = Roll(tuple(chains[name][link] for name in game.playing))
        history.add(sealed(game, history.next_line(decide(game, move))))
    Path(file).write_bytes(encode(history.lines))
    return history
