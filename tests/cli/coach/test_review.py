"""review, and cards that it cannot judge."""

import re
import shutil
import textwrap
from pathlib import Path

import pytest

from knobeln_cli.coach.review import mistakes_by, review_game, review_log
from knobeln_cli.coach.text import conclusion, why_won
from knobeln_cli.coach.words import only_final_dice
from knobeln_cli.wording.story import lead
from knobeln_events import (
    Box,
    Correct,
    EnterDice,
    EnterPoints,
    Roll,
    Score,
    TakenBack,
    UseJoker,
    audit,
    new_game,
)
from knobeln_events.game.rules import KNOBELN
from tests.helpers import (
    COPIED_PAD,
    DATA,
    EXPECTED,
    FORGED,
    FOUR,
    FREE_PAD,
    PAD,
    REAL,
    ROOT,
    SEEDED_RESIGNED,
    TWO,
    dice,
    lines_of,
    played,
    random_game,
    random_pad,
    sample,
    saved,
    written,
)

FINAL_DICE = DATA / "final-dice-only.jsonl"
FAR_BEHIND = DATA / "endings" / "far-behind.jsonl"


@pytest.mark.parametrize(
    "expected", [each for each in EXPECTED if "review" in each], ids=lambda each: each["file"]
)
def test_reviews_match_a_second_implementation(knobeln, solution, expected):
    players = knobeln("review", sample(expected["file"]), "--json").json["players"]
    for ours, theirs in zip(players, expected["review"], strict=True):
        assert {key: ours[key] for key in theirs} == pytest.approx(theirs, abs=0.01)


def test_par_luck_and_mistakes_add_up_to_the_total(solution):
    for number in range(10):
        for each in review_game(random_game(number)[0].game).players:
            par, luck, mistakes = each.figures(3)
            assert par + luck - mistakes == pytest.approx(each.total, abs=1e-9)
            assert luck == pytest.approx(sum(throw.change for throw in each.throws), abs=0.002)


def test_an_expert_makes_no_mistake(knobeln, solution):
    knobeln("play", "--bot", "expert", "--bot", "beginner", "--jokers", "1", "--seed", "x", "--log", "log")
    expert, beginner = knobeln("review", "log", "--json").json["players"]
    assert (expert["par"], expert["mistakes"], beginner["mistakes"] > 10) == (274.927, 0, True)


def test_reviews_in_words(knobeln, solution, snapshot):
    unfinished = written(Path("log"), lines_of(TWO)[:7])
    runs = [
        (ROOT / "replays" / "christmas.jsonl",),
        (unfinished, "--moves"),
        (FOUR, "--player", "søren"),
        (PAD,),
        (FINAL_DICE,),
        (SEEDED_RESIGNED,),
    ]
    assert "\n".join(knobeln("review", *run).out for run in runs) == snapshot


def test_chances_and_moves_name_the_lines_that_stand(knobeln, solution):
    history, review = audit(REAL).history, knobeln("review", REAL, "--json").json
    events = {line.number: line.event for line in history.lines}
    assert any(isinstance(event, TakenBack) for event in events.values())
    standing = [history.game.start, *(after.last for _, after in history.game.steps())]
    assert [events[chance["line"]] for chance in review["chances"]] == standing
    for player in review["players"]:
        assert sum(move["loss"] for move in player["moves"]) == pytest.approx(player["mistakes"], abs=0.02)
    lines = [chance["line"] for chance in review["chances"]]
    for move in review["players"][1]["moves"][::6]:
        before = lines[lines.index(move["line"]) - 1]
        ranked = knobeln("advise", "--game", REAL, "--line", before, "--json").json
        (own,) = (each for each in ranked if each["move"] == move["move"])
        assert (move["best"], move["win_loss"], move["loss"]) == (
            ranked[0]["move"],
            own["win_loss"],
            own["loss"],
        )


def test_a_risk_that_was_right_is_no_mistake_but_its_points_still_count(knobeln, solution):
    shutil.copy(FAR_BEHIND, "log")
    knobeln("resume", "log", moves="hold 6 6\n")
    told = knobeln("review", "log").out
    assert "hold 6 6 (for points: Chance)" in told and "hold 6 6 (better" not in told
    assert knobeln("review", FAR_BEHIND, "--json").json["chances"][-1]["win"] == [0.87269, 0.12731]
    last = knobeln("review", "log", "--json").json["players"][1]["moves"][-1]
    assert (last["move"], last["best"], last["loss"], last["win_loss"]) == ("hold 6 6", "hold 6 6", 1.5, 0)
    assert review_log(audit("log").history).players[1].decisions[-1].mistake is False


def test_the_best_move_for_points_can_be_the_mistake_that_turns_the_game(knobeln, solution):
    shutil.copy(FAR_BEHIND, "log")
    knobeln("resume", "log", moves="score chance\n")
    review = review_log(audit("log").history)
    last = review.players[1].decisions[-1]
    assert (last.loss, last.mistake, last.win_loss) == (0, True, pytest.approx(0.127, abs=0.001))
    assert (last.line, "choice", 0) in [
        (point.line, point.by, point.after) for point in review.turning_points
    ]


