"""The published copy's one page in the clear."""

from collections import defaultdict
from collections.abc import Iterable

from shvis_report.rendering.pages.frame import Frame, hash_source
from shvis_report.rendering.resources import STATIC


def unlock_page(frame: Frame, report_policies: Iterable[str]) -> str:
    """A report takes over this page's document, and with it this page's policy, which must allow both."""
    parts = _joined("unlock.session.js", "unlock.list.js", "unlock.js")
    script, style = f'"use strict";\n{{\n{parts}}}\n', _joined("css/theme.css", "unlock.css")
    own = (
        f"default-src 'none'; script-src {hash_source(script)}; style-src {hash_source(style)}; "
        "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'"
    )
    policy = _union([own, *sorted(report_policies)])
    return frame.render("publish/unlock.html", policy=policy, script=script, style=style)


def _union(policies: list[str]) -> str:
    allowed: defaultdict[str, set[str]] = defaultdict(set)
    for directive in filter(str.strip, ";".join(policies).split(";")):
        name, *sources = directive.split()
        allowed[name].update(sources)
    return "; ".join(
        " ".join([name, *sorted(sources - {"'none'"} or sources)]) for name, sources in allowed.items()
    )


def _joined(*names: str) -> str:
    return "\n".join((STATIC / name).read_text(encoding="utf-8") for name in names)
