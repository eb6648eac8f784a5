"""A person has relief. A print is flat, even when it is cut around the head or the whole body."""

from dataclasses import dataclass

from depthface_ros.candidate import Candidate
from depthface_ros.filters import measures
from depthface_ros.filters.base import ABSTAIN, Answer, Filter, Verdict
from depthface_ros.settings import setting

# With less of the face on one surface, that surface may be a book or a hand in front of it.
MIN_SHARE = 0.9


@dataclass(frozen=True)
class ReliefSettings:
    min_curvature: float = setting(
        2.5, 'A face alone is flat below this curvature, in 1/m. A head has 10 or more.', 0, 50)
    min_body_m: float = setting(
        0.02, 'A whole body is flat if three quarters of it lie this near to one plane.', 0, 1)
    max_noise_m: float = setting(
        0.018, "Reject nothing where the sensor's noise is greater than this.", 0, 1)


class Relief(Filter[ReliefSettings]):
    """Measures the greater principal curvature of the face, and judges it with its segment."""

    Settings = ReliefSettings
    limits = ('min_curvature',)
    vouches = True

    def judge(self, candidate: Candidate) -> Verdict:
        face, range_m = measures.face_shape(candidate), candidate.range_m
        if face is None or range_m is None:
            return ABSTAIN
        curvature = max(abs(face.lesser), abs(face.greater))
        if curvature >= self.settings.min_curvature and measures.rules_out_a_picture(candidate):
            return Verdict(Answer.KEEP, curvature)
        noise_m = candidate.noise.sigma(range_m)
        can_tell = (noise_m <= self.settings.max_noise_m and not candidate.is_cut
                    and face.share >= MIN_SHARE and face.roughness_m <= 1.25 * noise_m)
        is_flat = can_tell and self._is_flat(candidate, face, curvature, noise_m)
        return Verdict(Answer.REJECT if is_flat else Answer.ABSTAIN, curvature)

    def limit_for(self, value: float, score: float) -> float:
        """On a flat body, a face must be more curved than any print can be."""
        least = self.settings.min_curvature
        return measures.MAX_BEND if least <= value < measures.MAX_BEND else least

    def _is_flat(self, candidate: Candidate, face: measures.FaceShape, curvature: float,
                 noise_m: float) -> bool:
        limit = self.settings.min_curvature
        if curvature < limit and measures.is_flatter_than_a_face(candidate):
            # The side of a head is nearly flat too, so on a real body the face must be plainly so.
            return (measures.is_flatter_than_a_face(candidate, sigmas=4)
                    or not measures.has_a_persons_outline(candidate)
                    or not measures.has_relief(candidate))
        # A whole body shows that it is flat at about twice the range that a face does.
        if not limit or max(curvature, face.sigma) > measures.MAX_BEND:
            return False
        body = measures.body_shape(candidate)
        return body is not None and body.has_outline and body.off_plane_m < min(
            self.settings.min_body_m, measures.SHEET_SIGMAS * noise_m)
