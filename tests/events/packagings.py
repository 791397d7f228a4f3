"""The ways in which people pass a log on. Each takes text or bytes, and gives bytes."""

import gzip
import html
import io
import json
import textwrap
import zipfile
from email.message import EmailMessage
from email.policy import SMTP

from knobeln_events.unwrap import log_link


def quoted(text, marks="> "):
    return "".join(marks + line + "\n" for line in text.split("\n")[:-1])


def cut_at(text, width, strip=False):
    pieces = (line[at : at + width] for line in text.split("\n") for at in range(0, len(line), width))
    return "".join((piece.strip(" ") if strip else piece) + "\n" for piece in pieces)


def filled(text, width, **style):
    """Broken at spaces, which are dropped."""
    return "".join(textwrap.fill(line, width, **style) + "\n" for line in text.split("\n")[:-1])


def events(text):
    return [json.loads(line) for line in text.split("\n")[:-1]]


def indented(text, **style):
    return "".join(json.dumps(event, indent=2, **style) + "\n" for event in events(text))


def zipped(method=zipfile.ZIP_DEFLATED, **members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, contents in members.items():
            archive.writestr(name, contents)
    return data.getvalue()


def mailed(body, *attachments, markup=None, **encoding):
    mail = EmailMessage(SMTP)
    mail["From"], mail["Subject"] = "Anna <anna@example.org>", "Our game"
    mail.set_content(body, **encoding)
    if markup:
        mail.add_alternative(markup, subtype="html")
    for data in attachments:
        mail.add_attachment(data, "application", "octet-stream", filename="game.jsonl")
    return mail.as_bytes()


def as_markup(text):
    return "".join(f"<div>{html.escape(line)}</div>" for line in text.split("\n"))


def page(data, name="game.jsonl"):
    return f'<!doctype html>\n<h1>Bo</h1><a href="{log_link(data)}" download="{name}">log</a>'.encode()


def letter(text):
    return f"Hej Bo {{smile}},\nhere it is:\n\n{text}\n[image: logo]\n-- \nSøren\n"


AS_TEXT = {
    "a letter": letter,
    "a sign-off without a line end": lambda text: text + "Sent from my phone",
    "words before it on the line": lambda text: "Look: " + text,
    "a fence": lambda text: f"```json\n{text}```",
    "quoted": lambda text: "Anna wrote:\n" + quoted(text),
    "quoted deeply": lambda text: quoted(letter(text), " > >> > ") + "Is this right?\n",
    "cut at 72": lambda text: cut_at(text, 72),
    "cut at 1": lambda text: cut_at(text, 1),
    "cut at 7 and trimmed": lambda text: cut_at(text, 7, strip=True),
    "filled to 30": lambda text: filled(text, 30),
    "broken at every space": lambda text: text.replace(" ", "\n"),
    "flowed": lambda text: text.replace(" ", " \n"),
    "wrapped, then quoted": lambda text: quoted(filled(text, 40), "> > "),
    "quoted, then wrapped": lambda text: filled(quoted(text), 60),
    "quoted and wrapped twice": lambda text: filled(quoted(filled(quoted(text), 72)), 66),
    "double-spaced": lambda text: cut_at(text, 50).replace("\n", "\r\r\n"),
    "all on few lines": lambda text: filled(text.replace("\n", " ") + "\n", 900),
    "an array": lambda text: json.dumps(events(text), indent=1),
    "an array on one line": lambda text: json.dumps(events(text), ensure_ascii=False),
    "indented": indented,
    "indented with sorted keys": lambda text: letter(indented(text, sort_keys=True)),
    "a plain mail": lambda text: f"From: Anna\nSubject: Game\n\n{text}",
}
PACKAGINGS = {name: lambda text, pack=pack: pack(text).encode() for name, pack in AS_TEXT.items()} | {
    "cut inside letters": lambda text: cut_at(text.encode().decode("latin-1"), 3).encode("latin-1"),
    "a letter in UTF-16": lambda text: letter(text).encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "zip": lambda text: zipped(**{"a/game.txt": text, "notes": "Hi", "__MACOSX/._game.txt": text[:-200]}),
    "a mail, 8bit": lambda text: mailed(letter(text), cte="8bit"),
    "a mail, quoted-printable": lambda text: mailed(letter(text), cte="quoted-printable"),
    "a mail, base64": lambda text: mailed(quoted(text), cte="base64"),
    "a mail, also as HTML": lambda text: mailed(text, markup=as_markup(text)),
    "a mail, only as HTML": lambda text: mailed(as_markup(letter(text)), subtype="html"),
    "a mail with a byte order mark": lambda text: b"\xef\xbb\xbf" + mailed(text, cte="quoted-printable"),
    "attached": lambda text: mailed("See the file.", b"\x89PNG", text.encode()),
    "pasted and attached": lambda text: mailed(filled(text, 72), text.encode()),
    "a report": lambda text: page(text.encode()),
    "a zipped report, attached": lambda text: mailed("Hi", zipped(report=page(text.encode()))),
}
# These take any text, whether or not its lines are events.
CONTAINERS = [
    "a letter",
    "words before it on the line",
    "cut at 72",
    "gzip",
    "a mail, also as HTML",
    "a report",
]
