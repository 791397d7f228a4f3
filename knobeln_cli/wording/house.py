"""A family's file of house rules: reading one, and printing one to start from."""

import json
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from textwrap import wrap
from typing import Annotated

import msgspec

from knobeln_cli.language import _, title
from knobeln_events import Box, KnobelnError
from knobeln_events.errors import N_, Sentence, cause
from knobeln_events.game.events import House
from knobeln_events.game.names import validate_name
from knobeln_events.game.rules import JOKERS, SCANDINAVIAN, SWITCHES, Rules
from knobeln_events.text import decode

from .rules import NAMED

_LARGEST_FILE = 64 * 2**10

# What each key is, and the values that it takes.
_KEYS = {
    "name": N_("What the score card calls these rules: 1 to 24 characters, in quotes."),
    "based_on": N_('The rules to start from: "knobeln", "american", "german" or "scandinavian".'),
    "jokers": N_("Jokers for each player, unless --jokers says otherwise: 0 to 3."),
    "bonus": N_("The points of the upper bonus: 0 to 200."),
    "bonus_at": N_("The upper total that earns the bonus: 1 to 105."),
    "extra": N_("Extra points for a further five alike: 0 to 200, under American or German rules."),
    "five_alike_is_full_house": N_("Whether five alike make a Full house: true or false."),
    "four_alike_is_two_pairs": N_("Whether four or five alike make Two pairs: true or false."),
    "boxes": N_(
        'Below [boxes], a lower box takes a number from 1 to 200, "all" for the sum of the five dice, '
        '"50+all" for both, or false to leave it out. The pairs, three_of_a_kind and four_of_a_kind also '
        'take "matching" for only the dice that make the figure.'
    ),
}
_BOXES = [box.value for box in Box if box in SCANDINAVIAN.lower_boxes]


class _File(House, frozen=True):
    based_on: str = "knobeln"
    jokers: Annotated[int, msgspec.Meta(ge=0, le=JOKERS)] | None = None


def read_rules(file: Path) -> Rules:
    try:
        return rules_in(_settings(file))
    except KnobelnError as error:
        raise KnobelnError("{file}: {error}", file=file, error=error) from None


def rules_in(settings: Mapping[str, object]) -> Rules:
    """The rules that a file's keys describe. An error names the key, the cause and the allowed values."""
    house, boxes = dict(settings), settings.get("boxes")
    if isinstance(name := house.get("name"), str):
        try:
            house["name"] = validate_name(name)
        except KnobelnError as error:
            raise _not_allowed("name", name, error.sentence) from None
    for key, value in house.items():
        _check(key, value, list(_KEYS), {key: {} if key == "boxes" and isinstance(value, dict) else value})
    for box, points in boxes.items() if isinstance(boxes, dict) else ():
        _check(box, points, _BOXES, {"boxes": {box: points}})
    file = msgspec.convert(house, _File)
    if not (base := NAMED.get(file.based_on.lower())):
        raise _not_allowed("based_on", file.based_on, Sentence(_KEYS["based_on"]))
    return base.changed(House(**{key: getattr(file, key) for key in House.__struct_fields__}), file.jokers)


def rules_toml(rules: Rules) -> Iterator[str]:
    """The lines of a file that reads back as these rules."""
    yield from _comment(
        _("House rules. Change what your family plays otherwise, and give this file to --rules.")
    )
    settings = {
        "based_on": rules.name,
        "jokers": rules.jokers,
        "bonus": rules.bonus,
        "bonus_at": rules.bonus_at,
    }
    settings |= {"extra": rules.extra} if rules.extra else {}
    settings |= dict.fromkeys(SWITCHES, False) | (rules.house or {})
    if "name" not in settings:
        yield from ("", *_comment(_(_KEYS["name"])), "# " + _setting("name", _("Our rules")))
    for key, meaning in _KEYS.items():
        if key in settings and key != "boxes":
            yield from ("", *_comment(_(meaning)), _setting(key, settings[key]))
    yield from ("", *_comment(_(_KEYS["boxes"])), "[boxes]")
    for box in map(Box, _BOXES):
        points = rules.scorings[box].points if box in rules.scorings else False
        yield f"{_setting(box, points):30}# {title(box)}"


def _settings(file: Path) -> dict[str, object]:
    try:
        with file.open("rb") as opened:
            data = opened.read(_LARGEST_FILE + 1)
    except OSError as error:
        raise KnobelnError("It cannot be read: {cause}. Check its path.", cause=cause(error)) from None
    if len(data) > _LARGEST_FILE:
        raise KnobelnError(
            "House rules take {limit} KiB at most. Check that it is the right file.",
            limit=_LARGEST_FILE >> 10,
        )
    try:
        return tomllib.loads("\n".join(decode(data).replace("\xa0", " ").splitlines()))
    except (ValueError, RecursionError) as error:
        raise KnobelnError(
            'It is not TOML: {error}. Give each key once, as in bonus = 37 or yatzy = "50+all", with '
            "straight quotes. For a file to start from, run: knobeln rules --toml",
            error=str(error)[:100],
        ) from None


def _check(key: str, value: object, known: list[str], alone: dict[str, object]) -> None:
    """`alone` is a file with just this key."""
    if key in known:
        try:
            msgspec.convert(alone, _File)
        except msgspec.ValidationError:
            quoted = isinstance(value, str) and (value.isdecimal() or value in ("true", "false"))
            cure = N_("Leave out the quotes.") if quoted else _KEYS.get(key, _KEYS["boxes"])
            raise _not_allowed(key, value, Sentence(cure)) from None
    elif key in _BOXES:
        raise KnobelnError("{key} is a box, so it belongs below a line that says [boxes].", key=key)
    elif key in _KEYS:
        raise KnobelnError("{key} is no box, so it belongs above the line [boxes].", key=key)
    else:
        raise KnobelnError(
            'House rules cannot set "{key}". Choose from: {names}.', key=key[:40], names=", ".join(known)
        )


def _not_allowed(key: str, value: object, allowed: Sentence) -> KnobelnError:
    return KnobelnError(
        "{setting} is not allowed. {allowed}", setting=_setting(key, value)[:60], allowed=allowed
    )


def _setting(key: str, value: object) -> str:
    return f"{key} = {json.dumps(value, ensure_ascii=False, default=str)}"


def _comment(text: str) -> list[str]:
    return wrap(text, 79, initial_indent="# ", subsequent_indent="# ")
