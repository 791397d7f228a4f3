"""What `import` says, to people and to programs."""

from collections.abc import Iterator, Sequence

from knobeln_cli.language import _, say, title
from knobeln_cli.text import Text

from .check import Checked
from .games import SheetGame
from .labels import points_of


def import_lines(games: Sequence[SheetGame]) -> Iterator[Text | str]:
    for game in games:
        totals = ", ".join(f"{c.name} {c.card.total if c.possible else '?'}".strip() for c in game.cards)
        yield Text(totals, "bold") + f" ({game.day}, {say(game.rules.sentence)})"
        yield from (Text("  ") + line for line in _game_lines(game))
    if any(game.guessed for game in games):
        yield _("The rules were told from the boxes' names. For others, add --rules.")
    if any(not game.dated and game.written for game in games):
        yield _("A game without a day is dated today. For another day, add --date.")
    wrong = sum(len(card.wrong) for game in games for card in game.cards)
    saved = sum(bool(game.written) for game in games)
    yield _(
        "Games: {count}. Saved: {saved}. Wrong cells: {wrong}.", count=len(games), saved=saved, wrong=wrong
    )


def _game_lines(game: SheetGame) -> Iterator[Text | str]:
    cards = game.cards
    yield from (Text(f"{wrong.entry.place}: {wrong.why}", "bad") for card in cards for wrong in card.wrong)
    for each in cards:
        if each.possible and (boxes := ", ".join(map(title, each.card.open_boxes))):
            yield _("{player} has nothing in: {boxes}.", player=each.name, boxes=boxes)
    if len(cards) == 1:
        yield _("A card without an opponent is no game.")
    elif game.outcome is None:
        yield _("The game at {place} is not saved. Mend it, and import it again.", place=game.place)
    else:
        if any(card.written_total != card.card.total for card in cards):
            written = _winners(cards, [card.written_total for card in cards])
            right = _winners(cards, [card.card.total for card in cards])
            changed = _("That changes who won: {right}, and not {written}.", right=right, written=written)
            yield Text(changed, "bad") if right != written else _("That does not change who won.")
        yield say(game.outcome).strip() + (f" ({game.place})" if game.refused else "")


def _winners(cards: Sequence[Checked], totals: Sequence[int]) -> str:
    return " & ".join(card.name for card, total in zip(cards, totals, strict=True) if total == max(totals))


def import_json(games: Sequence[SheetGame]) -> dict[str, object]:
    return {
        "saved": list(dict.fromkeys(str(game.written) for game in games if game.written)),
        "cards": [_card_json(card) for game in games for card in game.cards],
        "games": [
            {
                "place": game.place,
                "names": [card.name for card in game.cards],
                **game.rules.as_json,
                "day": str(game.day),
                "outcome": game.outcome and str(game.outcome).strip(),
            }
            for game in games
        ],
    }


def _card_json(checked: Checked) -> dict[str, object]:
    wrong = []
    for (_label, text, place), right, _why in checked.wrong:
        points = points_of(text)
        wrong.append({"cell": place, "written": text if points is None else points, "right": right})
    return {"name": checked.name, "total": checked.card.total if checked.possible else None, "wrong": wrong}
