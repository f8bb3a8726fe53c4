"""SigLIP 2 as a teacher: a linear classifier of its embedding for each tag, which starts from words."""

from collections.abc import Callable

import numpy as np

from photod.classify.samples import Samples
from photod.features.description import Floats
from photod.learn.codebook import Array
from photod.learn.discriminant import cross_validated_scores, standardiser

# What a tag means, and what is easily mistaken for it.
PROMPTS = {
    "sunset": (
        ("a sunset", "the sky at sunrise", "an orange and pink evening sky at dusk"),
        ("a blue sky at midday", "a grey overcast day", "a street at night", "a lamp in a room"),
    ),
    "forest": (
        ("a forest", "a path in the woods", "dense trees in a jungle"),
        ("a garden", "a park with a lawn", "a field", "a potted plant"),
    ),
    "mountain": (
        ("mountains", "a mountain range on the horizon", "a view of rocky peaks and valleys"),
        ("a flat plain", "a beach", "a city skyline", "a stone wall"),
    ),
    "sea": (
        ("the sea", "a beach by the ocean", "a view of the coast"),
        ("a river", "a swimming pool", "a field under a blue sky", "a pond"),
    ),
    "desert": (
        ("a desert", "sand dunes in the desert", "an arid desert landscape"),
        ("a sandy beach", "a moor", "a dry grass field", "rocky hills"),
    ),
    "night": (
        ("outdoors at night", "a street at night", "a dark night sky"),
        ("outdoors in the daytime", "a dark room", "a silhouette against a cloudy sky", "a sunset"),
    ),
    "text": (
        ("a sign with words on it", "written text", "a poster with large letters"),
        ("a landscape", "a person", "a building", "an object"),
    ),
    "place": (("outdoors", "outside under the open sky"), ("indoors", "inside a room")),
}
ANY_PHOTO = "a photo"
# The labels may bend the classifier only a little, or it would learn the look of their few sources.
FREEDOM, WORDS_EMPHASIS = 0.001, 12


def prompt_directions(embed: Callable[[str], Floats]) -> dict[str, Floats]:
    """For each tag, the direction in which its pictures lie by the words alone."""
    anything = embed(ANY_PHOTO)
    means = {name: [np.mean(list(map(embed, side)), axis=0) for side in sides] for name, sides in PROMPTS.items()}
    return {name: meant - (mistaken + anything) / 2 for name, (meant, mistaken) in means.items()}


def fit_opinion(name: str, originals: Samples, prompt: Floats) -> tuple[Floats, Array]:
    """The direction that scores a tag, and the photos' scores. A labelled one is scored by a fit without its group."""
    embeddings, labels = np.stack(list(originals.embedding)), originals.label(name).astype(int)
    features, known = np.c_[embeddings, embeddings @ prompt], labels >= 0
    centre, scale = standardiser(features, np.r_[np.ones(len(prompt)), WORDS_EMPHASIS])
    standard = (features[known] - centre) * scale
    linear, scores = cross_validated_scores(
        standard, labels[known], np.ones(len(standard)), originals.group[known], FREEDOM
    )
    weights = linear.matrix[0] * scale
    direction = weights[:-1] + weights[-1] * prompt
    opinions = embeddings @ direction
    opinions[known] = scores[:, 0] - linear.offset[0] + centre @ weights
    spread = opinions.std()  # few labels give faint scores, which the penalty of a later fit would silence
    return (direction / spread).astype(np.float32), opinions / spread
