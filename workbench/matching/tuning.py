"""Every number that was tuned to make the matcher score well, and what it means.

Only ``FITTED`` comes from a fit. Unless a class says otherwise, the others were chosen by trying
round values on OAEI's Anatomy track and six Conference pairs, so they flatter those pairs a little.
``python -m benchmarks matching`` shows what a change does.
"""

FITTED = {
    "base": -3.5,
    "likeness": 3.6,
    "complete": 2.0,
    "sole_kind": 2.1,
    "outranked": -5.4,
    "outranked_twice": -4.0,
    "unmatched_ends": -2.4,
    "apart": -1.9,
}
"""What each measure adds to a candidate's prior log-odds: a logistic regression on OAEI's
references, which ``benchmarks/tuning/matching_prior.py`` repeats."""

CHOSEN = {"identifiers": 5.0, "content": 2.5, "instances": 1.0}
"""The same, set by judgement, since those references hold too little of this evidence to fit."""


class Trust:
    """How far a name is trusted to mean its entity and nothing else, from 0 to 1."""

    label, synonym, loose = 1.0, 0.9, 0.75
    """Loose names are abbreviations, serial numbers, and broader or narrower synonyms."""
    other_language = 0.6
    """The factor on a likeness across languages, where the entities share a language."""


class WordLikeness:
    """How well one word stands for another, from 0 to 1."""

    same_sound, least_spelling, shortest_misspelt = 0.95, 0.75, 5
    """Each edit takes its share of the word from the first, down to the second. A word of fewer
    letters than the third must sound the same."""
    same_stem, letter_lost, shortest_stem, longest_ending = 0.85, 0.03, 4, 4
    """The likeness of words with one stem, less the second for each letter by which the shorter
    word passes the stem. The other two are in letters."""
    swapped_in_synonyms, swapped_across = 0.95, 0.75
    """What many swaps approach: within one entity's names, and between the two ontologies."""
    wordnet, later_sense, senses = 0.8, 0.1, 2
    """The likeness in a word's first sense, the loss for a later one, and how many count."""


class NameLikeness:
    """From alike words to alike names."""

    unsaid = 0.75
    """The credit for a word that the other name lacks, but that its parent or whole supplies."""
    other_number = 0.6
    """The factor on names that each have a number or a letter of their own."""
    sure_lone_word = 0.8
    """A name of one word that is less alike than this counts as half complete."""


class Content:
    """Definitions, data values and instances. Set by judgement, and tried on generated data."""

    few = 2
    """A set of so many instances is half believed, as is a definition of half as many words."""
    values_gain = 1.5
    """From the cosine of two individuals' data values to their likeness."""
    unrelated = 0.5
    """The cosine of two embeddings at which likeness begins."""


class Standing:
    """What is added to likeness when the candidates of one entity compete."""

    content, shared_names, accepted = 0.5, 0.2, 3
    """For equal content, for many names in common, and for a reviewer's yes."""
    close = 0.2
    """A pair that trails its best rival by less can still be the only one of its kind."""


class Anchors:
    """The unrivalled pairs from which position is judged."""

    least, clear, settled = 0.4, 0.75, 0.85
    """The likeness at which a pair is an anchor, pairs up facts, and counts as matched."""
    inherited_end, unknown_end = 0.4, 0.5
    """The agreement of domains or ranges that match only through a parent, or cannot be judged."""


class Rules:
    """The model that the three methods share."""

    support, thinning = 2.0, 0.25
    """The log-odds that a match adds to a pair that is linked to it alike on both sides. A link
    is divided by this power of the number of links that leave its start, and that reach its end."""
    negligible, threshold = 0.005, 0.4
    """The prior below which a candidate is dropped, and the default threshold."""
    most_parents, strongest_parent = 4, 3
    """The parents of a node in the Bayesian network, and the log-odds past which all rank alike."""


class Search:
    """How widely candidates are sought. More finds little else on OAEI's pairs, and is slower."""

    words, names, content = (8, 0.2), (4, 0.2), (3, 0.3)
    """For each, how many of the nearest are kept, and their least cosine."""
    embeddings, an_entity = 3, 10
    """The nearest labels that are kept, and the candidates of one entity from all sources."""
    namesakes, near_namesakes, rare_feature, neighbours = 2_500, 25, 900, 6
    """The most pairs that may meet through one name, a name less a word, a feature, or a link."""
    background_namesakes = 3
    """A name that more entities of a background ontology bear lends no synonyms."""
