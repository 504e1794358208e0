"""The HTML report: one self-contained page, with no scripts and nothing loaded from elsewhere."""

from regcheck.reports.page.whole import html_report

__all__ = ["html_report"]
