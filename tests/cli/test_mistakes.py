import pytest

from tests.support.command import offworld, rows, succeed

pytestmark = pytest.mark.slow

IDLE = ["castle", "--player", "idle"]
LOCAL = "chat:m@http://127.0.0.1:9/v1"
EXPERIMENT = """out = "runs/friday"

[players.new]
model = "steward"

[[runs]]
world = "castle"
seeds = "1-2"
turns = 3
token_budget = 50
"""


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_refused(ran, cause, folder):
    assert (ran.status, ran.out) == (2, "")
    assert cause in ran.err
    assert len(ran.err.splitlines()) <= 2
    assert not (folder / "runs").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["casle", "--player", "idle"], "Unknown world 'casle'. Did you mean 'castle'?"),
        (["castle"], "No player is named"),
        (["castle", "--player", "stewart"], "Did you mean 'steward'?"),
        (["castle", "--player", "nosuch:model"], "nosuch"),
        (["castle", "--player", "anthropic:any"], "ANTHROPIC_API_KEY"),
        (["castle", "--player", "chat:m"], "chat:MODEL@URL"),
        (["castle", "--player", "py:nowhere:Agent"], "No module named 'nowhere'"),
        (["castle", "--player", "py:agent"], "py:module:Class"),
        (["castle", "--player", "py:tests.support.agents:Nobody"], "has no class Nobody"),
        (["castle", "--player", "py:tests.support.agents:NotAsync"], "async def play"),
        (["castle", "--player", "py:tests.support.agents:Diarist"], "missing a required argument: 'path'"),
        (["castle", "--player", LOCAL, "--max-cost", "5"], "price"),
        (["castle", "--player", LOCAL, "--price", "3"], "--price input=0.5,output=2"),
        (["castle", "--player", LOCAL, "--price", "input=3"], "output"),
        (["castle", "--player", "cmd:true --api-key 0123456789abcdef"], "credential"),
        (["castle", "--player", "cmd:env MY_KEY=0123456789abcdef true"], "credential"),
        (["castle", "--player", "cmd:~nobody-here/agent"], "no program"),
        (["castle", "--seats", ",".join(["idle"] * 7)], "7"),
        ([*IDLE, "--seats", "idle,idle"], "does not go with --player"),
        ([*IDLE, "--seeds", "20-1"], "Write 1-20"),
        ([*IDLE, "--seeds", "one"], "Cannot read the seeds 'one'"),
        ([*IDLE, "--seeds", "1-9999", "--repeats", "9999"], "the limit is 1,000,000"),
        ([*IDLE, "--scenario", "dessert"], "Did you mean 'desert'?"),
        ([*IDLE, "--turns", "0"], "turns"),
        ([*IDLE, "--opponents", "none,idle"], "Unknown player 'none'"),
        ([*IDLE, "--max-cost", "nan"], "The cost limit"),
        ([*IDLE, "--thinking-budget", "-1"], "thinking_budget"),
        ([*IDLE, "--setting", "temperature=1"], "for language models"),
        (["missing.toml"], "Cannot read missing.toml"),
        (["missing.toml", "--seeds", "3"], "`seeds` does not go with an experiment file"),
    ],
)
def test_a_wrong_call_gets_its_cause_and_writes_nothing(tmp_path, arguments, cause):
    assert_refused(offworld("run", *arguments), cause, tmp_path)


def test_a_folder_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    assert_refused(offworld("run", *IDLE, "--out", "file/run"), "Cannot write to file/run", tmp_path)


def test_an_empty_key_does_not_quietly_mean_the_public_one(tmp_path, monkeypatch):
    monkeypatch.setenv("OFFWORLD_KEY", "")
    assert_refused(offworld("run", *IDLE), "OFFWORLD_KEY is empty", tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"1-2"', "1-2", "not valid TOML"),
        ('"castle"', "\u201ccastle\u201d", "line 7"),
        ("[[runs]]", "[runs]", "double brackets"),
        ("seeds", "seed", "[[runs]] number 1: Unknown key 'seed'. Did you mean 'seeds'?"),
        ("model", "modle", "[players.new]: Unknown key 'modle'"),
        ("out =", "output =", "Did you mean 'out'?"),
        ("turns = 3", 'turns = "many"', "turns"),
        ('world = "castle"', "", "world"),
        ("players.new", "players.idle", "'idle' is a built-in player"),
        ("players.new", 'players."a#2"', "'#'"),
        ('"steward"', '"steward"\nsettings = { a = 1 }', "takes no settings"),
        ('"steward"', f'"{LOCAL}"\nprice = {{ input = 1, output = 1, cache = 1 }}', "Did you mean 'cached'?"),
        ('"steward"', '"py:a:B"\nsettings = { api_key = "x" }', "settings.api_key looks like a credential"),
        ("turns = 3", "turns = " + "[" * 5000, "not valid TOML"),
        ("turns = 3", "#" * 2_000_000, "too large"),
    ],
    ids=lambda text: text[:20],
)
def test_a_broken_experiment_file_gets_its_cause(tmp_path, old, new, cause):
    (tmp_path / "e.toml").write_text(EXPERIMENT.replace(old, new))
    assert_refused(offworld("run", "e.toml"), cause, tmp_path)


def test_another_encoding_is_named(tmp_path):
    (tmp_path / "e.toml").write_text(EXPERIMENT, encoding="utf-16")
    assert_refused(offworld("run", "e.toml"), "Save it as UTF-8", tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + EXPERIMENT,
        EXPERIMENT.replace("\n", "\r\n"),
        EXPERIMENT.replace('"1-2"', "[1, 2]"),
        EXPERIMENT.replace("turns = 3", 'turns = "3"'),
        EXPERIMENT.replace("token_budget", "token-budget"),
    ],
    ids=["byte order mark", "crlf", "list of seeds", "quoted number", "spelt as a flag"],
)
def test_an_experiment_as_users_save_it_is_the_clean_one(tmp_path, text):
    (tmp_path / "clean.toml").write_text(EXPERIMENT)
    (tmp_path / "saved.toml").write_bytes(text.encode())
    succeed("run", "clean.toml", "--jobs", 1)
    assert "2 episodes already finished, 0 to play" in succeed("run", "saved.toml").err
    assert [row["player"] for row in rows(tmp_path / "runs/friday")] == ["new", "new"]
