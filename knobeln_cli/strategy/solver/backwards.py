from .files import Report as Report  # until contests has moved
