"""Whole jobs that are no command. They use only what the release has too."""

from functools import partial
from itertools import cycle, islice

from timing import Measurement, waited

from contenders.sheets import COLUMNS, tests


def read_workbook(rows: int) -> Measurement:
    """Through `predict` with one published equation, whose own time is small."""
    import xlsxwriter

    import frpbond

    with xlsxwriter.Workbook("tests.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate([COLUMNS, *tests(rows)]):
            sheet.write_row(number, 0, row)
    return waited(partial(frpbond.predict, "sheet", "tests.xlsx", model="chen-teng"))


def shear_search(fits: int) -> Measurement:
    """Every other one of the paper's 132 networks, on the published beams with stirrups, in one process."""
    from frpbond.tables.databases import literature
    from frpbond.workflows.papers import shear
    from frpbond.workflows.study import run_study

    beams = literature("shear")
    beams = beams.only(beams.columns["rho_v"] > 0)
    hidden = list(islice(cycle(shear.architectures()[::2]), fits))
    study = shear.plan_search(beams.columns, beams.series, hidden=hidden, runs=1)
    return waited(partial(run_study, study))
