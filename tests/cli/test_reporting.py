from tests.support.art import noise, save


def test_a_long_list_is_cut_to_a_line_unless_all_is_asked_for(cli, art, out):
    cli("pack", save(art, {"first.png": noise(4, 4)}), "-o", out)
    names = [f"characters/knight/{pose}.png" for pose in ("duck", "fall", "jump", "kick", "wave")]
    save(art, dict.fromkeys(names, noise(4, 4, 1)))

    assert f"added: {', '.join(names)}\n" in cli("pack", art, "-o", out, "--dry-run").stdout
    assert f"added: {names[0]}, {names[1]} and 3 more" in cli("pack", art, "-o", out).stdout
