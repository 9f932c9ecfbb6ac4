import re

from hypothesis import given
from hypothesis import strategies as st

from frpbond.report.typeset import Grid, latex, latex_text, markdown, markdown_text

TEXT = st.text('\\{}$&#^_%~[]*<>|`"!@-:. \n\tab1', max_size=30)


@given(TEXT)
def test_latex_holds_no_command_or_special_character_but_our_own(text):
    ours = r"\\text(backslash|ascii(tilde|circum|grave)|less|greater|bar)\{\}|"
    ours += r"\\texttt\{\\char34\}|\\[&%$#_{}]|\{[][*]?\}"
    assert not re.search(r"[][\\{}$&#^_%~*<>|`\"\n]|--", re.sub(ours, "x", latex_text(text)))


@given(TEXT)
def test_markdown_escapes_all_markup_and_loses_nothing(text):
    escaped = markdown_text(text)
    assert re.sub(r"\\(.)", r"\1", escaped) == " ".join(text.split())
    assert not re.search(r"[][\\`*_<>|&~$#!@\n]|^-", re.sub(r"\\.", "x", escaped))


def test_every_part_of_a_table_is_escaped():
    grid = Grid("a_1", ["", "b_2"], {"c_3": [["d_4", "e_5"]]})
    for text in (latex([grid], ["f_6"]), markdown([grid], ["f_6"])):
        assert re.findall(r"(\w)\\_\d", text) == list("abcdef")
    assert "| d\\_4 | e\\_5 |" in markdown([grid], [])
    assert "d\\_4 & e\\_5 \\\\" in latex([grid], [])
