import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import multivariate_normal

from photod.learn.codebook import BREADTH
from photod.learn.discriminant import balanced, cluster_features
from photod.learn.fit import fit_head, fit_points, update_head
from photod.learn.head import Head, Projection
from photod.learn.lvq import learn_codebooks, shortest_codebook
from photod.learn.records import from_arrays, picked, stacked, to_arrays

PLANE = Projection(np.eye(2), np.zeros(2))


def two_classes(count, seed, apart=2.0, features=20):
    rng = np.random.default_rng(seed)
    labels = rng.integers(2, size=count)
    samples = rng.normal(size=(count, features))
    samples[:, 0] += apart * labels
    return samples, labels


def clusters(centres, each=150, seed=0):
    centres = np.repeat(np.array(centres, float), each, axis=0)
    return centres + np.random.default_rng(seed).normal(size=centres.shape)


def plane_head(points, labels, bags=3):
    return fit_points(PLANE, points, labels, np.ones(len(labels)), evenness=0, slots=6, bags=bags)


@pytest.fixture(scope="module")
def head():
    return fit_head(*two_classes(3000, 0), freedom=1)[0]


@pytest.mark.parametrize("count", [1, 2, 4])
def test_modified_mdl_finds_as_many_codewords_as_there_are_clusters(count):
    points = clusters([(0, 0), (12, 0), (0, 12), (12, 12)][:count])
    assert len(shortest_codebook(points, np.ones(len(points)), 8, np.random.default_rng(0))) == count


def test_the_density_is_the_weighted_mixture_on_the_codewords():
    points, labels = clusters([(0, 0), (9, 0), (0, 9)]), np.repeat([0, 0, 1], 150)
    book = picked(learn_codebooks(points, labels, np.ones(450), slots=4, bags=1, rng=np.random.default_rng(0)), 0)
    variance = BREADTH * np.average(book.variances.reshape(-1, 2), axis=0, weights=book.counts.ravel()).max()
    direct = [
        sum(n / counts.sum() * multivariate_normal(v, variance).pdf(points) for v, n in zip(words, counts, strict=True))
        for words, counts in zip(book.vectors, book.counts, strict=True)
    ]
    ours = book.log_densities(book.distances(points.T))
    np.testing.assert_allclose(ours[1] - ours[0], np.log(direct[1] / direct[0]), atol=1e-3)


def test_classes_that_no_line_separates_are_told_apart():
    centres, labels = [(0, 0), (8, 8), (0, 8), (8, 0)], np.repeat([0, 0, 1, 1], 150)
    assert (plane_head(clusters(centres), labels).judge(clusters(centres, seed=1)).decisions() == labels).mean() > 0.99


def test_accuracy_is_near_the_bayes_limit_and_confidence_is_calibrated(head):
    samples, labels = two_classes(20_000, 1)
    posteriors = head.judge(samples).posteriors
    right, confidence = posteriors.argmax(axis=0) == labels, posteriors.max(axis=0)
    assert right.mean() > 0.83  # the limit is 0.841
    assert right[abs(confidence - 0.9) < 0.03].mean() == pytest.approx(0.9, abs=0.03)


def test_labels_that_are_noise_bring_no_confidence_even_with_more_features_than_samples():
    noise, _ = fit_head(*two_classes(200, 0, apart=0, features=400), freedom=1)
    assert np.median(noise.judge(two_classes(500, 1, apart=0, features=400)[0]).posteriors.max(axis=0)) < 0.65


def test_rejecting_more_leaves_fewer_errors(head):
    samples, labels = two_classes(5000, 2)
    decisions = [head.judge(samples).decisions(confidence) for confidence in (0.5, 0.8, 0.95)]
    errors = [(decided != labels)[decided >= 0].mean() for decided in decisions]
    assert errors[0] > 1.5 * errors[1] > 2.25 * errors[2]


def test_a_sample_unlike_any_in_training_is_rejected(head):
    samples = two_classes(500, 3)[0]
    assert not head.judge(samples).outlier.any()
    samples[:, 0] += 40
    assert (head.judge(samples).decisions() == -1).all()


def test_the_bar_is_higher_where_the_head_errs_more_than_it_expects():
    points, labels = clusters([(0, 0), (0, 30), (9, 0), (9, 30)], 400), np.repeat([0, 0, 1, 1], 400)
    labels[:400:12], labels[800:1200:12] = 1, 0  # wrong labels, in the lower half only
    caution = plane_head(points, labels).judge(points).caution.reshape(4, -1).mean(axis=1)
    assert caution[[0, 2]].mean() > caution[[1, 3]].mean()


def test_an_update_learns_a_new_cluster_and_keeps_the_old_ones():
    old, labels = clusters([(0, 0), (0, 14), (14, 0), (14, 14)]), np.repeat([0, 0, 1, 1], 150)
    before, new = plane_head(old, labels), clusters([(5.5, 14)], 60, seed=1)
    after = update_head(before, new[:30], np.ones(30, int), np.full(30, 10.0))
    assert (
        (before.judge(new[30:]).decisions() == 1).mean() < 0.2 < 0.8 < (after.judge(new[30:]).decisions() == 1).mean()
    )
    assert (after.judge(old).decisions() == labels).mean() > 0.98


def test_a_few_wrong_samples_do_not_undo_what_was_learnt(head):
    samples, labels = two_classes(4000, 4)
    after = update_head(head, samples[:20], 1 - labels[:20], np.ones(20))
    assert (after.judge(samples).scores.argmax(axis=0) == head.judge(samples).scores.argmax(axis=0)).mean() > 0.97


@settings(max_examples=10)
@given(st.integers(0, 1000), st.integers(1, 9))
def test_stacked_heads_judge_as_they_do_alone(head, seed, count):
    other, _ = fit_head(*two_classes(100, seed, apart=-3))
    samples, both = two_classes(count, seed)[0], from_arrays(Head, to_arrays(stacked([head, other])))
    for index, alone in enumerate((head, other)):
        np.testing.assert_allclose(both.judge(samples).posteriors[index], alone.judge(samples).posteriors, atol=1e-5)
        assert (both.judge(samples).decisions(0.7)[index] == alone.judge(samples).decisions(0.7)).all()


def test_feature_clustering_averages_the_features_that_move_together():
    rng = np.random.default_rng(0)
    matrix = cluster_features(np.tile(rng.normal(size=(200, 3)), 4) + rng.normal(0, 0.1, (200, 12)), 3)
    assert sorted(tuple(np.flatnonzero(row == 0.25)) for row in matrix) == [(0, 3, 6, 9), (1, 4, 7, 10), (2, 5, 8, 11)]


@given(st.lists(st.integers(0, 2), max_size=40))
def test_balanced_weights_give_each_class_the_same_share(extra):
    labels = np.array([0, 1, 2, *extra])
    np.testing.assert_allclose(np.bincount(labels, balanced(labels, np.ones(len(labels)))), len(labels) / 3)
