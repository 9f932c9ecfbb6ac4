"""Where each database comes from, and whose it is. Each is pinned by its commit and checksum."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from frpbond.tables.databases import cleaning
from frpbond.tables.databases.cleaning import PublishedTests

FOLDER_VARIABLE = "FRPBOND_DATA"


@dataclass(frozen=True)
class Database:
    name: str
    title: str
    problem: str | None  # None where no problem has its inputs
    clean: Callable[[Path], PublishedTests]
    repository: str  # on GitHub
    commit: str
    published_as: str  # its path in the repository
    size: int  # bytes
    sha256: str
    credit: str
    licence: str = "none stated"

    @property
    def file_name(self) -> str:
        return self.name.replace("-", "_") + Path(self.published_as).suffix

    @property
    def path(self) -> Path:
        return data_folder() / self.file_name

    @property
    def present(self) -> bool:
        return self.path.is_file()

    @property
    def intact(self) -> bool:
        """Whether the file here is the pinned one."""
        return self.present and self.path.stat().st_size == self.size and self.matches(self.path.read_bytes())

    @property
    def origin(self) -> str:
        from urllib.parse import quote

        return f"https://raw.githubusercontent.com/{self.repository}/{self.commit}/{quote(self.published_as)}"

    def matches(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256


_PINNED = (
    Database(
        name="sheet",
        title="lap-shear tests of FRP on concrete",
        problem="sheet",
        clean=cleaning.sheet,
        repository="GuiqianLi/Predictor-of-FRP-concrete-bond-strength",
        commit="a47c2a515ced78e7ecb1ef52cf774169f536f6c0",
        published_as="Data  for FRP-to-concrete interfacial bond strength-10 Parameters 1539.xlsx",
        size=125_150,
        sha256="25f8e58ad09664341f4b3d84efc2fbe93e87ef28d849e78b12bd3a85b993d455",
        credit="GuiqianLi (GitHub)",
    ),
    Database(
        name="aged",
        title="lap-shear tests of FRP on concrete after exposure",
        problem=None,
        clean=cleaning.aged,
        repository="angrybee7/FRP-DB",
        commit="1a867a2e8337741bdf9e31c36961424f1a8a1e38",
        published_as="FRP-Bond-Durability.xlsx",
        size=22_762,
        sha256="d407fb0fea41bbd93900780283b96f796e50b25e88141135926fc799e3009d19",
        credit="Aman Kumar and Harish Chandra Arora",
    ),
    Database(
        name="bar-pullout",
        title="pull-out and beam tests of FRP bars in seawater and ultra-high-performance concrete",
        problem="bar",
        clean=cleaning.bar_pullout,
        repository="Simwanda/bond-strength-reliability-FRP-UHPC",
        commit="934e3f85059df6288ddd77ad06266c0760607d9a",
        published_as="data/Final_Subgroups_Bond_Database.xlsx",
        size=108_498,
        sha256="1cb0d461e50c26c7f090bad3b66f2c59ca6d518d948bd146dc08a76253b18208",
        credit="Lenganji Simwanda",
        licence="MIT",
    ),
    Database(
        name="bar-beam",
        title="beam bond tests of FRP bars, most in ordinary concrete",
        problem="bar",
        clean=cleaning.bar_beam,
        repository="AlirezaMahmoudian/flexural-bond-strength",
        commit="5eb4c78a28352faeb05454901af47cd5125b33e9",
        published_as="Final_Dataset.xlsx",
        size=19_183,
        sha256="b98ff76cbea56298ad304db83e175d6eee3e4e12f4f7f25f0b2900956528af0a",
        credit="Ebrahimzadeh et al., Structures 74 (2025), 108587",
    ),
    Database(
        name="shear",
        title="shear tests of FRP-reinforced beams, with and without stirrups",
        problem="shear",
        clean=cleaning.shear,
        repository="twakjira/Shear-capacity-FRP-RC-beam",
        commit="a8677a48d62ab6aa31d31ba3adb40d0d8ef3c2de",
        published_as="data.xlsx",
        size=35_654,
        sha256="5a01e486535451d0e1abf210599cbbf1d1fd8bc8f65606318ed839ebc7bb9dda",
        credit="Tadesse G. Wakjira",
    ),
    Database(
        name="flexure",
        title="reinforced concrete beams strengthened in flexure with bonded FRP",
        problem="flexure",
        clean=cleaning.flexure,
        repository="cedavidyang/FRP_reliability",
        commit="a67d1bb10429d866ce4e838ba3bfdcb75285e582",
        published_as="flexure_database.mat",
        size=15_914,
        sha256="83957025d9c08cff728ef51a8c56103f449e77d982b42196b2517a2791f052bf",
        credit="cedavidyang (GitHub)",
    ),
)
DATABASES = {database.name: database for database in _PINNED}


def data_folder() -> Path:
    """The folder that FRPBOND_DATA names, or else the user's cache."""
    if named := os.environ.get(FOLDER_VARIABLE):
        return Path(named).expanduser()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "frpbond")
