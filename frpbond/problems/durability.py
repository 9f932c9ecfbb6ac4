"""FRP bonded to concrete after heat, moisture or salt: the 19 factors of Wang et al., and three usual sizes.

The 19 stand in the order of Table 1 of Appl. Sci. 2024, 14(13), 5474. Each is optional, and a model needs those
that its tests had.
"""

from collections.abc import Iterator
from dataclasses import replace

from frpbond.problems import materials, recorded
from frpbond.problems.forms.durability import exponents
from frpbond.problems.problem import Problem, Specimen
from frpbond.problems.quantity import Quantity


def _exposure(name: str, meaning: str, unit: str, plausible: tuple[float, float], *aliases: str) -> Quantity:
    return Quantity(name, meaning, unit, plausible, aliases, required=False, default=0.0)


EXPOSURES = (
    _exposure("chloride_concentration", "chloride concentration of the solution", "%", (0, 100), "chloride"),
    _exposure(
        "sulfate_concentration",
        "sulfate concentration of the solution",
        "%",
        (0, 100),
        *("sulfate", "sulphate", "sulphate concentration"),
    ),
    _exposure(
        "cycles", "duration of the exposure or of its cycles", "d", (0, 20_000), "duration", "exposure time"
    ),
    _exposure("soaking_time", "soaking time in each cycle", "h", (0, 2000)),
    _exposure("drying_time", "drying time in each cycle", "h", (0, 2000)),
    _exposure("heating_time", "heating time in each cycle", "h", (0, 2000)),
    _exposure("temperature", "temperature of a steady exposure", "°C", (-60, 200)),
    replace(
        _exposure("humidity", "relative humidity", "%", (0, 100), "RH", "relative humidity"), least_nonzero=2
    ),
    _exposure("soaking_temperature", "temperature while soaking", "°C", (-10, 100)),
    _exposure("drying_temperature", "temperature while drying", "°C", (-60, 200)),
    _exposure("heating_temperature", "temperature while heating", "°C", (0, 200)),
)

SPECIMEN = (
    Quantity("paste_length", "bonded length", "mm", materials.BOND_LENGTH, ("Lf", *materials.LENGTH_ALIASES)),
    Quantity("paste_layers", "number of plies", "", (1, 20), ("layers", "plies")),
    Quantity("cfrp_tensile_strength", "tensile strength of the FRP", "MPa", (200, 8000), ("ff", "ffu")),
    Quantity(
        "cfrp_elastic_modulus",
        "elastic modulus of the FRP",
        "GPa",
        materials.FRP_MODULUS,
        ("Ef", *materials.MODULUS_ALIASES),
    ),
    Quantity(
        "cfrp_elongation", "strain of the FRP at rupture", "%", (0.2, 10), ("elongation", "rupture strain")
    ),
    Quantity("cfrp_surface_density", "mass of the FRP per area", "g/m²", (30, 20_000), ("areal density",)),
    Quantity(
        "cfrp_dimensions",
        "volume of the FRP: length by width by thickness",
        "mm³",
        (30, 5e6),
        ("FRP volume",),
    ),
    replace(
        materials.CONCRETE_STRENGTH,
        name="concrete_strength",
        meaning="compressive strength of the concrete",
        aliases=("fc", "fcm", "compressive strength", "concrete compressive strength"),
    ),
)

SIZES = (
    Quantity("bf", "width of the FRP", "mm", materials.FRP_WIDTH, materials.WIDTH_ALIASES),
    Quantity("tf", "thickness of all plies", "mm", materials.FRP_THICKNESS, materials.THICKNESS_ALIASES),
    Quantity(
        "bc", "width of the concrete block", "mm", materials.BLOCK_WIDTH, ("block width", "concrete width")
    ),
)
DURATION = "cycles"


def _assume(specimen: Specimen) -> Iterator[str]:
    if idle := [quantity.name for quantity in EXPOSURES if specimen[quantity.name] == 0]:
        yield f"that these did not act, being absent or 0: {', '.join(idle)}"


PROBLEM = Problem(
    name="durability",
    title="Carbon FRP bonded to concrete after heat, moisture or salt",
    inputs=(*EXPOSURES, *(replace(quantity, required=False) for quantity in (*SPECIMEN, *SIZES))),
    target=Quantity("Pu", "debonding load after exposure", "kN", materials.BOND_LOAD, materials.LOAD_ALIASES),
    derivations=recorded.concrete_strengths("concrete_strength"),
    exponents=exponents,
    exposures=(DURATION, *(quantity.name for quantity in EXPOSURES if quantity.name != DURATION)),
    natural_input=DURATION,
    caution=materials.NO_MEMBER_CHECK,
    remarks=("A model knows only the exposures in its tests: it predicts no service life.",),
    assume=_assume,
)
