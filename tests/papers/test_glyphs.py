import random

import pytest

from coder.papers.read import read_paper
from tests.papers.handmade import drawn_font, named_font, write_line
from tests.typeset import typeset

PRINTED = "The groups were found to differ, t(24) = −19.27, p < .05, in all of the 12 rooms."


def read_test(tmp_path, font, equals, minus, less):
    parts = ["The groups were found to differ, t(24) ", equals, " ", minus, "19.27, p ", less]
    (sentence,) = read_paper(write_line(tmp_path / "a.pdf", [*parts, " .05, in all of the 12 rooms."], font)).sentences
    return sentence


@pytest.mark.parametrize("codes", [(4, 7, 8), (2, 3, 1), (13, 0, 10), (9, 0x93, 0x96)])
def test_glyphs_without_unicode_are_read_by_shape(tmp_path, codes):
    sentence = read_test(tmp_path, drawn_font("MathematicalPi-One", dict(zip(codes, "=−<", strict=True))), *codes)
    assert (sentence.text, sentence.doubtful) == (PRINTED, ())


@pytest.mark.parametrize("claimed", ["52,", "¼\x03b", '!#"', "⫽⫺⬍", "ϭϪϽ", "\ufffd\ufffd\ufffd", "\0\0\0", "><="])
def test_a_wrong_unicode_is_put_right_in_its_own_font_only(tmp_path, claimed):
    font = drawn_font("ABCDEF+AdvP7DA6", {65: "=", 66: "−", 67: "<"}, {65 + i: ord(c) for i, c in enumerate(claimed)})
    assert read_test(tmp_path, font, 65, 66, 67).text == PRINTED


def test_a_minus_that_claims_to_be_a_space_is_not_lost(tmp_path):
    font = drawn_font("AdvP4C4E74", {65: "=", 66: "−", 67: "<"}, {65: ord("="), 66: ord(" "), 67: ord("<")})
    assert read_test(tmp_path, font, 65, 66, 67).text == PRINTED


def test_the_reading_of_an_unknown_font_is_doubtful(tmp_path):
    sentence = read_test(tmp_path, drawn_font("Mystery", {4: "=", 5: "−", 6: "<"}), 4, 5, 6)
    assert sentence.text == PRINTED
    assert [sentence.text[i] for i in sentence.doubtful] == ["=", "−", "<"]


@pytest.mark.parametrize("font", [named_font("Mystery", "4 /g17"), drawn_font("Mystery", {4: "scribble"})])
def test_an_operator_that_cannot_be_read_is_not_invented(tmp_path, font):
    (sentence,) = read_paper(
        write_line(tmp_path / "a.pdf", ["It was there for all to see, p ", 4, " .05."], font)
    ).sentences
    assert sentence.text == "It was there for all to see, p \ufffd .05."
    assert sentence.doubtful == (sentence.text.index("\ufffd"),)


@pytest.mark.parametrize(
    ("font", "codes"),
    [
        (named_font("Universal-GreekwithMathPi", "2 /H11005 /H11002 7 /H11021"), (2, 3, 7)),
        (named_font("AdvP4C4E74", "3 /C0"), (0xBC, 3, ord("<"))),
        (named_font("AdvPS7DA6"), tuple(b"52,")),
    ],
)
def test_fonts_that_are_not_embedded_are_looked_up(tmp_path, font, codes):
    # The letters that stand in for a missing font have other widths, so spaces cannot be told.
    assert read_test(tmp_path, font, *codes).text.replace(" ", "") == PRINTED.replace(" ", "")


def test_every_operator_is_told_apart_whatever_its_code(tmp_path):
    chance = random.Random(4)
    for _ in range(5):
        glyphs = dict(zip(chance.sample([*range(1, 32), *range(33, 127)], 8), "=−<>≤+±×", strict=True))
        parts = [part for code in glyphs for part in ("one and two ", code, " ")]
        paper = read_paper(write_line(tmp_path / "a.pdf", [*parts, "end."], drawn_font("AdvMPi-One", glyphs)))
        assert paper.sentences[0].text == "".join(f"one and two {sign} " for sign in glyphs.values()) + "end."


def test_a_ligature_without_unicode_is_known_by_its_words(tmp_path):
    line = b"At \x0crst the change was not signi\x0ccant for any of them."
    path = write_line(tmp_path / "a.pdf", [line], named_font("Mystery", "12 /g3"))
    assert read_paper(path).sentences[0].text == "At first the change was not significant for any of them."


@pytest.mark.parametrize(
    ("source", "text", "raised"),
    [
        ("$F_(1,16) = 22.26$", "F1,16 = 22.26", ""),
        ("_t_#sub[16] = −2.14", "t16 = −2.14", ""),
        ("$t(47) = -2.31$, $p < .05$", "t(47) = −2.31, p < .05", ""),
        ("$chi^2 (3) = 61.50$, $p = 2.8 times 10^(-13)$", "χ2(3) = 61.50, p = 2.8 × 10−13", "2−13"),
        ("χ#super[2];(1) = 4.20", "χ2(1) = 4.20", "2"),
        ("χ²(1) = 4.20", "χ2(1) = 4.20", "2"),
        ("η#sub[p]#super[2] = .08", "ηp2 = .08", "2"),
        ("_R_#super[2] = .31", "R2 = .31", "2"),
        ("_M_#sub[diff] = 12", "Mdiff = 12", ""),
        ("_p_ = 2.8 × 10#super[−13]", "p = 2.8 × 10−13", "−13"),
        ("_M_ = 3.41#super[2]", "M = 3.41", ""),
        ("_M_ = 3.41#super(typographic: false)[2]", "M = 3.41", ""),
        ("_p_ = .10#super[3]", "p = .10", ""),
        ("as others#super[12,14–16] say", "as others say", ""),
    ],
)
def test_scripts_stay_in_line_and_note_marks_are_left_out(tmp_path, source, text, raised):
    path = typeset(tmp_path / "a.pdf", f"The first of the findings was {source} in the whole of the sample.")
    (sentence,) = read_paper(path).sentences
    assert sentence.text == f"The first of the findings was {text} in the whole of the sample."
    assert "".join(sentence.text[i] for i in sentence.superscripts) == raised
