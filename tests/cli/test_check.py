import pytest

from tests.support.command import offworld, succeed


def test_a_found_proof_is_accepted_by_its_own_world_and_refused_by_another(tmp_path):
    file = tmp_path / "proof.txt"
    file.write_text(succeed("prove", "p, IMPL(p, q) |- q").out)
    assert succeed("check", file).out == "ACCEPTED\n"
    refused = offworld("check", file, "--rules", "demo")
    assert refused.status == 1
    assert refused.out.startswith("REFUSED\nline 3: K571. IMPL_E must cite")
    file.write_text(succeed("prove", "p, IMPL(p, q) |- q", "--rules", "demo").out)
    assert succeed("check", file, "--rules", "demo").out == "ACCEPTED\n"


@pytest.mark.slow
def test_a_world_number_is_a_name_for_rules(tmp_path):
    file = tmp_path / "proof.txt"
    file.write_text(succeed("prove", "p |- p", "--rules", "1").out, encoding="utf-8-sig")
    assert succeed("check", file, "--rules", "1").out == "ACCEPTED\n"


def test_finding_no_proof_is_a_failed_check():
    assert offworld("prove", "AND(p, q) |- q", "--rules", "demo")[:2] == (1, "")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("check", "no-such-proof.txt"), "Cannot read"),
        (("prove", "p & q |- p"), "Expected"),
        (("prove", "p |-"), "Expected a formula"),
        (("prove", "p |- p", "--rules", "classic"), "Unknown rules"),
    ],
)
def test_a_wrong_call_gets_one_line(arguments, cause):
    status, out, err = offworld(*arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
