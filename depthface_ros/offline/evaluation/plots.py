"""The report's plots, as base64 PNG."""

import base64
import io
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from depthface_ros.offline.evaluation.figures import Figures, FilterEffect
from depthface_ros.offline.evaluation.sweep import CONFIGURED, UNFILTERED

BINS = 30
FACE_COLOR, FALSE_COLOR = '#2b7bba', '#e0662b'


def rate_plot(figures: Figures) -> str:
    figure = Figure(figsize=(9, 5), layout='tight')
    axes = figure.subplots()
    for name in next(iter(figures.sweep.values())):
        thresholds: dict[tuple[int, float], list[str]] = {}
        for threshold, row in figures.sweep.items():
            thresholds.setdefault((row[name].false, row[name].detection_rate), []).append(threshold)
        (line,) = axes.plot(*zip(*thresholds, strict=True), marker='o', markersize=4, label=name)
        # The lines between these two lie too close together for text of their own.
        for point, texts in thresholds.items() if name in (CONFIGURED, UNFILTERED) else ():
            axes.annotate(', '.join(texts), point, (4, 6 if name == CONFIGURED else -12),
                          textcoords='offset points', color=line.get_color(), fontsize=9)
    axes.plot(figures.pipeline.false, figures.pipeline.detection_rate, 'k*', markersize=14,
              label='Configured pipeline')
    axes.set_xscale('symlog', linthresh=10)
    axes.margins(0.08)
    axes.set_xlim(left=-0.5)
    axes.xaxis.set_major_formatter('{x:g}')
    axes.set(xlabel='False faces', ylabel='Detection rate (%)')
    axes.grid(alpha=0.3)
    axes.legend(loc='lower right')
    return _png(figure)


def histograms(figures: Figures) -> dict[str, str]:
    """By the filter's name, the configured ones first."""
    names = dict.fromkeys([*figures.parameters['filters'], *figures.filters])
    return {name: _histogram(name, effect) for name in names
            if (effect := figures.filters[name]).on_faces or effect.on_false}


def _histogram(name: str, effect: FilterEffect) -> str:
    values = np.array(effect.on_faces + effect.on_false)
    low, high = np.percentile(values, (2, 98)).tolist()
    # A limit that is far from every value would squeeze them all into one bar.
    reach = max(high - low, abs(low), abs(high))
    shown = {key: limit for key, limit in effect.limits.items()
             if low - reach <= limit <= high + reach}
    edges = np.histogram_bin_edges([low, high, *shown.values()], BINS)
    figure = Figure(figsize=(4.6, 2.9))
    figure.subplots_adjust(0.1, 0.1, 0.97, 0.9)
    axes: Any = figure.subplots()
    for label, each, color in (('faces', effect.on_faces, FACE_COLOR),
                               ('false', effect.on_false, FALSE_COLOR)):
        counts = np.histogram(np.clip(each, edges[0], edges[-1]), edges)[0]
        axes.stairs(counts, edges, fill=True, alpha=0.6, color=color, label=f'{len(each)} {label}')
    for (key, limit), style in zip(shown.items(), ('--', ':') * len(shown), strict=False):
        axes.axvline(limit, color='black', linestyle=style, linewidth=1, label=f'{key} {limit:g}')
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.set_title(name, fontsize=11)
    axes.legend(fontsize=8)
    return _png(figure)


def _png(figure: Figure) -> str:
    picture = io.BytesIO()
    figure.savefig(picture, format='png', dpi=110)
    return base64.b64encode(picture.getvalue()).decode()
