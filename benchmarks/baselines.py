"""The peers: the field's usual methods, on arrays of counts with a row for each text."""

import numpy as np
import ruptures
from lambdag.language_models.kneser_ney import KneserNeyLanguageModel
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.ndimage import uniform_filter1d
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.preprocessing import StandardScaler, normalize
from sklearn.svm import LinearSVC

SCALES = ("rates", "roots", "counts")


def rates(counts):
    return normalize(np.asarray(counts, dtype=float), "l1")


def z_scores(counts, background=None, transform=rates):
    """Rates standardised by their mean and spread in `background`, or else in `counts`."""
    scaler = StandardScaler().fit(transform(counts if background is None else background))
    return scaler.transform(transform(counts))


def roots(counts):
    return np.sqrt(rates(counts))


def cosine_delta(texts, known, background):
    """The cosine between z-scores, text by known text."""
    return normalize(z_scores(texts, background)) @ normalize(z_scores(known, background)).T


def impostors(texts, known, background, metric, rounds=100):
    """The known text's mean reciprocal rank among impostors, over random halves of the words.

    The metric is "minmax" on scaled rates, or "cosine" on z-scores of the rates' roots.
    """
    rng, rows = np.random.default_rng(0), np.vstack([texts, known, background])
    if metric == "minmax":
        points = StandardScaler(with_mean=False).fit_transform(rates(rows))
    else:
        points = z_scores(rows, transform=roots)
    score = np.zeros((len(texts), len(known)))
    for _ in range(rounds):
        half = points[:, rng.random(points.shape[1]) < 0.5]
        asked, claimed, others = np.split(half, [len(texts), len(texts) + len(known)])
        rivals = np.vstack([claimed, rng.permutation(others)[:50]])
        if metric == "minmax":
            near = -cdist(asked, rivals, "braycurtis")  # Ordered as the min-max similarity is.
        else:
            near = normalize(asked) @ normalize(rivals).T
        score += 1 / (1 + (near[:, None, len(known) :] > near[:, : len(known), None]).sum(axis=2))
    return score / rounds


def svm(texts, hands, background=()):
    """Each hand's linear SVM against the `background`, or else against the other hands.

    `hands` holds each hand's passages. The margins are returned, text by hand.
    """
    rows = np.vstack([*hands, *background])
    owner = np.repeat(range(len(hands) + 1), [*map(len, hands), sum(map(len, background))])
    points, asked = (normalize(z_scores(x, rows, roots)) for x in (rows, texts))
    margins = []
    for hand in range(len(hands)):
        used = np.isin(owner, [hand, len(hands)]) if background else slice(None)
        machine = LinearSVC(class_weight="balanced", random_state=0)
        margins.append(machine.fit(points[used], owner[used] == hand).decision_function(asked))
    return np.column_stack(margins)


def lambda_g(texts, known, background, order, samples=30):
    """LambdaG on lists of masked sentences, text by known text.

    These are the package's own grammar models. Its reference models are drawn once for all the
    pairs, where `LambdaGMethod` would draw them again for each.
    """
    rng, length = np.random.default_rng(0), round(np.mean([len(text) for text in known]))

    def log_likelihoods(sentences):
        model = KneserNeyLanguageModel(order, discount=0.75)
        for sentence in sentences:
            model.fit(sentence)
        return [sum(np.log10(model.probabilities(s)).sum() for s in text) for text in texts]

    drawn = (rng.choice(len(background), length, replace=False) for _ in range(samples))
    usual = np.mean([log_likelihoods([background[i] for i in chosen]) for chosen in drawn], axis=0)
    return (np.array([log_likelihoods(text) for text in known]) - usual).T


def best_cut(units, kernel):
    """The share of the variance that ruptures' best single cut explains, and that cut."""
    points = z_scores(units, transform=roots)
    cut = ruptures.KernelCPD(kernel, min_size=1).fit(points).predict(1)[0]
    points = normalize(points) if kernel == "cosine" else points
    left = sum(len(part) * part.var(axis=0).sum() for part in np.split(points, [cut]))
    return 1 - left / (len(points) * points.var(axis=0).sum()), cut


def ward(texts, groups):
    """Ward's clusters by Cosine Delta."""
    return cut_tree(linkage(normalize(z_scores(texts)), "ward"), groups).ravel()


def k_means(texts, groups, scale, window=1):
    """Clusters of rows, weighted by length and each averaged over `window` neighbours.

    Each of the `SCALES` standardises: the rates, their roots, or the counts by Poisson's law.
    """
    lengths = texts.sum(axis=1)
    if scale == "counts":
        expected = np.outer(lengths, rates([texts.sum(axis=0)])) + 1e-9
        points = (texts - expected) / np.sqrt(expected)
    else:
        points = z_scores(texts, transform=roots if scale == "roots" else rates)
    points = uniform_filter1d(normalize(points), window, axis=0)
    search = KMeans(groups, n_init=10 * groups, random_state=0)
    return search.fit_predict(points, sample_weight=lengths)


def rolling_delta(units, hands, window, metric):
    """Give each unit the hand nearest to the `window` units centred on it.

    The metric is "cityblock" for Burrows's Delta, or "cosine". `hands` holds each hand's passages.
    """
    rows = np.vstack(hands)
    windows = uniform_filter1d(np.asarray(units, dtype=float), window, axis=0, mode="constant")
    centres = [z_scores(hand, rows).mean(axis=0) for hand in hands]
    return cdist(z_scores(windows, rows), centres, metric).argmin(axis=1)
