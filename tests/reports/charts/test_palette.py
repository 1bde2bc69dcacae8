import re

import numpy as np
import pytest

from offworld.reports.charts.palette import PLAYER_COLOURS, VARIABLES, looks_of
from offworld.reports.html.render import stylesheet

# Normal sight, protanopia and deuteranopia on linear RGB (Machado, Oliveira and Fernandes 2009).
SIGHTS = np.array(
    [
        np.eye(3),
        [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    ]
)
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def cielab(colours, sight):
    rgb = np.array([list(bytes.fromhex(colour[1:])) for colour in colours]) / 255
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    x, y, z = np.cbrt(np.clip(linear @ sight.T, 0, 1) @ TO_XYZ.T / TO_XYZ.sum(axis=1)).T
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=1)


@pytest.mark.parametrize("scheme", [slice(10), slice(10, 20)], ids=["light", "dark"])
def test_any_two_players_differ_in_colour_without_red_or_green(scheme):
    colours = re.findall(r"--player-\d: (#\w+)", stylesheet())[scheme]
    assert len(colours) == len(PLAYER_COLOURS)
    for sight in SIGHTS:
        seen = cielab(colours, sight)
        distances = np.linalg.norm(seen[:, None] - seen, axis=2)
        assert distances[np.triu_indices(len(colours), 1)].min() > 20


def test_the_stylesheet_has_each_colour_of_the_charts_and_a_dark_one():
    for colour, name in VARIABLES.items():
        light, dark = re.findall(rf"--{name}: (#\w+)", stylesheet())
        assert light == colour != dark


def test_many_players_with_long_names_all_look_different():
    looks = looks_of(f"{'a' * 40}{number}{'z' * 40}" for number in range(35)).values()
    assert len({(look.colour, look.marker) for look in looks}) == len({look.label for look in looks}) == 35
    assert max(len(look.label) for look in looks) <= 35


def test_long_names_keep_the_part_that_tells_them_apart():
    names = {size: f"openrouter:some-vendor/some-model-{size}-instruct-2026-12-01" for size in ("8b", "70b")}
    looks = looks_of(names.values())
    assert all(f"model-{size}" in looks[name].label for size, name in names.items())
