"""All the features that are timed."""

from benches.speed.features import browsing, history, navigation, pasting, releases, searching

FEATURES = [
    *searching.FEATURES,
    *browsing.FEATURES,
    *navigation.FEATURES,
    *pasting.FEATURES,
    *history.FEATURES,
    *releases.FEATURES,
]
