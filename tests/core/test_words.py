import pytest

from workbench.core.words import counted, singular, split_name, tokens, with_article

NOUNS = {
    "artery": "arteries",
    "class": "classes",
    "reflex": "reflexes",
    "branch": "branches",
    "approach": "approaches",
    "rash": "rashes",
    "virus": "viruses",
    "calorie": "calories",
    "headache": "headaches",
    "disease": "diseases",
    "kidney": "kidneys",
    "tie": "ties",
}


@pytest.mark.parametrize(("one", "several"), NOUNS.items())
def test_a_noun_and_its_plural_meet(one, several):
    assert singular(several.title()) == singular(one) == one
    assert (counted(1, one), counted(0, one)) == (f"1 {one}", f"0 {several}")


@pytest.mark.parametrize(
    "name", ["RenalArteries", "renal_artery", "Renal arteries", "RENAL-ARTERY", "rénalArtery"]
)
def test_every_style_of_name_gives_the_same_tokens(name):
    assert tokens(name) == ("renal", "artery")


def test_a_name_that_is_shown_keeps_its_spelling():
    assert split_name("caféAuLait_spot's  URLs") == ["café", "Au", "Lait", "spot's", "URLs"]
    assert (split_name(""), tokens("?")) == ([], ())


@pytest.mark.parametrize(
    "phrase",
    [
        *("an Ulcer", "an Umbrella", "an Unknown", "an Uninsured person", "an “Artery”"),
        *("a University", "a User", "a Uterus", "a Urine test", "a European", "a One-way street"),
        *("an Hour", "a Hospital", "an Éclair", "an Oncologist", "an Urgent case", "a Vein"),
        *("an MRI", "an X-ray", "an mRNA", "an HIVTest", "a URL", "a CT scan", "a NATO member"),
        *("an 8-cell embryo", "an 18th birthday", "a 180 degree turn", "a "),
    ],
)
def test_the_article_goes_by_sound(phrase):
    assert with_article(phrase.partition(" ")[2]) == phrase
