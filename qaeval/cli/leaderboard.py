"""qaeval leaderboard"""

import argparse

from qaeval.cli.output import add_output_arguments, note, show
from qaeval.display.blocks import Block, Facts, Heading, Paragraph
from qaeval.reports.files import check_outputs
from qaeval.reports.pages.site import build_site, input_paths


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", metavar="FOLDER", help="holds gold.*, submissions/ and perhaps leaderboard.toml"
    )
    parser.add_argument("--site", required=True, metavar="OUT", help="the folder to write the site into")
    parser.add_argument(
        "--explorer",
        action="store_true",
        help="also publish every question, answer and prediction; not for a hidden test set",
    )
    add_output_arguments(parser, "latex")


def run(arguments: argparse.Namespace) -> int:
    check_outputs([arguments.out_file], map(str, input_paths(arguments.folder)))
    contest = build_site(arguments.folder, site=arguments.site, explorer=arguments.explorer)
    blocks: list[Block] = contest.board.blocks() if contest.board else [Paragraph("No system is ranked yet.")]
    if contest.broken:
        blocks += [Heading("Not ranked"), Facts(list(contest.broken.items()))]
    show(arguments, contest.to_dict(), lambda: blocks)
    if contest.manifest.explorer:
        note(f"The explorer is on: {arguments.site} holds the questions, answers and predictions.")
    return 0
