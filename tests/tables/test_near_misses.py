"""Rows that only look like summaries, and the unit that a refusal suggests."""

JOINT = "150,35,50,230,0.167,200"


def test_a_test_a_few_percent_from_the_mean_is_kept_under_any_name(read):
    loads = {"A-1": 12.13, "A-2": 13.41, "A-3": 11.92, "retest": 12.77}
    text = "\n".join(
        ["name,bc,fc,bf,Ef,tf,Lf,Pu", *(f"{name},{JOINT},{load}" for name, load in loads.items())]
    )
    assert read(text, with_target=True, skip_bad_rows=True).rows.tolist() == [2, 3, 4, 5]


def test_an_average_specimen_is_a_case_to_predict(read):
    text = "name,bc,fc,bf,Ef,tf,Lf\nA-1,150,30,50,230,0.167,100\nA-2,150,40,50,230,0.167,200\n"
    assert read(text + "Average,150,35,50,230,0.167,150", skip_bad_rows=True).rows.tolist() == [2, 3, 4]


def test_the_suggested_unit_fits_the_numbers_as_they_are_written(refusal):
    rows = "\n".join(f"150,{fc},50,230,0.167,200" for fc in (30, 35, 40))
    assert "If it is in MPa" in refusal("bc,fc (psi),bf,Ef,tf,Lf\n" + rows)