@pytest.mark.parametrize(("log", "reason"), [(PAD, "pad"), (FINAL_DICE, "final_dice")])
def test_a_card_without_throws_gets_chances_and_no_blame(knobeln, solution, log, reason):
    review = knobeln("review", log, "--json").json
    assert {(player["unjudged"], len(player["moves"])) for player in review["players"]} == {(reason, 0)}
    for player in review["players"]:
        assert [player[key] for key in ("luck", "mistakes", "expected")] == [None] * 3
        assert [player[key] for key in ("costliest", "luckiest", "unluckiest", "jokers")] == [[]] * 4
    assert "mistakes, in" not in knobeln("review", log).out and "Luckiest" not in knobeln("review", log).out
    assert review["turning_points"] and not {point["by"] for point in review["turning_points"]} & {
        "throw",
        "choice",
    }
    assert set(mistakes_by(audit(log).history.game)) == {None}


def test_final_dice_are_noticed_despite_the_throws_invented_for_a_joker():
    moves = []
    for round, box in enumerate(list(KNOBELN.boxes)[:8]):
        invented = [Roll(), EnterDice(dice("11111")), Roll(), EnterDice(dice("22346")), UseJoker(6, 5)]
        moves += [EnterDice(dice("12346")), *(invented if round < 3 else []), Score(box)]
        moves += [EnterDice(dice("12346")), Roll(), EnterDice(dice("22345")), Score(box)]
    game = played(new_game(["Anna", "Bo"], real_dice=True), moves).game
    assert [only_final_dice(game, seat) for seat in (0, 1)] == [True, False]
    assert not only_final_dice(game.steps()[-7][0], 0)  # four turns are too few to tell


def test_dice_that_nobody_typed_are_always_judged():
    hasty = [move for box in KNOBELN.boxes for move in [Roll(), Score(box)] * 2]
    assert not only_final_dice(played(new_game(["Anna", "Bo"], seed="x"), hasty).game, 0)


def test_any_game_can_be_reviewed(knobeln, solution):
    for number in range(6):
        history, _ = (random_pad if number % 2 else random_game)(number, resign=True)
        assert knobeln("review", saved(Path(f"{number}.jsonl"), history), "--moves").code == 0


def test_a_folder_gives_what_each_of_its_games_gives(knobeln, solution):
    Path("games").mkdir()
    for number in range(8):
        written(Path(f"games/{number}.jsonl"), lines_of(TWO)[: 3 + 2 * number])
    shutil.copy(FORGED / "forged-points.jsonl", "games/8.jsonl")
    files = [f"games/{number}.jsonl" for number in range(9)]
    ran = knobeln("review", "games", "--json")
    assert (ran.code, ran.json) == (1, [{"file": f} | knobeln("review", f, "--json").json for f in files])
    ran = knobeln("review", files[0], "missing", "--json")
    assert (ran.code, "no such file" in ran.json[1]["error"], "missing: " in ran.err) == (2, True, True)


def test_one_player_is_picked_out_of_several_games(knobeln, solution):
    first, second = knobeln("review", TWO, FOUR, "--player", "bo", "--json").json
    assert ([player["name"] for player in first["players"]], second["players"]) == (["Bo"], [])
    assert knobeln("review", TWO, FOUR, "--player", "Nobody").code == 2


@pytest.mark.parametrize("lines", [1, 2, 7, 8])
def test_nobody_played_best_before_all_have_had_a_turn(knobeln, solution, lines):
    out = knobeln("review", written(Path("log"), lines_of(TWO)[:lines])).out
    assert "played best" not in out and "most luck" not in out
    if lines < 8:
        assert ["Bo", "307.4", "-", "-", "-"] in map(str.split, out.splitlines())


def test_players_are_compared_over_the_same_rounds(solution):
    """Anna's second turn is a blunder, and Bo has not had his."""
    first = [EnterDice(dice("12345")), Score(Box.LARGE_STRAIGHT), EnterDice(dice("12345")), Score(Box.CHANCE)]
    moves = [*first, EnterDice(dice("66666")), Score(Box.ONES)]
    review = review_log(played(new_game(["Anna", "Bo"], real_dice=True), moves))
    assert conclusion(review.players) == "Up to round 1: Anna played best. Nobody was clearly luckiest."


def full_pad(*moves):
    """A tie at 5, and then these moves."""
    boxes = [EnterPoints(box, 5 if box == Box.CHANCE else 0) for box in KNOBELN.boxes for _ in range(2)]
    return played(new_game(["Anna", "Bo"], pad=True), [*boxes, *moves])


def test_a_correction_after_the_last_box_belongs_to_no_round(knobeln, solution):
    out = knobeln("review", saved(Path("log"), full_pad(Correct("Bo", Box.CHANCE, 20)))).out
    told = "After the last turn, line 28: Bo's Chance is corrected from 5 to 20."
    assert f"{told} Bo 50% → 100%" in " ".join(out.split())
    assert "Bo gained most on Anna in Chance: 20 to 5." in out


