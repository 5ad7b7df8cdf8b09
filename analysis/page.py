"""A self-contained HTML page. All that goes in is text, which the template escapes."""

from __future__ import annotations

import base64
import inspect
import io
import re
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2
import matplotlib
import pandas as pd
from matplotlib.figure import Figure

from farside.analysis import text

MOST_ROWS = 1100


class Page:
    def __init__(self, title: str) -> None:
        self.title = title
        self.blocks: list[dict[str, Any]] = []

    def heading(self, words: str) -> None:
        self.blocks.append({"kind": "heading", "text": words})

    def paragraphs(self, words: str) -> None:
        for paragraph in filter(str.strip, re.split(r"\n\s*\n", inspect.cleandoc(words))):
            self.blocks.append({"kind": "paragraph", "text": paragraph})

    def notice(self, words: str) -> None:
        self.blocks.append({"kind": "notice", "text": words})

    def facts(self, facts: Mapping[str, object]) -> None:
        spelt = {name: text.number(value) for name, value in facts.items()}
        self.blocks.append({"kind": "facts", "facts": spelt})

    def listing(self, words: str, caption: str, folded: bool = False) -> None:
        self.blocks.append({"kind": "listing", "text": words, "caption": caption, "folded": folded})

    def table(self, table: pd.DataFrame, caption: str = "", folded: bool = False) -> None:
        if len(table) > MOST_ROWS:
            caption += f" (the first {MOST_ROWS:,} of {len(table):,} rows)"
        self.blocks.append(
            {
                "kind": "table",
                "caption": caption,
                "folded": folded,
                "columns": [str(name) for name in table.columns],
                "numeric": [pd.api.types.is_numeric_dtype(kind) for kind in table.dtypes],
                "rows": text.cells(table.head(MOST_ROWS)).to_numpy().tolist(),
            }
        )

    def figure(self, figure: Figure, caption: str = "") -> None:
        drawing = io.BytesIO()
        style: Any = {"svg.fonttype": "none", "svg.hashsalt": "farside"}
        with matplotlib.rc_context(style), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")  # The browser draws the text.
            figure.savefig(drawing, format="svg", metadata={"Date": None}, dpi=150)
        image = base64.b64encode(drawing.getvalue()).decode()
        self.blocks.append({"kind": "figure", "image": image, "caption": caption})

    def html(self) -> str:
        source = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
        template = jinja2.Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True)
        return str(template.render(title=self.title, blocks=self.blocks))
