"""All the features that are timed."""

from benches.speed.features import browsing, history, navigation, pasting, searching

FEATURES = [
    *searching.FEATURES,
    *browsing.FEATURES,
    *navigation.FEATURES,
    *pasting.FEATURES,
    *history.FEATURES,
]
