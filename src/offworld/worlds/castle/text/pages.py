"""Keeps replies short enough that no client cuts them."""

from collections.abc import Sequence

from offworld.core.errors import Malformed

# Clients cut at 10 KiB and 256 lines. The rest is room for the footer, and for what a table adds.
_PAGE_BYTES = 9_600
_PAGE_LINES = 240
_ITEMS_PER_LINE = 40


def listed(label: str, items: Sequence[str], separator: str = "; ") -> list[str]:
    """No line for no items, and several for very many, so that any line fits on a page."""
    starts = range(0, len(items), _ITEMS_PER_LINE)
    return [f"{label}: {separator.join(items[start : start + _ITEMS_PER_LINE])}" for start in starts]


def page_of(lines: Sequence[str], number: int, tool: str) -> str:
    """Nearly always there is one page. Later ones repeat the first line, which says what they belong to."""
    pages = [[lines[0]]]
    size = heading_size = len(lines[0].encode())
    for line in lines[1:]:
        line_size = len(line.encode()) + 1
        if size + line_size > _PAGE_BYTES or len(pages[-1]) == _PAGE_LINES:
            pages.append([lines[0]])
            size = heading_size
        pages[-1].append(line)
        size += line_size
    if not 1 <= number <= len(pages):
        raise Malformed(f"page must be from 1 to {len(pages)}, not {number}.")
    more = [f"There is more: call {tool} with page {number + 1} (of {len(pages)})."] if number < len(pages) else []
    return "\n".join(pages[number - 1] + more)
