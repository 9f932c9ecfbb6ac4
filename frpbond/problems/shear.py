"""Shear strength of a concrete beam reinforced with FRP bars, with or without FRP stirrups."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from frpbond.arrays import Array, Columns, Mask
from frpbond.equations import shear, shear_design
from frpbond.problems import codes, concrete, materials, recorded
from frpbond.problems.forms.shear import FORM
from frpbond.problems.problem import Problem, Rule, Specimen, equations_for
from frpbond.problems.quantity import Quantity, choice
from frpbond.problems.sizing import embedded

BEND_RADIUS = 3.0

INPUTS = (
    Quantity("bw", "width of the web", "mm", (30, 5000), ("b", "width", "web width", "beam width")),
    Quantity("d", "effective depth", "mm", (40, 5000), ("effective depth",)),
    Quantity(
        "a_d",
        "shear span over the effective depth",
        "",
        (0.2, 20),
        ("shear span ratio", "shear span-to-depth ratio"),
    ),
    materials.CONCRETE_STRENGTH,
    Quantity(
        "rho_f",
        "ratio of the longitudinal FRP, as a fraction",
        "",
        (0.0002, 0.1),
        ("rho", "rho_l", "rho_fl", "rohfl", "reinforcement ratio", "longitudinal reinforcement ratio"),
    ),
    Quantity(
        "Ef",
        "elastic modulus of the longitudinal FRP",
        "GPa",
        materials.FRP_MODULUS,
        ("Efl", "El", *materials.MODULUS_ALIASES),
    ),
    Quantity(
        "rho_v",
        "ratio of the FRP stirrups, as a fraction, 0 without any",
        "",
        (0, 0.035),
        ("rho_w", "rho_fv", "rho_fw", "rohfw", "rho_t", "stirrup ratio", "shear reinforcement ratio"),
        required=False,
        default=0.0,
    ),
    Quantity(
        "Ev",
        "elastic modulus of the stirrups",
        "GPa",
        (0, materials.FRP_MODULUS[1]),
        ("Efv", "Efw", "Ew", "stirrup modulus"),
        required=False,
        default=0.0,
        least_nonzero=materials.FRP_MODULUS[0],
    ),
    Quantity(
        "fv",
        "tensile strength of the stirrups' straight part",
        "MPa",
        (0, 7000),
        ("ffuv", "ffuw", "fuv", "stirrup strength"),
        required=False,
        default=0.0,
        least_nonzero=100,
    ),
    Quantity(
        "bend_radius",
        "inner radius of the stirrups' bends in bar diameters, for the codes",
        "",
        (0.5, 20),
        ("rb/db",),
        required=False,
        default=BEND_RADIUS,
        setting=True,
    ),
    Quantity(
        "h", "overall depth, for the codes; d / 0.9 if absent", "mm", (40, 6000), required=False, setting=True
    ),
)


def _height(columns: Columns) -> Array:
    return np.where(np.isnan(columns["h"]), columns["d"] / 0.9, columns["h"])


def _undescribed(rho_v: Array, value: Array) -> Mask:
    return (rho_v > 0) & ~(value > 0)


def _stirrups_need(name: str, what: str) -> Rule:
    message = f"rho_v is {{rho_v}} but {name} is absent or 0: give the stirrups' {what}, or set rho_v to 0"
    return Rule(("rho_v", name), _undescribed, message)


def _assume(specimen: Specimen) -> Iterator[str]:
    if specimen["rho_v"] == 0:
        yield "no stirrups, since rho_v is absent or 0"
    elif specimen["bend_radius"] == BEND_RADIUS:
        yield f"stirrups bent to a radius of {BEND_RADIUS:g} bar diameters"


def _ceiling(x: Columns) -> Array:
    return 0.75 * x["fc"] * x["bw"] * x["d"] / 1000


_PROBLEM = Problem(
    name="shear",
    title="Shear strength of an FRP-reinforced concrete beam",
    inputs=INPUTS,
    target=Quantity(
        "V",
        "shear force at failure",
        "kN",
        (1, 9000),
        ("Vu", "Vexp", "Vtest", "shear strength", "shear capacity", "ultimate shear"),
    ),
    equations=equations_for("shear", shear.FAMILY),
    reference="aci-440",
    forms=(FORM,),
    database="shear",
    shipped=("recommended", "bayes"),
    ceiling=_ceiling,
    derivations=(recorded.STIRRUPS, *recorded.concrete_strengths()),
    rising=("fc", "rho_f", "Ef", "rho_v", "Ev", "fv"),
    solvable=("rho_v",),
    sizing=embedded.SHEAR,
    natural_input="a_d",
    caution="Shear alone is no member check: the governing code decides.",
    remarks=("No value here has a safety factor.",),
    rules=(
        _stirrups_need("Ev", "elastic modulus"),
        _stirrups_need("fv", "tensile strength"),
        concrete.DEPTH_RULE,
    ),
    symbols={"h": _height},
    part_of={"Ev": "rho_v", "fv": "rho_v"},
    assume=_assume,
)
PROBLEM = codes.with_codes(
    _PROBLEM,
    shear_design.DESIGNS,
    replace(_PROBLEM.quantity("a_d"), required=False),  # only some codes read it
    codes.FORCE,
    materials.FIBRE,
    codes.EXPOSURE,
    choice("member", "kind of member: a slab needs no least stirrups", shear.MEMBERS, default=0.0),
)
