"""Undo what happens to a log on its way to a referee: archives, mail, quoting and wrapped lines.

Hashes cover a line's content and not its bytes, so a wrong guess here cannot make a forged log sound.
"""
