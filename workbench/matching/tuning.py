"""Every number that was tuned to make the matcher score well, and what it means.

Only ``FITTED`` and ``PLACING`` come from a fit. Unless a class says otherwise, the others were
chosen by trying round values on OAEI's Anatomy track, six Conference pairs and five split
ontologies, so they flatter those a little. ``python -m benchmarks matching`` shows a change.
"""

FITTED = {
    "base": -3.2,
    "likeness": 2.3,  # The best of the likeness of names, definitions, values and instances.
    "labels": 1.2,  # The likeness of the preferred names.
    "complete": 2.1,  # Every word of either name has a good counterpart.
    "opposed": -1.1,  # A word of one name excludes a word of the other.
    "ambiguous": -0.7,  # The name is a synonym, and another entity has it too.
    "sole_kind": 1.7,  # The longer name covers every such thing in its ontology.
    "lead": 1.6,  # How far names that differ are ahead of any rival.
    "outranked": -1.5,  # How far the best rival is ahead,
    "outranked_twice": -3.5,  # and the best one of the other entity.
    "beaten": -2.1,  # A rival that is ahead has no better rival itself.
    "unmatched_ends": -3.1,  # Domains and ranges do not correspond.
    "together": 1.0,  # The share of the matched classes above either that are above both.
    "escaped": -1.5,  # The matches of one's kinds are no kinds of the other.
    "apart": -1.8,  # Both lie under matched classes, but under none together.
}
"""What each measure adds to a candidate's prior log-odds: a logistic regression on OAEI's
references and on split ontologies, which ``benchmarks/tuning/matching_prior.py`` repeats."""

CHOSEN = {
    "identifiers": 5.0,
    "content": 2.5,
    "instances": 1.5,
    "lone_synonym": -1.0,  # One word, not stated to be exact, is all that they share.
    "lone_guess": -1.0,  # Names of one word that are only alike: "radian", "radiance".
    "strangers": -2.0,  # Names that are not complete, in ontologies that share next to nothing.
    "one_language": -1.5,  # Bits of the number of shared languages, where only one agrees.
    "exchanged": -3.0,  # The names share words, and each has a further one of its own.
    "contrary": -3.0,  # The same words in another direction, or with another sign.
    "qualified": -6.0,  # One name adds a modifier that nothing explains away.
    "implied": -5.0,  # The head of one label is short for that of the other with a modifier.
    "one_of_several": -5.0,  # One name adds a modifier that tells its class from another.
    "marked": -5.0,  # One name adds a modifier that is known to narrow.
    "divided": -4.0,  # One entity has a trait by which the other's children are told apart.
    "scoped": -4.0,  # The ontologies say that one is the broader.
}
"""The same, set by judgement, since those references hold too little of this evidence to fit. The
last six are stern because a kind that is called equal to its family makes false axioms."""

PLACING = {
    "base": (-3.03, -2.29),
    "inherited": (1.92, 0.21),  # It is the match of the nearest matched class above.
    "entailed": (-0.49, 2.6),  # It is that, or above it.
    "elsewhere": (-1.47, -1.28),  # It is neither above that match nor below it.
    "is_named": (-0.76, -0.35),  # Its name is the narrower one less some modifiers;
    "named": (1.74, 1.66),  # how much of that name it is;
    "named_above": (-1.08, 0.66),  # it is above such a class.
    "lookalike": (2.25, 2.49),  # How near their names are.
    "lookalikes_parent": (
        0.0,
        0.0,
    ),  # The share of the classes with near names that are its children,
    "lookalikes_under": (-1.11, 2.24),  # and that lie under it. Likewise:
    "heads_parent": (2.56, 0.52),  # the classes with the same head word;
    "heads_under": (0.99, 2.22),
    "siblings_parent": (5.04, 1.0),  # the matches of the narrower one's siblings;
    "siblings_under": (-1.07, 4.03),
    "parts_parent": (3.56, 0.28),  # the classes related to the same things.
    "parts_under": (2.58, 5.57),
    "within": (0.42, 0.97),  # Between the two networks: P(broader | narrower),
    "covers": (1.89, 1.41),  # P(narrower | broader),
    "kinds_within": (3.35, 2.12),  # and the first from the matched kinds alone,
    "has_kinds": (-1.03, -0.81),  # if there are any.
    "leaf": (0.19, -1.17),  # It has no kinds.
    "size": (-0.6, -0.32),  # The logarithm of their number,
    "share": (0.31, 2.51),  # their share of the ontology,
    "children": (0.69, 0.11),  # and the logarithm of its children.
    "taken": (-0.82, -0.63),  # It has an equal.
}
"""What each measure of a class adds to the log-odds that it is the nearest one above a class of
the other side, and that it is above it at all, as ``benchmarks/tuning/matching_places.py`` fits."""


