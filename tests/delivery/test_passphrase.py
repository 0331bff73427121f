import pytest

from shvis_report.delivery import passphrase
from shvis_report.errors import SharingError
from shvis_report.model.settings import Config

GOOD = "seven lanterns by the quay"


@pytest.mark.parametrize("weak", ["", "hunter2", "a" * 40, "12121212121212121212", "short" + " " * 20])
def test_a_weak_one_is_refused_and_a_good_one_offered(monkeypatch, weak):
    monkeypatch.setenv("SHVIS_PASSPHRASE", weak)
    offers = set()
    for _ in range(2):
        with pytest.raises(SharingError, match="SHVIS_PASSPHRASE") as refusal:
            passphrase.passphrases_for(Config())
        offers.add(str(refusal.value).split()[-1])
    assert len(offers) == 2
    monkeypatch.setenv("SHVIS_PASSPHRASE", min(offers))
    assert passphrase.passphrases_for(Config()).main == min(offers)


def test_at_a_terminal_it_is_typed_twice(monkeypatch):
    typed = iter([GOOD, GOOD + " ", GOOD, GOOD.upper()])
    monkeypatch.delenv("SHVIS_PASSPHRASE", raising=False)
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr(passphrase, "getpass", lambda prompt: next(typed))
    assert passphrase.passphrases_for(Config()).main == GOOD
    with pytest.raises(SharingError, match="differ"):
        passphrase.passphrases_for(Config())
