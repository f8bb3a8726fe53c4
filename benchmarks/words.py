"""How well `search` and `teach` find what photos show.

python -m benchmarks.words FOLDER CATALOG

FOLDER has photos/ and labels.csv, with the columns `file`, `shows` and `may_show` (words with | between) and `caption`.
The catalog is made and indexed if it does not exist. A photo that only may show a word counts neither way.
"""

import argparse
import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.learning_teach import EXAMPLES, promised, rates
from photod import Library
from photod.catalog import pictures, word_embeddings
from photod.classify.taught.indexed import learn_indexed
from photod.classify.taught.rules import indexed_features
from photod.classify.taught.whole import feature_sets, learn_whole
from photod.config import Config
from photod.features.basis import shipped_basis
from photod.features.signature import Signature
from photod.features.word_embedding import WIDTH
from photod.features.word_matching import Matcher, matches
from photod.organize.word_search import embed

ABSENT = ("waterfall", "camel", "saxophone", "pyramid", "snake", "chess", "rocket", "tornado", "harp", "octopus")
CAPTIONS = 200
RARE = 3  # photos that show a rare thing, besides the examples
WAYS = ("examples, not indexed", "examples", "examples and name", "words alone")


@dataclass(frozen=True)
class Labelled:
    rows: list[dict[str, str]]
    signatures: list[Signature]
    embeddings: list[bytes]

    def split(self, word):
        """The places of the photos that show the word, and of those that do not."""
        shows, may = (np.array([word in row[name].split("|") for row in self.rows]) for name in ("shows", "may_show"))
        return np.flatnonzero(shows), np.flatnonzero(~shows & ~may)


def measure_search(library, photos, words, rng):
    def found(text):
        return [photo.path.name for photo in library.search(*text.split())]

    places, whole, small = {row["file"]: place for place, row in enumerate(photos.rows)}, [], []
    for word in words:
        showing, others = photos.split(word)
        judged, results = np.r_[showing, others], np.array([places[name] for name in found(word)], int)
        first = np.isin(results[np.isin(results, judged)][:5], showing).sum() / 5
        whole.append([*rates(np.isin(judged, results), np.isin(judged, showing)), first])
        few = np.r_[rng.permutation(showing)[:7], rng.permutation(others)[:14]]
        strengths = Matcher.of(embed(word)[None]).strengths(b"".join(photos.embeddings[k] for k in few))[:, 0]
        small.append(rates(np.isin(few, few[matches(strengths)]), np.isin(few, showing))[0])
    print("F1 {:.2f}, precision {:.2f}, recall {:.2f}, right among the first five {:.2f}".format(*np.mean(whole, 0)))
    print(f"F1 in a library of 21, a third of which shows the thing: {np.mean(small):.2f}")
    print(f"results for an absent thing: {np.mean([len(found(word)) for word in ABSENT]):.2f}")
    asked = [photos.rows[k] for k in rng.permutation(len(photos.rows))[:CAPTIONS]]
    print(f"among the first five for its caption: {np.mean([r['file'] in found(r['caption'])[:5] for r in asked]):.2f}")


def taught_rule(way, word, examples, library):
    basis, none = shipped_basis("network"), examples[:0]
    if way == WAYS[0]:
        return learn_whole(examples[:, :-WIDTH], none[:, :-WIDTH], [library[:, :-WIDTH]], feature_sets(basis)).rule
    words = None if way == WAYS[1] else (word, embed(word))
    return learn_indexed(none if way == WAYS[3] else examples, none, [library], basis, words, None).rule


def measure_teaching(photos, words, rng):
    features = indexed_features([signature.summary_bytes() for signature in photos.signatures], photos.embeddings)
    print(f"{'taught by':<24}{'showing it':>10}    F1  precision  expected  recall  tags nothing")
    for most in (None, EXAMPLES + RARE):
        drawn = {word: rng.permutation(photos.split(word)[0])[:most] for word in words}
        for way in WAYS:
            trials = []
            for word, showing in drawn.items():
                library = np.r_[showing[EXAMPLES:], photos.split(word)[1]]
                rule = taught_rule(way, word, features[showing[:EXAMPLES]], features[library])
                chances = rule.chances([photos.signatures[k] for k in library], [photos.embeddings[k] for k in library])
                given = chances >= 0.5
                f1, precision, recall = rates(given, np.isin(library, showing))
                trials.append([f1, precision if given.any() else np.nan, promised(chances), recall, not given.any()])
            figures = "{:6.2f}{:11.2f}{:10.2f}{:8.2f}{:14.2f}".format(*np.nanmean(trials, axis=0))
            print(f"{way:<24}{RARE if most else 'all':>10}{figures}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("catalog", type=Path)
    arguments, rng = parser.parse_args(), np.random.default_rng(2)
    with (arguments.folder / "labels.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    words = sorted({word for row in rows for word in row["shows"].split("|") if word})
    with Library.open(arguments.catalog, config=Config(), create=True) as library:
        library.scan([arguments.folder / "photos"])
        library.index()
        by_name = {Path(path).name: id_ for path, id_ in library.catalog.run("select path, picture_id from photos")}
        ids = [by_name[row["file"]] for row in rows]
        stored = word_embeddings.load(library.catalog, ids)
        signatures = [Signature.from_bytes(*pictures.stored_features(library.catalog, id_)) for id_ in ids]
        photos = Labelled(rows, signatures, [stored[id_] for id_ in ids])
        print(f"{len(rows)} photos, {len(words)} words")
        measure_search(library, photos, words, rng)
    measure_teaching(photos, words, rng)


if __name__ == "__main__":
    main()
