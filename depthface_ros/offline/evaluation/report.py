"""An evaluation as text and as one self-contained page."""

from pathlib import Path
from typing import NamedTuple

import jinja2

from depthface_ros.offline.evaluation.figures import Figures, Score
from depthface_ros.offline.evaluation.gallery import Gallery
from depthface_ros.offline.evaluation.plots import histograms, rate_plot


class Table(NamedTuple):
    title: str
    #: The first row holds the headings.
    rows: list[list[str]]


def tables(figures: Figures) -> list[Table]:
    def counts(name: str, score: Score) -> list[str]:
        rate = f'{score.detection_rate:.2f}' if score.faces else '-'
        return [name, str(score.faces), str(score.found), rate, str(score.false)]

    columns = list(next(iter(figures.sweep.values())))
    return [
        Table('The configured pipeline, as it really runs', [
            ['Set', 'Faces', 'Found', 'DR %', 'False'], counts('All', figures.pipeline),
            *(counts(name, score) for name, score in figures.sets.items())]),
        Table('Thresholds by filters, on the whole frame (DR % / false)', [
            ['Threshold', *columns],
            *([threshold, *(f'{s.detection_rate:.2f} / {s.false}' for s in row.values())]
              for threshold, row in figures.sweep.items())]),
        Table('Each filter alone, at the configured threshold', [
            ['Filter', 'False removed', 'Faces lost', 'Abstained', 'ms a candidate'],
            *([name, str(e.false_removed), str(e.faces_lost), f'{e.abstained} of {e.candidates}',
               f'{1000 * e.seconds / max(e.candidates, 1):.2f}']
              for name, e in figures.filters.items())]),
    ]


def text_report(figures: Figures) -> str:
    blocks = []
    for title, rows in tables(figures):
        first, *others = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ['  '.join([row[0].ljust(first), *map(str.rjust, row[1:], others)]) for row in rows]
        blocks.append('\n'.join([title, *lines]))
    return '\n\n'.join(blocks + figures.remarks)


def html_report(figures: Figures, gallery: Gallery) -> str:
    source = Path(__file__).with_name('report.html').read_text('utf-8')
    template = jinja2.Environment(autoescape=True).from_string(source)
    return template.render(figures=figures, tables=tables(figures), gallery=gallery,
                           plot=rate_plot(figures), histograms=histograms(figures))
