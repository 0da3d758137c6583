import pytest

from mldatagen.reading.sources import decode


@pytest.mark.parametrize(("data", "text"), [(b"a\x81\x8d", "a\x81\x8d"), (b"", "")])
def test_decoding_asks_no_detector_and_warns_of_nothing(data, text, monkeypatch, caplog):
    monkeypatch.setattr("bs4.dammit._chardet_dammit", lambda _: pytest.fail("asked a detector"))
    assert decode(data) == text
    assert not caplog.records
