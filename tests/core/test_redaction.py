import pytest

from offworld.core.redaction import lasting_names, player_meant, public_names, redacted, redacted_settings


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("cmd:/home/alice/bin/agent --fast", "cmd:.../agent --fast"),
        ("cmd:python ~/lab/a.py --config=/etc/lab/a.toml", "cmd:python .../a.py --config=.../a.toml"),
        ("cmd:python '/Users/Jane Doe/my lab/a.py' x", "cmd:python '.../a.py' x"),
        ("cmd:python ../../alice/a.py", "cmd:python .../a.py"),
        (r"No such file: C:\Users\alice\lab\a.py", "No such file: .../a.py"),
        ("cannot write to /home/alice", "cannot write to ~"),
        ("see file:///srv/lab/x.txt", "see .../x.txt"),
        ("The agent ended. See runs/secret-project/logs/c1.log.", "The agent ended. See .../c1.log."),
        ("chat:/models/lab/llama@http://127.0.0.1:8000/v1", "chat:.../llama@http://127.0.0.1:8000/v1"),
        ("cmd:agent --api-key abc123 --token=abc -v", "cmd:agent --api-key REDACTED --token=REDACTED -v"),
        ("cmd:env LAB_SECRET='a b' agent", "cmd:env LAB_SECRET=REDACTED agent"),
        ("cmd:agent -H 'Authorization: Bearer abc123'", "cmd:agent -H 'Authorization: REDACTED'"),
        ('{"api_key": "abc123"}', '{"api_key": REDACTED}'),
        ("http://alice:pw@lab/x?key=abc&n=1", "http://REDACTED@lab/x?key=REDACTED&n=1"),
        ("Incorrect: sk-abcdefghijklmnop", "Incorrect: REDACTED"),
    ],
)
def test_paths_and_secrets_are_hidden(text, shown):
    assert redacted(text) == shown


@pytest.mark.parametrize(
    "text",
    [
        "openrouter:vendor/model",
        "py:monkey:Agent",
        "py:hf_local_agent_v2:Agent",
        "py:agents.key:Agent",
        "chat:qwen@http://[::1]:8000/api/v1",
        "cmd:python ./agents/a.py --token {token} --max-tokens 5 -H 'Authorization: Bearer {token}'",
        "openai:m refuses the key: HTTP 401",
        "3/4 of it, and/or </b>",
    ],
)
def test_what_a_colleague_needs_is_kept(text):
    assert redacted(text) == text


def test_settings_are_hidden_at_any_depth_but_the_name_of_a_keys_variable_is_kept():
    spec = {"api_key_env": "LAB_KEY", "settings": {"auth": "x", "max_tokens": 5, "more": [{"file": "/srv/lab/w.bin"}]}}
    assert redacted_settings(spec) == {
        "api_key_env": "LAB_KEY",
        "settings": {"auth": "REDACTED", "max_tokens": 5, "more": [{"file": ".../w.bin"}]},
    }


def test_players_who_differ_only_in_a_folder_stay_apart():
    names = public_names(["cmd:/old/agent", "cmd:/new/agent", "steward"])
    assert names == {"cmd:/new/agent": "cmd:.../agent", "cmd:/old/agent": "cmd:.../agent (2)", "steward": "steward"}


def test_a_secret_of_the_environment_is_hidden_however_it_is_spelt(monkeypatch):
    variables = {"LAB_KEY": 'long/"secret"+1', "DB_PASSWORD": "postgres", "SSH_KEY": "/etc/keys/lab"}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    text = 'long/"secret"+1 long/\\"secret\\"+1 long%2F%22secret%22%2B1 postgres /etc/keys/lab'
    assert redacted(text) == "REDACTED REDACTED REDACTED postgres .../lab"


def test_lasting_names_stay_apart_between_files_and_do_not_depend_on_a_secret():
    old, new, other_key = (
        lasting_names([name])[name] for name in ("cmd:/old/a --key 1", "cmd:/new/a --key 1", "cmd:/new/a --key 2")
    )
    assert old != new == other_key
    assert new.startswith("cmd:.../a --key REDACTED [")


def test_a_label_finds_its_player_in_either_form():
    players = ["cmd:/old/agent", "cmd:/new/agent", "steward"]
    in_sheet = lasting_names(players)
    for player in players:
        assert player_meant(player, list(in_sheet.values())) == in_sheet[player]
        assert player_meant(in_sheet[player], players) == player_meant(public_names(players)[player], players) == player
    assert player_meant("cmd:/other/agent", list(in_sheet.values())) is None
