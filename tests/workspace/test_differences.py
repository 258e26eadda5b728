import random

from docmining.workspace.queries.highlighting import Difference, differences


def test_a_changed_number_is_shown_with_the_words_around_it():
    old, new = "Biên nhận. Đã nhận 5.000.000 đồng của ông Hòa.", "BIÊN NHẬN\nĐã nhận  7.000.000 đồng\ncủa ông Hoà"
    assert list(differences(old, new)) == [
        Difference("BIÊN NHẬN Đã nhận", "5.000.000", "7.000.000", "đồng của ông Hoà")
    ]


def test_an_empty_text_differs_by_all_its_words():
    assert list(differences("", "không chấp thuận")) == [Difference("", "", "không chấp thuận", "")]
    assert list(differences("", "")) == []


def test_any_one_changed_word_of_a_long_text_is_the_only_difference(samples):
    words = " ".join(path.read_text("utf-8") for path in sorted(samples.iterdir())[:30]).split()
    for at in random.Random(1).sample([at for at, word in enumerate(words) if word.isalpha()], 20):
        [found] = differences(" ".join(words), " ".join([*words[:at], "zzz", *words[at + 1 :]]))
        assert (found.old, found.new) == (words[at], "zzz")
