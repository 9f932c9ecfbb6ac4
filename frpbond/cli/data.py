"""`frpbond data`."""

import argparse

from frpbond.cli.terminal import note
from frpbond.files import refuse_overwrite
from frpbond.tables.databases import DATABASES, NAMES, export_table, sources
from frpbond.tables.databases.origins import data_folder

EXAMPLE = "frpbond data export sheet -o sheet.csv"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(action=_list)
    actions = parser.add_subparsers(title="actions", metavar="ACTION")
    actions.add_parser("list", help="show each database's origin, credit and licence, and whether it is here")

    fetch = actions.add_parser("fetch", help="download the databases into the cache, or into FRPBOND_DATA")
    fetch.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)} (default: all)")
    fetch.add_argument(
        "--from", dest="mirror", metavar="URL", help="a mirror: a web folder that holds the files"
    )
    fetch.set_defaults(action=_fetch)

    export = actions.add_parser("export", help="write a cleaned table, with its series and flags")
    export.add_argument("name", choices=NAMES, metavar="NAME", help=f"one of {', '.join(NAMES)}")
    export.add_argument(
        "-o", "--output", default="-", metavar="FILE", help="CSV or .xlsx (default: print CSV)"
    )
    export.set_defaults(action=_export)


def run(args: argparse.Namespace) -> None:
    args.action(args)


def _list(args: argparse.Namespace) -> None:
    for database in DATABASES.values():
        state = "present" if database.intact else "fails its checksum" if database.present else "not fetched"
        print(f"{database.name}: {database.title}")
        print(f"  origin   {database.origin}")
        print(f"  credit   {database.credit}")
        print(f"  licence  {database.licence}")
        print(f"  file     {database.file_name}, {state}", end="\n\n")
    print(f"Folder: {data_folder()}")


def _fetch(args: argparse.Namespace) -> None:
    from frpbond.tables.databases.download import fetch

    for database in dict.fromkeys(source for name in args.names or DATABASES for source in sources(name)):
        verb = "fetched to" if fetch(database, args.mirror) else "already in"
        print(f"{database.name}: {verb} {database.path}", flush=True)


def _export(args: argparse.Namespace) -> None:
    from frpbond.tables.writer import write_table

    refuse_overwrite([args.output], [database.path for database in DATABASES.values()])
    table = export_table(args.name)
    write_table(args.output, table)
    credits = "; ".join(f"{source.credit} (licence: {source.licence})" for source in sources(args.name))
    note(f"{len(table['series']):,} tests in {len(set(table['series']))} series. Credit: {credits}.")
