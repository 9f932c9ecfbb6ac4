"""What every result that is a table can do: print briefly, show in a notebook, and become a data frame."""

from abc import ABC, abstractmethod
from typing import Any

MAX_ROWS_SHOWN = 60


class Tabular(ABC):
    """A dataclass that inherits from this needs `repr=False`."""

    @abstractmethod
    def table(self) -> dict[str, Any]:
        """Columns of equal length, by title."""

    @abstractmethod
    def summary(self) -> str:
        """One line that says what this is, with its main figure."""

    def to_frame(self) -> Any:
        """The table as a pandas data frame."""
        import pandas

        return pandas.DataFrame(self.table())

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.summary()}>"

    def _repr_html_(self) -> str:
        from html import escape

        def line(tag: str, cells: Any) -> str:
            texts = (f"{cell:.4g}" if isinstance(cell, float) else str(cell) for cell in cells)
            return f"<tr>{''.join(f'<{tag}>{escape(text)}</{tag}>' for text in texts)}</tr>"

        table = self.table()
        rows = zip(*(column[:MAX_ROWS_SHOWN] for column in table.values()), strict=True)
        hidden = max(map(len, table.values()), default=0) - MAX_ROWS_SHOWN
        more = f"<p>and {hidden:,} more rows</p>" * (hidden > 0)
        body = line("th", table) + "".join(line("td", row) for row in rows)
        return f"<p>{escape(self.summary())}</p><table>{body}</table>{more}"
