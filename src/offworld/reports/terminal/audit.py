"""An audit, as JSON and for the terminal."""

from collections.abc import Sequence
from typing import Any

from offworld.analysis.wording import counted
from offworld.core.audit import Inquiry
from offworld.reports.terminal.page import Page


def audit_document(inquiries: Sequence[Inquiry]) -> dict[str, Any]:
    findings = [finding._asdict() for each in inquiries for finding in each.findings]
    return {"findings": findings} | {name: fact for each in inquiries for name, fact in each.facts.items()}


def print_audit(inquiries: Sequence[Inquiry]) -> None:
    page = Page()
    findings = [finding for each in inquiries for finding in each.findings]
    page.headline(
        f"{counted(len(findings), 'finding')}." if findings else "No findings. A deeper search may have some."
    )
    for finding in findings:
        page.say(finding.text, bullet="- ")
    for inquiry in inquiries:
        page.blank()
        page.say(inquiry.title, style="bold")
        page.say(inquiry.summary)
        if inquiry.table:
            page.blank()
            page.table(inquiry.table[0], inquiry.table[1:])
