"""The options with which a referee asks about a log: --claim and --receipt."""

import re
from typing import TYPE_CHECKING

import click

from knobeln_events import KnobelnError
from knobeln_events.format.hashes import parse_receipt

if TYPE_CHECKING:
    from knobeln_events.verify.claims import Claim


def _claim(text: str) -> "Claim":
    from knobeln_cli.views.game.boxes import bare, named_box
    from knobeln_events.verify.claims import Claim

    found = re.fullmatch(r"([^:=]+)(?::([^:=]+))?=\s*([0-9]{1,16})\s*", text)
    if not found or not found[1].strip():
        raise KnobelnError(
            'Cannot read the claim "{text}". Write it like {examples}.',
            text=text[:60], examples="Anna=231, Anna:full_house=25, Anna:bonus=35, Anna:rank=1",
        )  # fmt: skip
    player, value = found[1].strip(), int(found[3])
    match bare(found[2] or "total"):
        case "total":
            return Claim(text, player, "total", value)
        case "bonus":
            return Claim(text, player, "bonus", value)
        case "extra" | "ekstra":
            return Claim(text, player, "extra", value)
        case "rank" | "plads" | "platz" | "rang":
            return Claim(text, player, "rank", value)
    return Claim(text, player, named_box(found[2]), value)


def _claims(ctx: click.Context, param: click.Parameter, texts: tuple[str, ...]) -> list["Claim"]:
    return [] if ctx.resilient_parsing else [_claim(text) for text in texts]


def _receipt(text: str) -> str:
    if code := parse_receipt(text):
        return code
    raise KnobelnError(
        'Cannot read the receipt "{text}". A receipt has 32 of the digits 0-9 and a-f.', text=text[:60]
    )


def _receipts(ctx: click.Context, param: click.Parameter, texts: tuple[str, ...]) -> list[str]:
    return [] if ctx.resilient_parsing else [_receipt(text) for text in texts]


claim_option = click.option(
    "--claim",
    "claims",
    multiple=True,
    metavar="CLAIM",
    callback=_claims,
    help="Anna=231, Anna:full_house=25, Anna:bonus=35 or Anna:rank=1.",
)
receipt_option = click.option(
    "--receipt",
    "receipts",
    multiple=True,
    metavar="CODE",
    callback=_receipts,
    help="A receipt noted earlier. Claims are judged at its line.",
)