def test_whoever_resigned_has_exactly_no_chance(solution):
    steps = [step for step in review_log(audit(SEEDED_RESIGNED).history).steps if step.game.resigned]
    assert {step.chance(1) for step in steps} == {(0, True)} and not steps[0].chance(0)[1]


@pytest.mark.parametrize("log", [FREE_PAD, COPIED_PAD], ids=lambda log: log.stem)
def test_without_the_order_of_play_there_are_no_chances(knobeln, solution, log):
    review, out = knobeln("review", log, "--json").json, knobeln("review", log).out
    assert (review["chances"], review["exact_from"], review["turning_points"]) == ([], None, [])
    assert "order of play is not known" in out and "%" not in out


@pytest.mark.parametrize(
    ("rules", "par"), [("american", 254.59), ("german", 248.321), ("scandinavian", 248.44)]
)
def test_other_rules_have_their_own_par_and_are_named(knobeln, rules, par):
    knobeln("play", "--bot", "expert", "--bot", "club", "--rules", rules, "--seed", "x", "--log", "log")
    review = knobeln("review", "log", "--json").json
    expert, club = review["players"]
    assert (review["rules"], expert["par"], expert["mistakes"], club["mistakes"] > 1) == (rules, par, 0, True)
    assert club["expected"] == club["total"]
    assert rules in knobeln("review", "log").out.splitlines()[0].lower()


def test_extra_points_are_luck_and_add_up(knobeln):
    yatzy = EnterDice(dice("66666"))
    moves = [yatzy, Score(Box.YATZY), yatzy, Score(Box.YATZY), yatzy, Score(Box.SIXES)]
    log = saved(Path("log"), played(new_game(["Anna", "Bo"], real_dice=True, rules="american"), moves))
    anna = knobeln("review", log, "--json").json["players"][0]
    assert (anna["total"], anna["mistakes"], anna["luckiest"][0]["luck"] > 100) == (180, 0, True)


def test_without_a_game_the_last_one_is_reviewed(knobeln, solution):
    knobeln("play", "Ida", "Emil", "--seed", "x", moves="roll\nch")
    assert knobeln("review").out.startswith("Ida, Emil")


def lead_of(knobeln, log, *options):
    return re.split(r"\n\n +\w+ +\w+ +\w+", knobeln("review", log, *options).out)[0].splitlines()


@pytest.mark.parametrize("language", ["en", "da", "de"])
@pytest.mark.parametrize("count", [2, 3, 4])
def test_the_lead_fits_one_screen_whatever_the_names(knobeln, solution, count, language):
    names = [letter * 24 for letter in "ABCD"[:count]]
    moves = [move for box in KNOBELN.boxes for move in [Roll(), Score(box)] * count]
    log = saved(Path("log"), played(new_game(names, seed="x"), moves))
    top = lead_of(knobeln, log, "--lang", language)
    assert sum(len(textwrap.wrap(line, 80) or " ") for line in top) < 24
    for name in names:
        (at,) = (at for at, line in enumerate(top) if re.match(rf"{name} \d", line))
        assert re.match(r"  \w+ \d+, \w+ 1 ", top[at + 1])


def test_the_lead_has_everyones_largest_losses_and_unspent_jokers(knobeln, solution):
    top = "\n".join(lead_of(knobeln, FOUR))
    for player in knobeln("review", FOUR, "--json").json["players"]:
        own = re.search(rf"^{player['name']} {player['total']}.*(\n  .*)*", top, re.MULTILINE)[0]
        assert ("unspent" in own) == (len(player["jokers"]) < 3)
        for slip in player["costliest"][:2]:
            where = f"round {slip['round']}, throw {slip['throw']}"
            assert re.search(rf"{where} .* {slip['loss']:.0f} points", own)


def test_the_lead_has_a_move_that_threw_the_game_away_and_not_a_right_risk(knobeln, solution):
    for move, named in ("score chance", True), ("hold 6 6", False):
        knobeln("resume", FAR_BEHIND, "--log", move, moves=move)
        top = "\n".join(lead_of(knobeln, move, "--player", "Anna"))
        assert bool(re.search(r"hold 6 6, not Chance +13% win chance", top)) == named
        assert "not hold 6 6" not in top


def test_luck_and_play_add_up_to_the_winners_margin(solution):
    seen = set()
    for number in range(12):
        review = review_game(random_game(number)[0].game)
        if why := why_won(review):
            gains = [-int(n) if lost else int(n) for lost, n in re.findall(r"(lost )?(\d+) by", why)]
            assert sum(gains) == lead(review.game)[0]
            seen.add(why.split()[0])
    assert seen == {"Luck", "Play", "Against"}


def test_flawless_play_has_nothing_to_change(knobeln, solution):
    knobeln("play", "--bot", "champion", "--bot", "champion", "--seed", "x", "--log", "log")
    assert "\n".join(lead_of(knobeln, "log")).count("Nothing worth changing.") == 2


def test_a_game_of_four_also_says_who_of_all_played_best(knobeln, solution):
    assert re.search(r"\n[\w ]+ played best. Søren had the most luck.\n", knobeln("review", FOUR).out)
