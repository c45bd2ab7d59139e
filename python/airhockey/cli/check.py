"""`airhockey check`: what each of the two training commands would make of a config."""

import argparse

from airhockey.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("config", metavar="CONFIG", help="a YAML file, or a shipped config's name")


def run(args: argparse.Namespace) -> int:
    from airhockey.config.document import Document
    from airhockey.config.games import IF_OTHER_GAME, game_problems, is_for_another_game
    from airhockey.config.pitfalls import find_pitfalls
    from airhockey.config.shipped import find_config
    from airhockey.config.training import TrainConfig, training_data
    from airhockey.launching import require_mlagents

    document = Document.read(find_config(args.config))
    pitfalls = find_pitfalls(document)
    certain = [pitfall.message for pitfall in pitfalls if pitfall.certain]
    possible = [pitfall.message for pitfall in pitfalls if not pitfall.certain]
    problems: list[str] = []
    if is_for_another_game(document):
        print("airhockey train: not checked, since this config is for another game")
        possible += [f"{problem} {IF_OTHER_GAME}" for problem in game_problems(document)]
    else:
        try:
            with document.placing_errors():
                config = TrainConfig.from_data(training_data(document))
                config.check_code()
            notes = list(config.notes)
        except UserError as error:
            problems, notes = [str(error)], []
        print_verdict("airhockey train", problems, notes)
        certain += game_problems(document)
        if "train_settings" in document.data:
            print("mlagents-learn: cannot run it, since only airhockey train reads train_settings")
            return 1 if problems else 0

    try:
        require_mlagents()
    except UserError as error:
        possible.append(str(error))
    print_verdict("mlagents-learn", certain, possible)
    return 1 if problems or certain else 0


def print_verdict(command: str, problems: list[str], warnings: list[str]) -> None:
    print(f"{command}: {'would not run this as written' if problems else 'OK'}")
    for problem in problems:
        print(f"  error: {problem}")
    for warning in warnings:
        print(f"  warning: {warning}")
