import doctest
import importlib.metadata
from pathlib import Path

import pytest

import linesum

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("page", ["README.md", "python/README.md", "docs/python.md"])
def test_the_examples_give_what_they_show(page):
    # A fence would count as part of an example's output.
    text = (ROOT / page).read_text(encoding="utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert (failed, tried > 0) == (0, True)


def test_the_wheel_has_its_readme():
    assert "import linesum" in importlib.metadata.metadata("linesum").get_payload()


def test_the_packages_own_example():
    assert doctest.testmod(linesum) == (0, 1)
