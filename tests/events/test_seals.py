"""Receipts, signatures and fingerprints."""

import pytest

from knobeln_events.line import Key, fingerprint, parse_receipt, signed

RECEIPT = "1a2b3c4d-5e6f7a8b-9c0d1e2f-3a4b5c6d"
# RFC 8032, section 7.1, test 1
SECRET = "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60"
PUBLIC = "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a"


@pytest.mark.parametrize("between", ["-", "", " ", " \u2013\n"])
def test_a_receipt_may_be_typed_in_any_case_with_any_dashes_and_spaces(between):
    assert parse_receipt(RECEIPT.upper().replace("-", between)) == RECEIPT


@pytest.mark.parametrize("text", [RECEIPT[:-1], RECEIPT + "0", RECEIPT.replace("a", "g")])
def test_other_text_is_no_receipt(text):
    assert parse_receipt(text) is None


def test_a_signature_fits_only_its_text_and_key():
    key, other = Key(SECRET), Key("0" * 64)
    assert key.public == PUBLIC
    signature = key.sign("yes")
    assert signed("yes", signature, PUBLIC)
    assert not signed("no", signature, PUBLIC)
    assert not signed("yes", signature, other.public)


def test_a_fingerprint_is_the_start_of_the_keys_hash():
    assert fingerprint(PUBLIC) == "21fe-31df-a154-a261"
