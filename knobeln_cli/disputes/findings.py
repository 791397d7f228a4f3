from .text import receipt_finding as receipt_finding
from .text import ruling_text as ruling_text
