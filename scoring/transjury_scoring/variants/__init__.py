"""Terms that a translation renders in more than one way."""

from transjury_scoring.variants.counting import TermVariants, Variant, count_renderings
from transjury_scoring.variants.segments import Segment, aligned_segments

__all__ = ["Segment", "TermVariants", "Variant", "aligned_segments", "count_renderings"]
