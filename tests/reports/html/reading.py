"""A page as a browser's parser sees it."""

from html.parser import HTMLParser

from offworld.reports.html.contents import report_of
from offworld.reports.html.render import page_of


class Read(HTMLParser):
    """`texts` holds the text of each element by tag, and `attributes` every (tag, name, value)."""

    def __init__(self, source):
        super().__init__()
        self.source = source
        self.texts, self.attributes, self._open = {}, [], []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.attributes += [(tag, *each) for each in attributes]
        self.texts.setdefault(tag, []).append("")
        if tag != "meta":
            self._open.append((tag, len(self.texts[tag]) - 1))

    def handle_endtag(self, tag):
        assert self._open.pop()[0] == tag

    def handle_data(self, data):
        for tag, index in self._open:
            self.texts[tag][index] += data

    def values(self, name):
        return [value for _, each, value in self.attributes if each == name]

    @property
    def rows(self):
        return [" ".join(row.split()) for row in self.texts["tr"]]


def read_page(rows, unstarted=0):
    return Read(page_of(report_of(rows, [], unstarted)))
