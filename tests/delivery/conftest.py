import pytest

from tests.delivery.mail_server import AUTHORITY, CERTIFICATE, PASSWORD, mail_server


@pytest.fixture
def trusting(folder, monkeypatch):
    """An empty working folder, the tests' own authority, and the mail server's password."""
    AUTHORITY.cert_pem.write_to_path(folder / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(folder / "authority.pem"))
    monkeypatch.setenv("SHVIS_SMTP_PASSWORD", PASSWORD)


@pytest.fixture
def inbox(trusting):
    with mail_server(CERTIFICATE) as inbox:
        yield inbox
