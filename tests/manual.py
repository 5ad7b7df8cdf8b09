"""Taking the examples out of the manual, so that tests can run them."""

import re

from support import ROOT


def examples(page, language="python"):
    """The code blocks of a page such as docs/sst.md."""
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
