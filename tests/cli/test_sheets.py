import json

import pytest
from scipy import stats

from offworld.analysis.sheets.rows import read_sheet
from offworld.reports.spreadsheet import write_csv
from tests.analysis.made_rows import row
from tests.support.command import offworld, succeed

SCORES = {"né": [1210.5, 80.25, -3.5, 60], "old": [1200, 71.5, -12.75, 52]}
CLEAN = "player,seed,score\n" + "".join(
    f"{name},{seed},{score}\n" for name, own in SCORES.items() for seed, score in enumerate(own, 1)
)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
FORMS = {
    "mark": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": EUROPEAN,
    "tabs and decimal commas": EUROPEAN.replace(";", "\t"),
    "quoted decimal commas": "".join(f'"{line}"\n' for line in EUROPEAN.replace(";", '","').splitlines()),
    "thousands": EUROPEAN.replace("1210,5", "1.210,5").replace("1200", "1.200"),
    "header case": CLEAN.replace("player,seed,score", " Player, SEED ,Score"),
    "blank rows": CLEAN.replace("\n", "\n,,\n\n"),
    "title": 'Scores, by seed; "final"\n\n' + EUROPEAN,
    "joined files": CLEAN.replace("old,1", "player,seed,score\nold,1"),
}


def saved(folder, text, name="scores.csv"):
    (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return folder / name


def compared(*arguments):
    return json.loads(succeed("compare", *arguments, "--json").out)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_file(tmp_path, form):
    assert read_sheet(saved(tmp_path, FORMS[form])) == read_sheet(saved(tmp_path, CLEAN))


def test_a_file_is_compared_and_ranked_with_the_range_that_is_given(tmp_path):
    path = saved(tmp_path, EUROPEAN)
    document = compared(path)
    assert (document["low"], document["high"]) == pytest.approx(stats.ttest_rel(*SCORES.values()).confidence_interval())
    assert (document["label_a"], document["wins"], document["robust"]) == ("né", 4, None)
    assert compared(path, "--range", "-20,2000")["robust"] is False
    assert compared(path, "--range", "-20,2000", "--strict")["verdict"] == "undecided"
    assert succeed("rank", path).out.startswith("No order is claimed")


def test_a_file_without_players_is_one_player_and_a_seed_that_comes_again_is_a_repeat(tmp_path):
    noisy = saved(tmp_path, "seed,score\n17,165\n17,127\n17,93\n", "noisy.csv")
    noise = compared("--within", noisy, "--gap", 7)
    assert [noise[key] for key in ("player", "runs", "spread", "worlds_needed")] == ["noisy", 3, 72, 664]
    one, other = (saved(tmp_path, f"seed,score\n17,{score}\n", f"{score}.csv") for score in (139, 132))
    assert compared(one, other)["sentence"].startswith("Undecided: not enough data to compare 139 with 132")


def test_seats_on_one_world_may_have_shared_a_match_and_are_paired(tmp_path):
    lines = [
        f"{name},1,{n},{name},{50 + sign * lead}"
        for n, lead in enumerate([9, -4, 7])
        for name, sign in [("a", 1), ("b", -1)]
    ]
    document = compared(saved(tmp_path, "\n".join(["player,seed,repeat,seat,score", *lines])))
    assert (document["low"], document["high"]) == pytest.approx(
        stats.ttest_1samp([18, -8, 14], 0).confidence_interval()
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no row that names the columns seed and score"),
        ("seed,points\n1,5", "no row that names the columns seed and score"),
        ("seed,score\n", "no scores under it"),
        (b"seed,score\n1,5\xff", "not UTF-8"),
        ("seed,score,Score\n1,5,6", "row 1: two columns are named 'score'"),
        ("seed,score\n1,12,5", "row 2: '5' lies beyond the header"),
        ('Title\nseed,score\n1,987\n2,"1,234"', "row 4: score '1,234' could be 1.234 or 1234"),
        ("seed;score\n1;1.234", "row 2: score '1.234' could be"),
        ("seed;score\n1;1,5\n2;2.5", "row 3: score '2.5' has a decimal point, and '1,5' in row 2"),
        ("seed,score\n1,50%\n2,0.5", "row 3: score '0.5' is on another scale"),
        ("seed,score\n1,nan", "row 2: score 'nan' is not a usable number"),
        ("seed,score\n1,1e999", "row 2: score '1e999' is not a usable number"),
        ("seed,score\n1,5\nTotal,5", "row 3: seed 'Total'"),
        ("player,seed,score\na,1,5\na,2,6\nGrand Total,3,11", "row 4: 'Grand Total' looks like a row of totals"),
        ("seed,repeat,score\n1,1,5\n1,1,6", "row 3: it is the same episode as row 2"),
        ("player,seed,score\np,1,5\n,2,6", "row 3: the player is empty"),
        ("player,seed,score\nGPT,1,5\ngpt,2,6", "row 3: the player 'gpt' is nearly 'GPT' of row 2"),
        ("player,seed,score\np,1,5\nq,2,6", "finished"),
    ],
)
@pytest.mark.parametrize("command", ["compare", "rank"])
def test_what_cannot_be_judged_is_explained(tmp_path, command, text, message):
    ran = offworld(command, saved(tmp_path, text), "--json")
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err


@pytest.mark.parametrize("arguments", [("missing.csv",), ("--range", "100,0"), ("--range", "0-100"), ("--strict",)])
def test_a_wrong_call_is_explained(tmp_path, arguments):
    ran = offworld("compare", saved(tmp_path, CLEAN), *arguments)
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert arguments[-1] in ran.err


def test_our_own_file_gives_back_names_conditions_and_faults(tmp_path):
    rows = [row("=p", 1, -7.125, score_range=(-80, 800)), row("=p", 2, None, fault="-1", scenario="snow")]
    write_csv(rows, tmp_path / "own.csv")
    fields = ("player", "score", "status", "fault", "scenario", "options", "opponents", "score_range", "journal")
    for was, now in zip(rows, read_sheet(tmp_path / "own.csv"), strict=True):
        assert [getattr(now, field) for field in fields] == [getattr(was, field) for field in fields]


def test_two_spellings_of_one_accented_letter_are_one_player(tmp_path):
    path = tmp_path / "scores.csv"
    path.write_text("player,seed,score\nZo\u00eb,1,1\nZoe\u0308,2,2\n", encoding="utf-8")
    assert {row.player for row in read_sheet(path)} == {"Zo\u00eb"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("model,seed,score\na,1,10\nb,2,80\n", "row 3: the model changes"),
        ("variant,seed,score\nold,1,10\nnew,1,80\n", "row 3: it has the seed of row 2 and another variant"),
    ],
)
def test_players_in_a_column_of_another_name_are_not_averaged_as_one(tmp_path, text, cause):
    ran = offworld("compare", saved(tmp_path, text), saved(tmp_path, "seed,score\n1,5\n2,6\n", "other.csv"))
    assert ran.status == 2 and cause in ran.err