class Placing:
    """The choice of a broader class."""

    caution, stated, surest = 0.5, 6.0, 0.99
    """What being true is worth beside being nearest; the log-odds that an ontology's own word
    adds; and the most that is claimed, since 1 would make a verdict of it in a seed."""
    gap, last_gap = 0.5, 0.4
    """What it is worth that a class fills a gap, and so says what no equality already entails;
    and what is added where it has no kinds, as when the names differ only by a modifier."""
    filling, most_of_name = 0.6, 0.6
    """The least chance of a class that fills a gap, where it is ``named`` above the second."""
    named = 0.7
    """How far a name alone shows that a class is within the other ontology's subject."""
    own_evidence = 0.15
    """Without so many votes, a place that a class has by its parent's row is not repeated."""
    vague_share, vague_size = 0.5, 20
    """A class that holds more than both says too little to be proposed."""


class Trust:
    """How far a name is trusted to mean its entity and nothing else, from 0 to 1."""

    label, exact, synonym, loose, related = 1.0, 0.95, 0.9, 0.75, 0.5
    """An exact synonym is stated to be so. Abbreviations, hidden labels and codes are loose."""
    unscoped = 20
    """OBO calls a synonym related if no scope is given. An ontology with so many of those, and
    hardly any of another scope, does not use scopes, and they count as plain synonyms."""
    other_language = 0.6
    """The factor on a likeness across languages, where the entities share a language."""


class WordLikeness:
    """How well one word stands for another, from 0 to 1."""

    same_sound, least_spelling, shortest_misspelt = 0.95, 0.75, 5
    """Each edit takes its share of the word from the first, down to the second. A word of fewer
    letters than the third must sound the same."""
    shortest_sounded = 4
    """Shorter words sound alike by chance: "yaw", "jaw"."""
    prefix = 4
    """Among so many first letters, one that is replaced makes another word."""
    same_stem, letter_lost, shortest_stem, longest_ending = 0.85, 0.03, 4, 4
    """The likeness of words with one stem, less the second for each letter by which the shorter
    word passes the stem. The other two are in letters."""
    swapped_in_synonyms, swapped_across = 0.95, 0.75
    """What many swaps approach: within one entity's names, and between the two ontologies."""
    answered = 0.12
    """The least share of the rarer word's unmatched names that a swap across must account for."""
    agreed = 0.5
    """Against a swap across: this times the root of the words' uses in names of both sides."""
    wordnet, later_sense, senses = 0.8, 0.1, 2
    """The likeness in a word's first sense, the loss for a later one, and how many count."""


class NameLikeness:
    """From alike words to alike names."""

    unsaid = 0.75
    """The credit for a word that the other name lacks, but that its parent or whole supplies."""
    other_number = 0.6
    """The factor on names that each have a number or a letter of their own."""
    opposite = 0.5
    """How firmly a modifier must be known to rule out a match: as by one pair of siblings."""
    contrary = 0.3
    """The factor on names with like words that say different things."""
    mostly_head = 0.3
    """A word that is the head in more than this share of its names stands for a thing."""
    bare_code = 0.5
    """The factor on names that share only letters and numbers, unless they are equal labels."""
    long_code = 4
    """A code of so many runs of letters and digits, as a hash is, does not recur by chance."""
    sure_property = 0.6
    """The same as ``sure``, for properties whose other words repeat a domain or a range."""
    sure, sure_lone_word = 0.72, 0.9
    """Names that are less alike do not count as complete; the second is for names of one word."""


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
    verbatim = 0.01
    """For one spelling, which parts "glasses" from "glass" where the other side has both."""
    clear_lead = 0.5
    """A greater lead over every rival counts for no more."""
    close = 0.2
    """A pair that trails its best rival by less can still be the only one of its kind."""


class Anchors:
    """The unrivalled pairs from which position is judged."""

    least, clear, settled = 0.4, 0.75, 0.85
    """The likeness at which a pair is an anchor, pairs up facts, and counts as matched."""
    common_subject = 0.1
    """The share of matched entities from which two ontologies surely share a subject."""
    same_kinds = 0.5
    """With such a share of their kinds in common, a modifier in one name is taken for padding."""
    inherited_end, unknown_end = 0.4, 0.5
    """The agreement of domains or ranges that match only through a parent, or cannot be judged."""


class Rules:
    """The model that the three methods share."""

    support, thinning = 2.0, 0.25
    """The log-odds that a match adds to a pair that is linked to it alike on both sides. A link
    is divided by this power of the number of links that leave its start, and that reach its end."""
    negligible, threshold = 0.002, 0.4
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
    lookalikes, places, contained = (8, 0.2), 3, 20_000
    """For a class without an equal: the nearest names that vote on its place and their least
    cosine, the places that each vote yields, and the most names that may meet through a word."""
    depth = 30
    """The classes above a group of voters that are counted."""
    background_namesakes = 3
    """A name that more entities of a background ontology bear lends no synonyms."""
