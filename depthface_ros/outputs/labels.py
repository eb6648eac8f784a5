"""The colours, words and places of labels, in pictures and in markers."""

from collections.abc import Sequence

from depthface_ros.boxes import Box
from depthface_ros.face import Face, NearMiss, Rejection

Color = tuple[int, int, int]
CHECKED_BGR, UNCHECKED_BGR, REJECTED_BGR = (80, 200, 60), (0, 190, 255), (70, 70, 255)
# How many of its own heights a label may be moved away from its box.
MAX_ROWS = 4


def face_color(face: Face) -> Color:
    return CHECKED_BGR if face.checked else UNCHECKED_BGR


def face_label(face: Face) -> list[str]:
    """Each part may be put on a line of its own."""
    return [f'#{face.id}' + (f' {face.position[2]:.1f} m' if face.position else ''),
            *([] if face.checked else ['unchecked'])]


def rejection_label(rejection: Rejection) -> list[str]:
    return [rejection.filter,
            *([] if rejection.value is None else [against(rejection.value, rejection.limit)])]


def near_miss_label(miss: NearMiss) -> str:
    return f'{"proposal" if miss.limit is None else "score"} {against(miss.score, miss.limit)}'


def against(value: float, limit: float | None) -> str:
    """With as many digits as it takes to tell the two apart."""
    if limit is None:
        return f'{value:.2f}'
    digits = next((n for n in (2, 3) if round(value, n) != round(limit, n)), 4)
    return f'{value:.{digits}f} {">" if value > limit else "<"} {limit:.{digits}f}'


def place_labels(boxes: Sequence[Box], sizes: Sequence[tuple[float, float]],
                 bounds: Box | None = None) -> list[Box]:
    """A place for each box's label: the nearest that covers no box and no earlier label."""
    taken = list(boxes)
    for box, (width, height) in zip(boxes, sizes, strict=True):
        reach = box.padded(width + (MAX_ROWS + 1) * height)
        near = [other for other in taken if other.overlap(reach)]
        covered = {}
        for place in _places(box, width, height):
            place = _inside(place, bounds) if bounds else place
            covered[place] = sum(place.clipped(other).area for other in near)
            if covered[place] < 1e-6 * place.area:
                break
        taken.append(min(covered, key=covered.__getitem__))
    return taken[len(boxes):]


def _places(box: Box, width: float, height: float) -> list[Box]:
    lefts = box.center[0] - width / 2, box.x0, box.x1 - width, box.x1, box.x0 - width
    rows = [[(x, y) for y in (box.y0 - (row + 1) * height, box.y1 + row * height) for x in lefts]
            for row in range(MAX_ROWS)]
    rows.insert(1, [(box.x1, box.y0), (box.x0 - width, box.y0)])
    return [Box(x, y, x + width, y + height) for row in rows for x, y in row]


def _inside(place: Box, bounds: Box) -> Box:
    return place.moved(max(min(bounds.x1 - place.x1, 0), bounds.x0 - place.x0),
                       max(min(bounds.y1 - place.y1, 0), bounds.y0 - place.y0))
